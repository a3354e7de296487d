package graphview

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/analysis/ownership"
	"github.com/driftvet/driftvet/internal/ui/report"
)

// WriteText lists each resource with its owners.
func (d *Document) WriteText(w io.Writer) error {
	var text strings.Builder
	line := func(format string, args ...any) { text.WriteString(report.Inert(fmt.Sprintf(format, args...)) + "\n") }
	for i, r := range d.Resources {
		if i > 0 {
			line("")
		}
		line("%s has %s", r.Name, report.Count(len(r.Owners), "owner"))
		for _, o := range r.Owners {
			line("  %s: %s", o.Position, o.title())
			if o.Reach != ownership.Direct {
				line("    reach:  %s", o.route())
			}
			for _, c := range o.Claims {
				line("    demand: %s", strings.Join(clauses(c), ", "))
				if c.When != "" {
					line("      when: %s", c.When)
				}
				if c.Scope != "" {
					line("      at:   %s", c.Scope)
				}
				line("      runs: %s", c.Where)
			}
		}
		for _, i := range r.Findings {
			f := d.Findings[i]
			line("  %s[%s] at %s: %s", f.Level, f.Rule, f.Positions[0], f.Message)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// title is such as `role base, task "Write it" (ansible.builtin.copy)`, or a resource's address.
func (o owner) title() string {
	if o.Tool != graph.Ansible {
		return o.Name
	}
	title := "task"
	if o.Name != "" {
		title += ` "` + o.Name + `"`
	}
	if o.Role != "" {
		title = "role " + o.Role + ", " + title
	}
	return title + " (" + o.Type + ")"
}

// label is a short title, line by line.
func (o owner) label() []string {
	lines := []string{cmp.Or(o.Name, o.Type), fmt.Sprintf("%s:%d", o.Position.Path, o.Position.Line)}
	if o.Role != "" {
		return append([]string{"role " + o.Role}, lines...)
	}
	return lines
}

func (o owner) route() string {
	if o.Reach == ownership.Purge {
		return "by a purge of " + o.Through
	}
	return "recursively from " + o.Through
}

func clauses(claims ...claim) []string {
	var all []string
	for _, c := range claims {
		for _, one := range c.Demands {
			if !slices.Contains(all, one.Says) {
				all = append(all, one.Says)
			}
		}
	}
	return all
}
