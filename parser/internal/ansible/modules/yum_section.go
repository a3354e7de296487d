package modules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

// These follow the argument spec of yum_repository in ansible-core 2.20.
const (
	notYumOptions = "name file reposdir state params attributes seuser serole setype selevel unsafe_writes " +
		fileAttributes + " " + formerFileArguments
	yumSwitches = "async countme enabled enablegroups gpgcheck keepalive module_hotfixes protect repo_gpgcheck s3_enabled " +
		"skip_if_unavailable ssl_check_cert_permissions sslverify"
	yumLists = "baseurl gpgkey exclude includepkgs"
)

// A yumSection is a repository's part of its file. The module writes it whole, unless its options are just these.
type yumSection struct {
	header string
	// options is nil for a section that is removed.
	options map[string]string
}

func (c *call) keepsYumSection(file graph.Resource, name string, isPresent bool) {
	s, says := yumSection{header: "[" + name + "]"}, "has the section "+graph.Display("["+name+"]")+" removed"
	if isPresent {
		s.options, says = c.yumOptions(), "gets the section "+graph.Display(s.header)
	}
	// Repositories meet each other as resources of their own, but only the file shows an option that one of them lacks.
	e := editor{apply: asPythonReads(s.apply), naming: "entry", part: s.header + "\x00"}
	if isPresent {
		e.changes = needing(matchingLater(`^\s*` + quoted(s.header)))
	}
	c.edit("name", file, s, e, says)
}

func (c *call) yumOptions() map[string]string {
	options := map[string]string{}
	for name, arg := range c.Owner.Args {
		text, isText := arg.Value.Text()
		items, isList := arg.Value.Items()
		switch {
		case hasWord(notYumOptions, name) || !arg.Value.IsSet():
			continue
		case isList && !slices.ContainsFunc(items, func(item graph.Value) bool { return len(item.Cases()) > 1 }):
			text = strings.Join(slices.Collect(arg.Value.Texts()), " ")
		case !isText:
			text = graph.Symbol(graph.Observed, name, arg.ValueAt.Text())
		case hasWord(yumLists, name):
			text = strings.ReplaceAll(text, ",", " ")
		case hasWord(yumSwitches, name):
			text = cmp.Or(map[string]string{"true": "1", "false": "0"}[truth(text)], text)
		}
		if name == "description" {
			name = "name"
		}
		options[name] = singleSpaced(text)
	}
	return options
}

func (s yumSection) apply(text string) (string, bool) {
	var r reading
	lines := splitLines(text)
	start := r.first(lines, func(line string) pyregexp.Verdict { return sameText(strings.TrimSpace(line), s.header) })
	end := len(lines)
	if start < 0 {
		start = end
	} else if length := r.first(lines[start+1:], startsSection); length >= 0 {
		end = start + 1 + length
	}
	if start == end && s.options == nil || start < end && s.options != nil && s.isHeldBy(&r, lines[start+1:end]) {
		return text, !r.inDoubt
	}
	written := strings.Join(lines[:start], "")
	if s.options != nil {
		if written != "" {
			written = ended(written)
		}
		written += s.header + "\n"
		for _, name := range slices.Sorted(maps.Keys(s.options)) {
			written += name + " = " + s.options[name] + "\n"
		}
	}
	return written + strings.Join(lines[end:], ""), !r.inDoubt
}

// isHeldBy reads lines as Python's configparser does, and reports whether they have just the section's options.
func (s yumSection) isHeldBy(r *reading, lines []string) bool {
	found, last := map[string]string{}, ""
	for _, line := range lines {
		switch bare := strings.TrimSpace(line); {
		case bare == "" || bare[0] == '#' || bare[0] == ';':
		case last != "" && bare[0] != line[0]:
			found[last] += " " + bare
		case strings.ContainsAny(bare, "=:"):
			at := strings.IndexAny(bare, "=:")
			last = strings.ToLower(strings.TrimSpace(bare[:at]))
			found[last], r.inDoubt = bare[at+1:], r.inDoubt || !graph.Known(last)
		default:
			r.inDoubt = true
		}
	}
	verdict := pyregexp.Yes
	for _, options := range []map[string]string{found, s.options} {
		for name := range options {
			have, isThere := found[name]
			want, isWanted := s.options[name]
			switch {
			case isThere && isWanted:
				verdict = min(verdict, sameText(singleSpaced(have), want))
			case isWanted && graph.VariabilityOf(want) >= graph.Observed, isThere && graph.VariabilityOf(have) >= graph.Observed:
				verdict = min(verdict, pyregexp.Maybe) // it may be omitted
			default:
				return false
			}
		}
	}
	return r.holds(verdict)
}
