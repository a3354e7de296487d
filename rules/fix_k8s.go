package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// Nothing in Jinja binds more loosely than else, so any expression may follow this as it stands.
const omitGuard = "omit if ansible_check_mode else"

var loneTemplate = lazy.Regexp(`(?s)^((?:["']|[>|][-+]?\s+)?\{\{-?).*\}\}["']?\s*$`)

// omitOptions leaves delete_options out under --check. A real run gets the same options as before.
func omitOptions(task *graph.Owner) []Fix {
	// The check_mode keyword does not set ansible_check_mode.
	if task.CheckMode.IsSet() {
		return nil
	}
	// Where a real run has dryRun it fails, and removing the key would turn that into a delete.
	realDryRun := task.Args[deleteOptions].Value.When(hasDryRun).Assuming(graph.CheckMode, false)
	if graph.Meet(graph.Always, realDryRun) != graph.Disjoint {
		return nil
	}
	options, ok := spellingOf(task, deleteOptions)
	if !ok {
		return nil
	}
	edits := guardTemplate(options.ValueAt)
	if options.Syntax.AsJinja != nil {
		edits = guardMapping(options)
	}
	if edits == nil {
		return nil
	}
	return []Fix{{Message: "omit delete_options in check mode", Edits: edits}}
}

func guardTemplate(value graph.Span) []Edit {
	written := value.Text()
	match := loneTemplate().FindStringSubmatch(written)
	if match == nil || strings.Count(written, "{{") != 1 || strings.Contains(written, omitGuard) {
		return nil
	}
	guard := " " + omitGuard
	if written[len(match[1])] != ' ' {
		guard += " "
	}
	return []Edit{insertion(value.File, value.Start+len(match[1]), guard)}
}

// guardMapping turns a mapping into one template. The comments inside it move above the key.
func guardMapping(options spelling) []Edit {
	literal, comments, ok := options.Syntax.AsJinja()
	indent, opensLine := options.indent()
	if !ok || len(comments) > 0 && !opensLine {
		return nil
	}
	at := options.At
	colon := at.Start + strings.IndexAny(at.Text(), ": \t")
	edits := []Edit{{graph.Span{File: at.File, Start: colon, End: at.End}, ": " + strconv.Quote("{{ "+omitGuard+" "+literal+" }}")}}
	if len(comments) > 0 {
		next := lineEnd(at.File, at.Start) + indent
		edits = slices.Insert(edits, 0, insertion(at.File, at.Start, strings.Join(comments, next)+next))
	}
	return edits
}
