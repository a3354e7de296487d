package yaml

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	goccyparser "github.com/goccy/go-yaml/parser"
)

// show writes nodes on one line, with every string quoted.
func show(nodes ...*Node) string {
	var parts []string
	for _, n := range nodes {
		switch n.Kind {
		case Sequence:
			parts = append(parts, n.Tag+"["+show(n.Items...)+"]")
		case Mapping:
			var pairs []string
			for _, pair := range n.Pairs {
				pairs = append(pairs, show(pair.Key)+":"+show(pair.Value))
			}
			parts = append(parts, n.Tag+"{"+strings.Join(pairs, " ")+"}")
		default:
			parts = append(parts, fmt.Sprintf("%s%#v", n.Tag, n.Value))
		}
	}
	return strings.Join(parts, " ")
}

var lineEnds = []string{"\n", "\r\n", "\r"}

var validTexts = []struct{ name, text, want string }{
	{"nothing", "", ""},
	{"only comments", "# a\n\n# b", ""},
	{"empty document", "---\n", "<nil>"},
	{"documents", "%YAML 1.1\n---\na\n...\n---\n- b\n--- c", `"a" ["b"] "c"`},
	{"list in its key's column", "a:\n- b\n-\n- - c\nd:", `{"a":["b" <nil> ["c"]] "d":<nil>}`},
	{"explicit key", "? a\n: b\n? c\n?: d", `{"a":"b" "c":<nil> "?":"d"}`},
	{"flow", "[a, {b: c, d}, e: f, [], http://g:80,]", `["a" {"b":"c" "d":<nil>} {"e":"f"} [] "http://g:80"]`},
	{"plain over lines", "a: b\n  - c\n\n  'd' #e", `{"a":"b - c\n'd'"}`},
	{"plain over lines in brackets", "a: {b: c\n  'd'\n  e}", `{"a":{"b":"c 'd' e"}}`},
	{"single quotes", "'a''b\\\n\n  c'", `"a'b\\\nc"`},
	{"escapes", `"\t\x41\u00e9\U0001F600\\\"\/"`, `"\tAé😀\\\"/"`},
	{"escaped line end", "\"a \\\n  b\"", `"a b"`},
	{"literal", "a: | # c\n  b\n\n   # d\n\n\ne: 1", `{"a":"b\n\n # d\n" "e":1}`},
	{"folded", ">\n a\n b\n\n c\n  d\n e\n", `"a b\nc\n d\ne\n"`},
	{"chomping", "- |-\n  a\n\n- |+\n  a\n\n- |\n- |\n  a", `["a" "a\n\n" "" "a"]`},
	{"indentation indicator", "a: |2\n    b\n  c\n\n", `{"a":"  b\nc\n"}`},
	{"tabs that libyaml allows", "a:\tb\t# c\nd: |\n  e\n  \tf\ng: [\n\th]", `{"a":"b" "d":"e\n\tf\n" "g":["h"]}`},
	{"aliases", "- &a [b]\n- *a\n- &c d: *c", `[["b"] ["b"] {"d":"d"}]`},
	{"last duplicate wins", "a: 1\nb: 2\na: 3", `{"a":3 "b":2}`},
	{"own key beats merge", "a: 1\n<<: {a: 2, b: 2}", `{"a":1 "b":2}`},
	{"first of a merged list wins", "<<: [{a: 1}, {a: 2}]", `{"a":1}`},
	{"last merge key wins", "<<: {a: 1, b: 1}\n<<: {a: 2}", `{"a":2 "b":1}`},
	{"quoted merge key", "'<<': 1", `{"<<":1}`},
	{"core tags", "[!!str 1, !!int '2', !!float 1e3, !!bool 'yes', !!null a, !!str , !!map {}]", `["1" 2 1000 true <nil> "" {}]`},
	{"vault", "a: !vault |\n  1\nb: !vault-encrypted 2", `{"a":!vault"1\n" "b":!vault"2"}`},
	{"unsafe", "a: !unsafe '{{ b }}'\nc: !unsafe\n  - 1\nd: !unsafe", `{"a":!unsafe"{{ b }}" "c":!unsafe[1] "d":!unsafe<nil>}`},
	{"JSON", "\t{\n\t\"a\":1e3,\n\t\"b\" :[true\n\t,\"\\ud83d\\ude00\"]\n}\t\n\t", `{"a":1000 "b":[true "😀"]}`},
}

