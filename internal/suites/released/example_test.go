package released_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

var sudoersOwner = rules.New("sudoers-owner", rules.Error, "only the role sudo manages /etc/sudoers.d",
	func(pass *analysis.Pass, g *graph.Graph) {
		for _, run := range g.Runs {
			for _, owner := range run.Owners {
				// The arguments of a task under no_log must stay out of messages.
				if owner.Role != "sudo" && !owner.Secret {
					checkSudoers(pass, owner)
				}
			}
		}
	})

func checkSudoers(pass *analysis.Pass, owner *graph.Owner) {
	for _, claim := range owner.Claims {
		if claim.Resource.Kind != graph.FileKind || !strings.HasPrefix(claim.Resource.Key, "/etc/sudoers.d/") {
			continue
		}
		if overlap := graph.Meet(nil, claim.When); overlap != graph.Disjoint {
			rules.Report(pass, rules.Finding{
				Possible: overlap == graph.MayOverlap,
				Message:  fmt.Sprintf("%s is managed by %s, outside the role sudo", claim.Resource, owner.Unit),
				At:       rules.Location{Span: owner.At},
				Help:     "add the entry to the variables of the role sudo",
				Resource: claim.Resource.String(),
				Owners:   []*graph.Owner{owner},
			})
			return
		}
	}
}

func Example() {
	// For a project on disk, use os.DirFS(".").
	project := fstest.MapFS{
		"site.yml":                    {Data: []byte("- {hosts: all, roles: [sudo, app]}")},
		"roles/sudo/tasks/main.yml":   {Data: []byte("- copy: {dest: /etc/sudoers.d/admins, content: x}")},
		"roles/app/defaults/main.yml": {Data: []byte("app_sudoers: /etc/sudoers.d/app")},
		"roles/app/tasks/main.yml":    {Data: []byte("- copy: {dest: '{{ app_sudoers }}', content: x}")},
	}
	g, err := parser.Load(context.Background(), project, parser.Options{})
	if err != nil {
		log.Fatal(err)
	}
	findings, err := rules.Run(g, []rules.Rule{sudoersOwner})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		line, _ := f.At.File.Line(f.At.Start)
		fmt.Printf("%s:%d: %s[%s]: %s\n", f.At.File.Path, line, f.Level, f.Rule, f.Message)
	}
	// Output:
	// roles/app/tasks/main.yml:1: error[sudoers-owner]: /etc/sudoers.d/app is managed by role app, outside the role sudo
}
