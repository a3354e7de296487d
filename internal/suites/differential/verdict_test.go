//go:build integration

package differential

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/check"
	"github.com/driftvet/driftvet/internal/ui/report"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

var convergenceRules = []string{"ownership-conflict", "never-converges", "purge-deletes-managed"}

// A verdict is what driftvet says of a project.
type verdict struct {
	// level is the highest at which it says that the project never settles as it is, and messages are those findings.
	level    rules.Level
	messages []string
	// named holds the findings that name settings.
	named []namedSetup
	// hasGap tells that something could not be resolved, and admitsUnknown that or a possible finding.
	hasGap, admitsUnknown bool
}

// A namedSetup is a message, and the project with just the settings that it names.
type namedSetup struct {
	message string
	*project
}

func load(t *testing.T, p *project) (fs.FS, *graph.Graph) {
	files, err := txtar.FS(p.source("/srv/sandbox"))
	must(t, err)
	g, err := parser.Load(t.Context(), files, parser.Options{})
	must(t, err)
	if len(g.Problems) > 0 {
		t.Errorf("%s cannot be read: %v\n%s", p.title(), g.Problems, p)
	}
	return files, g
}

func judge(t *testing.T, p *project) (v verdict) {
	files, g := load(t, p)
	findings, err := rules.Run(g, rules.All())
	must(t, err)
	v.hasGap = len(g.Gaps) > 0
	v.admitsUnknown = v.hasGap
	for _, finding := range findings {
		if !slices.Contains(convergenceRules, finding.Rule) {
			continue
		}
		message := fmt.Sprintf("%s[%s]: %s", finding.Level, finding.Rule, finding.Message)
		switch {
		case finding.Level == rules.Note:
			v.admitsUnknown = v.admitsUnknown || finding.Possible && !setupPrefix.MatchString(finding.Message)
		case setupPrefix.MatchString(finding.Message):
			v.named = append(v.named, namedSetup{message, p.with(settingsIn(t, p, finding.Message))})
		default:
			if v.messages = append(v.messages, message); v.level != rules.Error {
				v.level = finding.Level
			}
		}
	}
	if v.admitsUnknown && !strings.Contains(summaryOf(t, files, g), "\ncould not ") {
		t.Errorf("the summary of %s does not count what is unknown:\n%s", p.title(), p)
	}
	return v
}

func summaryOf(t *testing.T, files fs.FS, g *graph.Graph) string {
	var options check.Options
	options.Rules = rules.All()
	result, err := check.Judge(files, g, options)
	must(t, err)
	var summary strings.Builder
	must(t, report.Summary(&summary, result, false))
	return summary.String()
}

const changePattern = `(\w+) (on|off|set)(?: to ([^\s,]+))?(?:, | and )`

var (
	namedChange = regexp.MustCompile(changePattern)
	setupPrefix = regexp.MustCompile(`^with (?:` + changePattern + `)+`)
)

// settingsIn reads a message as a user would. The generator adds only a switch's spelling, and the value for "X set".
func settingsIn(t *testing.T, p *project, message string) mapping {
	setup := mapping{}
	for _, change := range namedChange.FindAllStringSubmatch(setupPrefix.FindString(message), -1) {
		name, how, word := change[1], change[2], change[3]
		switch given := p.given[name]; {
		case word != "":
			setup[name] = quote(word)
		case how == "set" && given == "":
			t.Errorf("%s has no value for %s: %s\n%s", p.title(), name, message, p)
		case how == "set":
			setup[name] = given
		case given == `"yes"` || given == `"no"`:
			setup[name] = map[string]string{"on": `"yes"`, "off": `"no"`}[how]
		default:
			setup[name] = fmt.Sprint(how == "on")
		}
	}
	return setup
}

// warnsOf reports whether a message names just these settings.
func (v verdict) warnsOf(flip mapping) bool {
	return slices.ContainsFunc(v.named, func(named namedSetup) bool {
		return slices.Equal(slices.Sorted(maps.Keys(named.extraVars)), slices.Sorted(maps.Keys(flip)))
	})
}