func TestParse(t *testing.T) {
	for _, test := range validTexts {
		t.Run(test.name, func(t *testing.T) {
			for _, lineEnd := range lineEnds {
				for _, start := range []string{"", byteOrderMark} {
					text := start + strings.ReplaceAll(test.text, "\n", lineEnd)
					documents, err := Parse(text)
					if got := show(documents...); err != nil || got != test.want {
						t.Errorf("Parse(%q) = %s, %v; want %s", text, got, err, test.want)
					}
				}
			}
		})
	}
}

// In each text, ‸ marks the place of the error.
var invalidTexts = []struct{ text, cause string }{
	{"a:\n‸\tb: 1", causeTab},
	{"a: 1\n‸\tb: 1", causeTab},
	{"a: 'b'\n  ‸\t\nc: 1", causeTab},
	{"‸\ta: 1", causeTab},
	{"-‸\ta", causeTab},
	{"a: |\n‸\tb", causeTab},
	{"a: |\n  b\n‸\tc", causeTab},
	{"a: [b\n‸\t]", causeTab},
	{"a:\n    b: 1\n  ‸c: 2", causeIndentation},
	{"a: 1\n‸- b", causeIndentation},
	{"a: 1\n‸b\nc: 2", causeNoKey},
	{"a: 1\n  b‸: 2", causeKeyInValue},
	{"a: b‸: c", causeColon},
	{"a: ‸- b", causeInlineList},
	{"a: 'b' ‸c", causeAfterQuote},
	{"a: [b] ‸c", causeAfterBracket},
	{"a: ‸{{ b }}/c", causeTemplate},
	{"a: ‸\"b\nc: 1", causeUnclosedQuote},
	{`a: "b‸\d"`, causeEscape},
	{`a: "‸\u12"`, causeEscape},
	{"a: ‸| b", causeBlockHeader},
	{"a: |\n    b\n  ‸c", causeBlockIndent},
	{"a: ‸[b, c\nd: 1\ne: 2", "not closed"},
	{"a: ‸{b: c", "not closed"},
	{"a: ['b' ‸c]", `expected ","`},
	{"a: {b: ‸c d: e}", "comma is missing"},
	{"a: [b/‸{{ c }}]", "must be quoted"},
	{"[‸- a]", "cannot start"},
	{"[a,‸,]", "cannot start"},
	{"a: ‸@b", "must be quoted"},
	{"a: ‸*.conf", causeUnknownAlias},
	{"&a b\n---\n‸*a", causeUnknownAlias},
	{"a: ‸&b.c d", causeAnchorName},
	{"&a [‸*a]", causeCycle},
	{"‸<<: a", causeMerge},
	{"‸[a]: b", causeComplexKey},
	{"a: ‸!!int b", "not of the type"},
	{"a: b‸\x1b", causeControl},
}

func TestErrors(t *testing.T) {
	for _, test := range invalidTexts {
		for _, lineEnd := range lineEnds {
			before, after, _ := strings.Cut(strings.ReplaceAll(test.text, "\n", lineEnd), "‸")
			_, err := Parse(before + after)
			if got, ok := errors.AsType[*Error](err); !ok || got.Offset != len(before) || !strings.Contains(got.Cause, test.cause) {
				t.Errorf("Parse(%q) gives %#v, want %q at %d", before+after, err, test.cause, len(before))
			}
		}
	}
}

