package change

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	quotedText = lazy.Regexp(`'[^']*'|"[^"]*"`)
	// variableName skips attributes, filters and tests.
	variableName = lazy.Regexp(`(\.|\|\s*|\bis\s+(?:not\s+)?)?\b([A-Za-z_]\w*)`)
	jinjaWords   = strings.Fields("and or not in is if else true false none True False None")
	platformTest = lazy.Regexp(`\b(ansible_(?:os_family|distribution|distribution_release|distribution_major_version|pkg_mgr|service_mgr|system|architecture)) (==|!=) "([\w .-]*)"`)
	connectives  = lazy.Regexp(`^(\s|\(|\)|and|or)*$`)
)

func isFact(name string) bool {
	return strings.HasPrefix(name, "ansible_") && !strings.HasPrefix(name, "ansible_loop") || strings.HasPrefix(name, "inventory_hostname") || name == "group_names"
}

// ReadsOnlyFacts reports whether a Jinja expression means the same in any play.
func ReadsOnlyFacts(expression string) bool {
	return !slices.ContainsFunc(variableName().FindAllStringSubmatch(quotedText().ReplaceAllString(expression, "0"), -1), func(match []string) bool {
		return match[1] == "" && !isFact(match[2]) && !slices.Contains(jinjaWords, match[2])
	})
}

// conditionsFor spells what an old claim's condition asks of a host's facts, beyond what is given. The settings in it
// are left out: they may be gone, and where they were off there is nothing to remove.
func conditionsFor(claim *graph.Claim, given *graph.Condition) (when []string, ok bool) {
	needed := hostsThatHave(claim)
	for guard := claim.Owner.Guards; guard != nil; guard = guard.Outer {
		if own := guard.When.In(claim.Owner.Setup); !given.Implies(own) && needed.Implies(own) && own.Variability() <= graph.Uncomputed && ReadsOnlyFacts(guard.Text) {
			when, given = slices.Insert(when, 0, strings.Join(strings.Fields(guard.Text), " ")), graph.And(given, own)
		}
	}
	rest := needed.Beyond(given)
	if given.Implies(needed) || !rest.Tests(func(subject string) bool {
		return strings.HasPrefix(graph.Display(subject), "{{ ansible_") && subject != graph.CheckMode
	}) {
		return when, true
	}
	// What is left chose a file or a value by the platform. Conditions compare without case.
	formula := rest.Describe(anything)
	spelled := platformTest().ReplaceAllStringFunc(formula, func(test string) string {
		match := platformTest().FindStringSubmatch(test)
		return "ansible_facts['" + strings.TrimPrefix(match[1], "ansible_") + "'] | lower " + match[2] + " '" + match[3] + "'"
	})
	return append(when, spelled), connectives().MatchString(platformTest().ReplaceAllString(formula, ""))
}
