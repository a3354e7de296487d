package jinja

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

// twoValued are the two values of each variable that is a Choice.
var twoValued = map[string][2]Value{
	"word": {"a b", "c"}, "size": {0, 2}, "list": {[]Value{"c", 1}, []Value{}}, "map": {DictOf("a", 1), DictOf("b", "c")},
	"maybe": {nil, Undefined{Name: "maybe"}},
}

func FuzzTemplate(f *testing.F) {
	sources, _ := recorded(f)
	for _, source := range sources {
		f.Add(source)
		f.Add(strings.NewReplacer("s |", "(x ~ '/a') |", "s.", "(x ~ ' a').", "l |", "found |", "d |", "x |", "n ", "y ").Replace(source))
		f.Add(strings.NewReplacer("s |", "word |", "s.", "word.", "l |", "list |", "d |", "map |", " n ", " size ", "nothing", "maybe").Replace(source))
	}
	f.Add("{{ {x: 1, word: 2, 'c': 3} | length }}")
	f.Add("{{ [word, 'c'] | split | bool }}")
	f.Fuzz(soundness(f))
}

// Changing bytes seldom gives a function the operands that it does not expect, so this calls each with any.
func TestRandomCalls(t *testing.T) {
	check, random := soundness(t), rand.New(rand.NewPCG(1, 2))
	pick := func(texts []string) string { return texts[random.IntN(len(texts))] }
	operands := strings.Fields(`s n l d users nothing omit missing x host found word size list map maybe
		'' 'c' 'a' '%s' '{}' 0 (-1) 1.5 true 9007199254740993 [] [word,'c'] [size,0] {word:1} {'a':size} (x~'/a')`)
	var forms []string
	for prefix, table := range map[string]map[string]function{"|": filters, "is": tests, ".": tableOf(methods, mutations)} {
		for name := range table {
			callee := "(@ " + prefix + " " + name
			forms = append(forms, callee+"())", callee+"(@))", callee+"(@,@))")
		}
	}
	for operator := range strings.FieldsSeq("+ - * / // % ** ~ == < in and or") {
		forms = append(forms, "(@ "+operator+" @)", "(@[@] "+operator+" @[@:@])")
	}
	slices.Sort(forms)
	for range 10000 {
		source := strings.Replace(pick(forms), "@", pick([]string{"@", pick(forms)}), 1)
		for strings.Contains(source, "@") {
			source = strings.Replace(source, "@", pick(operands), 1)
		}
		check(t, "{{ "+source+" }}")
	}
}

// soundness returns the check that a text gives the same result twice, and that a known case of it is what evaluating
// that course of events alone gives.
func soundness(tb testing.TB) func(*testing.T, string) {
	first := graph.Truthy(graph.Symbol(graph.Input, "first"))
	open := newEnv(tb).variables
	settled := [2]map[string]Value{maps.Clone(open), maps.Clone(open)}
	for name, values := range twoValued {
		open[name], settled[0][name], settled[1][name] = Either(first, values[0], values[1]), values[0], values[1]
	}
	return func(t *testing.T, source string) {
		for _, run := range runsOf(source) {
			evaluate := func(variables map[string]Value) Value {
				return resolve(run(&testEnv{variables: variables}), "find", []Value{DictOf("path", "/a")})
			}
			result := evaluate(open)
			if once, again := Text(result), Text(evaluate(open)); once != again {
				t.Errorf("%s = %q, and then %q", source, once, again)
			}
			for i, given := range []*graph.Condition{first, graph.Not(first)} {
				got, isSettled := caseFor(result, given)
				if want := evaluate(settled[i]); isSettled && isKnown(got) && isKnown(want) && Text(got) != Text(want) {
					t.Errorf("%s = %q in case %d, but that case alone gives %q", source, Text(got), i, Text(want))
				}
			}
		}
	}
}

// runsOf reads a text as a YAML value, a template file and a condition.
func runsOf(source string) (runs []func(Env) Value) {
	if template, err := Parse(source); err == nil {
		runs = append(runs, template.Eval)
	}
	if template, err := ParseFile(source); err == nil {
		runs = append(runs, template.Render)
	}
	if template, err := ParseExpr(strings.Trim(source, "{}")); err == nil {
		runs = append(runs, template.Eval)
	}
	return runs
}

// caseFor returns the case of a value that a condition implies.
func caseFor(v Value, given *graph.Condition) (Value, bool) {
	for _, c := range CasesOf(v) {
		if graph.Meet(given, graph.Not(c.When)) == graph.Disjoint {
			return c.Value, true
		}
	}
	return nil, false
}