func TestLimits(t *testing.T) {
	laughs := "- &a0 [x]\n"
	for i := range 30 {
		laughs += fmt.Sprintf("- &a%d [*a%d, *a%d]\n", i+1, i, i)
	}
	for _, test := range []struct{ text, cause string }{
		{strings.Repeat("[", 10*maxDepth), causeDepth},
		{strings.Repeat("- ", 10*maxDepth), causeDepth},
		{laughs, causeExpansion},
		{strings.Repeat("- a\n  - b\n", maxRelexes+1), causeContinuations},
	} {
		if _, err := Parse(test.text); err == nil || err.Error() != test.cause {
			t.Errorf("Parse(%.20q) gives %v, want %q", test.text, err, test.cause)
		}
	}
}

func TestWideMappingKeepsEachKeyOnce(t *testing.T) {
	var text strings.Builder
	for i := range 4 * fewKeys {
		fmt.Fprintf(&text, "k%d: %d\n", i%(2*fewKeys), i)
	}
	documents, err := Parse(text.String())
	if err != nil {
		t.Fatal(err)
	}
	if root := documents[0]; len(root.Pairs) != 2*fewKeys || root.Get("k0").Value != 2*fewKeys {
		t.Errorf("got %s", show(root))
	}
}

func TestSpans(t *testing.T) {
	text := "é: &x !unsafe 'b' # c\nlist:\n  - [d ] # e\n  -  \nblock: |\n  f\n\nempty:  # g\n"
	documents, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	root := documents[0]
	for _, test := range []struct {
		node        *Node
		after, want string
	}{
		{root, "", strings.TrimSuffix(text, "  # g\n")},
		{root.Get("é"), "!unsafe ", "'b'"},
		{root.Get("list"), "list:\n  ", "- [d ] # e\n  -"},
		{root.Get("list").Items[0], "- ", "[d ]"},
		{root.Get("list").Items[1], "e\n  -", ""},
		{root.Get("block"), "block: ", "|\n  f"},
		{root.Get("empty"), "empty:", ""},
	} {
		before, got := text[:test.node.Start], text[test.node.Start:test.node.End]
		if got != test.want || !strings.HasSuffix(before, test.after) {
			t.Errorf("got %q after %q, want %q after %q", got, before, test.want, test.after)
		}
	}
}

func TestTyped(t *testing.T) {
	for text, want := range map[string]any{
		"": nil, "~": nil, "NULL": nil, "yes": true, "On": true, "OFF": false, "y": "y", "yEs": "yEs",
		"0": 0, "-12": -12, "1_000": 1000, "0644": 420, "0x1F": 31, "0b11": 3, "1:30": 90, "-1:00:01": -3601,
		"0o644": "0o644", "089": "089", "22:80": "22:80", "0x_": "0x_", "99999999999999999999": "99999999999999999999",
		"1.10": 1.1, ".5": 0.5, "1.": 1.0, "1.0e+3": 1000.0, "1:30.5": 90.5, "-.inf": math.Inf(-1),
		"1e3": "1e3", "1.0e3": "1.0e3", "-.5": "-.5", "1.2.3": "1.2.3", "2024-01-02": "2024-01-02", "-": "-",
	} {
		if got := Typed(text); got != want {
			t.Errorf("Typed(%q) = %#v, want %#v", text, got, want)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	text := strings.Repeat(`# The service reads this at start.
- name: Write the configuration
  ansible.builtin.template:
    src: app.conf.j2
    dest: "{{ app_dir }}/{{ item }}.conf"
    mode: 0644
  loop: [main, extra]
  when: >-
    app_enabled | bool and
    ansible_os_family == 'Debian'

`, 30)
	for _, loader := range []struct {
		name  string
		parse func() error
	}{
		{"ours", func() error { _, err := Parse(text); return err }},
		{"goccy", func() error { _, err := goccyparser.ParseBytes([]byte(text), 0); return err }},
	} {
		b.Run(loader.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := loader.parse(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
