package jinja

import (
	"slices"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func TestPartKnownValues(t *testing.T) {
	for source, want := range map[string]string{
		"{{ x }}/a.conf":                                                        "{{ x }}/a.conf",
		"{{ u.a }}/{{ x.b[0] }}":                                                "{{ u.a }}/{{ x.b.0 }}",
		"{{ (x + '/a.conf') | dirname }}":                                       "{{ x }}",
		"{{ (x ~ '/a.conf') | basename }}":                                      "a.conf",
		"{{ ('/etc/' ~ x ~ '.conf') | dirname }}":                               "/etc",
		"{{ ('/etc/' ~ x) | basename }}":                                        "{{ x|basename }}",
		"{{ (x ~ '.j2') | splitext | first }}":                                  "{{ x }}",
		"{{ [x, 'a'] | path_join }}":                                            "{{ x }}/a",
		"{{ '%s:%s' | format(x, 1) }}":                                          "{{ x }}:1",
		"{{ ('A' ~ x) | lower }}":                                               "a{{ x|lower }}",
		"{{ (x ~ '0') | replace('0', '1') }}":                                   "{{ x|replace }}1",
		"{{ (x ~ '/a/b').split('/')[-2] }}":                                     "a",
		"{{ (x ~ '/a/b').split('/')[1] }}":                                      "{{ x.split.1 }}",
		"{{ ('/etc/' ~ x).startswith('/e') }}":                                  "True",
		"{{ ('/etc/' ~ x).startswith('/v') }}":                                  "False",
		"{{ '/etc/' ~ x == '/var/a' }}":                                         "False",
		"{{ 'x' in x ~ 'a' }}":                                                  "False OR True",
		"{{ host == 'c' }}":                                                     "False",
		"{{ 'a' in ['a'] + x }}":                                                "True",
		"{{ 'a' if x else 'b' }}.{{ 1 if x else 2 }}":                           "a.1 OR b.2",
		"{{ 'a' if x else 'a' }}":                                               "a",
		"{{ {'a': 1, 'b': 2}[x] | d(3) }}":                                      "1 OR 2 OR 3",
		"{{ x.a | d('b') }}":                                                    "b OR {{ x.a }}",
		"{{ ['a', 'b'] | select('eq', x) | list }}":                             "['a'] OR ['b'] OR []",
		"{{ q('items', 1 if x else 2, [3] if y else []) | map('d') | length }}": "1 OR 2",
		"{% macro m(t) %}{% for i in t %}{{ m(i) }}{% endfor %}{% endmacro %}a{{ m(x) }}": "a{{ x|for }}",
		"{{ lookup('file', 'a') }}":      "text of ['a']",
		"{{ 'secret' | password_hash }}": "{{ password_hash }}",
		"{{ x['top secret'] }}":          "{{ x[...] }}",
		"{% if x %}{% set a = 1 %}{% else %}{% set a = 2 %}{% endif %}{{ a }}":             "1 OR 2",
		"{% set a = [] %}{{ a.append(1) if x else none }}{{ a }}":                          "[1] OR []",
		"{% set a = [] %}{% for i in x %}{{ a.append(i) }}{% endfor %}{{ a }}":             "{{ x|for }}",
		"{% set a = [] %}{% set b = a %}{{ b.append(1) }}{{ a }}":                          "{{ a }}",
		"{% for u in users %}{{ u.update(a=1) }}{% endfor %}{{ users }}":                   "{{ users }}",
		"{% macro m(p) %}{{ p.append(1) }}{% endmacro %}{% set a = [] %}{{ m(a) }}{{ a }}": "{{ a }}",
	} {
		if got := shown(evaluated(t, source)); got != want {
			t.Errorf("%s = %s, want %s", source, got, want)
		}
	}
}

func TestConditions(t *testing.T) {
	for want, pairs := range map[graph.Overlap][][2]string{
		graph.Disjoint: {
			{"x == 'a'", "x != 'a'"}, {"x in ['a', 'b']", "x | lower == 'c'"}, {"x | int >= 8", "x is version('8', '<')"},
			{"x | int > 8", "x == '7'"}, {"x | bool", "not x"}, {"x | length > 0", "x == ''"}, {"x | length == 0", "x"},
			{"x | list | length >= 1", "x == []"}, {"x.a | default(false)", "not x.a"}, {"x.a is undefined", "x.a | d('') | length > 0"},
			{"x.a | d(true) | bool", "not x.a | d(true) | bool"}, {"x and y", "not x or not y"}, {"u | bool", "not u"},
			{"seen is changed", "seen is not changed"}, {"x is string", "x is mapping"}, {"x is none", "x"},
			{"x.startswith('a')", "not x.startswith('a')"}, {"x is search('a')", "x is not search('a')"},
			{"x | length > 1", "x | length == 1"}, {"x.get('a') == 'b'", "x.a == 'c'"},
		},
		graph.Overlaps:   {{"x == 'a'", "x in ['a', 'b']"}, {"x | int >= 8", "x | int < 10"}, {"x | bool", "true"}},
		graph.MayOverlap: {{"x", "y"}, {"seen.rc == 0", "true"}, {"x is nope", "true"}, {"s is search('(?=a)')", "true"}},
	} {
		for _, pair := range pairs {
			env := newEnv(t)
			a, b := mustParse(t, ParseExpr, pair[0]).Eval(env), mustParse(t, ParseExpr, pair[1]).Eval(env)
			if got := graph.Meet(Truth(a), Truth(b)); got != want {
				t.Errorf("%q: overlap %d, want %d", pair, got, want)
			}
		}
	}
}

func TestVariability(t *testing.T) {
	for want, expressions := range map[graph.Variability][]string{
		graph.Input:      {"x | b64encode", "u", "60 | random(seed=x)", "x | password_hash('sha512', 's')", "lookup('env', 'A')", "lookup('password', 'f')"},
		graph.Uncomputed: {"x | nope", "d | to_yaml", "'%s' | strftime(0)"},
		graph.Observed: {
			"x is file", "lookup('nope') | nope", "lookup('nope')", "lookup('pipe', 'git describe')", "now().year", "'%Y' | strftime", "lookup('pipe', 'date +%F')",
			"lookup('pipe', 'date -d @0')", "now().isoformat().split('T')[0]", "now().timestamp() // 86400",
		},
		graph.Volatile: {
			"now()", "now(utc=true).isoformat()", "now().strftime('%T')", "60 | random", "l | shuffle | first", "s | password_hash('sha512')",
			"lookup('pipe', 'date +%s')", "lookup('pipe', 'date')", "'%H:%M:%S' | strftime", "lookup('password', '/dev/null length=8') | hash",
			"{'a': now()} | to_json",
		},
	} {
		for _, expression := range expressions {
			template := mustParse(t, ParseExpr, expression)
			if got := graph.VariabilityOf(Text(template.Eval(newEnv(t)))); got != want {
				t.Errorf("%s: variability %d, want %d", expression, got, want)
			}
		}
	}
}

func TestSymbolIdentity(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"x.a | hash", "x['a'] | ansible.builtin.hash"}: true,
		{"x | hash", "x | hash('md5')"}:                 false,
		{"x", "x | lower"}:                              false,
		{"x.a | d('')", "x.a | d(0)"}:                   false,
	} {
		if got := Text(evaluated(t, "{{"+pair[0]+"}}")) == Text(evaluated(t, "{{"+pair[1]+"}}")); got != want {
			t.Errorf("%q: equal is %v", pair, got)
		}
	}
}

func TestDeferred(t *testing.T) {
	listing := []Value{DictOf("path", "/d/a"), DictOf("path", "/d/z")}
	for _, source := range []string{
		"{{ found.files | map(attribute='path') | map('basename') | difference(words) | list }}",
		"{{ found.files | map(attribute='path') | map('basename') | reject('in', words) | list }}",
		"{{ ['z'] if x is defined and found.files[1].path | basename not in words else [] }}",
		"{% set r = [] %}{% for f in found.files %}{% if f.path | basename not in words %}{{ r.append(f.path[3:]) }}{% endif %}{% endfor %}{{ r }}",
	} {
		d, ok := evaluated(t, source).(*Deferred)
		if !ok {
			t.Errorf("%s is not deferred", source)
			continue
		}
		if got := shown(d.For(listing)); got != "['z']" {
			t.Errorf("%s = %s", source, got)
		}
		if len(d.Lists) != 1 || !slices.Equal(d.Lists[0].Variables, []string{"words"}) || d.Lists[0].Empty != graph.Never {
			t.Errorf("%s: lists are %v", source, d.Lists)
		}
	}
}
