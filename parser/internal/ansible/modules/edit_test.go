package modules

import (
	"encoding/json"
	"os"
	"regexp"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

type editArgs = map[string]any

var placeholder = regexp.MustCompile(`<[a-z]+>`)

// symbolic makes a symbol of each <name>. The one named <now> is volatile.
func symbolic(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		if name == "<now>" {
			return graph.Symbol(graph.Volatile, name)
		}
		return graph.Symbol(graph.Input, name)
	})
}

func editValue(written any) graph.Value {
	if text, isText := written.(string); isText {
		return graph.Text(symbolic(text))
	}
	var items []graph.Value
	for _, item := range written.([]any) {
		items = append(items, editValue(item))
	}
	return graph.List(items)
}

func editOwner(module string, args editArgs) *graph.Owner {
	owner := &graph.Owner{Args: map[string]graph.Arg{"path": {Value: graph.Text("/etc/app.conf")}}}
	for name, written := range args {
		owner.Args[name] = graph.Arg{Value: editValue(written)}
	}
	_, record := Resolve(module, nil)
	MakeClaims([]*Task{{Owner: owner, Module: record, Cache: &ClaimCache{}}})
	return owner
}

const unknownResult = "(unknown)"

func edited(module string, args editArgs, before string) string {
	for _, claim := range editOwner(module, args).Claims {
		if claim.Aspect != graph.Content {
			continue
		}
		if after, ok := claim.Edit.Apply(graph.Text(symbolic(before))); ok {
			text, _ := after.Text()
			return text
		}
	}
	return unknownResult
}

// The results were recorded from ansible-core 2.20 and community.general on seeded random inputs.
func TestEditsGiveTheBytesThatAnsibleDoes(t *testing.T) {
	data, err := os.ReadFile("testdata/edits.json")
	if err != nil {
		t.Fatal(err)
	}
	var recorded []struct {
		Module, Before, After string
		Args                  editArgs
	}
	if err := json.Unmarshal(data, &recorded); err != nil {
		t.Fatal(err)
	}
	for _, r := range recorded {
		if got := edited(r.Module, r.Args, r.Before); got != r.After {
			t.Errorf("%s %q on %q: got %q, want %q", r.Module, r.Args, r.Before, got, r.After)
		}
	}
}

func TestEditsOfPartKnownText(t *testing.T) {
	port := editArgs{"regexp": "^Port ", "line": "Port 22"}
	block := "# BEGIN ANSIBLE MANAGED BLOCK\n<b>\nx\n# END ANSIBLE MANAGED BLOCK\n"
	option := editArgs{"section": "s", "option": "k", "value": "1"}
	for _, test := range []struct {
		module       string
		args         editArgs
		before, want string
	}{
		{"lineinfile", port, "Port <p>\nUser <u>\n", "Port 22\nUser <u>\n"},
		{"lineinfile", port, "<any>\nPort 1\n", "<any>\nPort 22\n"},
		{"lineinfile", port, "Port 1\n<any>\n", unknownResult},
		{"lineinfile", port, "<key> 1\n", unknownResult},
		{"lineinfile", port, "Por<t> 1\n", unknownResult},
		{"lineinfile", editArgs{"regexp": "Port", "line": "Port 22"}, "User <u>\n", unknownResult},
		{"lineinfile", editArgs{"regexp": `^#?\s*Port.*$`, "line": "Port 22"}, "Port <p>\nUser <u>\n", "Port 22\nUser <u>\n"},
		{"lineinfile", editArgs{"regexp": `^Port \d+$`, "line": "Port 22"}, "Port <p>\n", unknownResult},
		{"lineinfile", editArgs{"regexp": `^Port \d+$`, "line": "Port <p>"}, "Port <p>\n", "Port <p>\n"},
		{"lineinfile", editArgs{"regexp": `^a\.<k>=`, "line": "a.<k>=2"}, "a.<k>=1\nb=1\n", "a.<k>=2\nb=1\n"},
		{"lineinfile", editArgs{"regexp": `^a\.<k>=`, "line": "a.<k>=2"}, "a.<other>=1\n", unknownResult},
		{"lineinfile", editArgs{"regexp": `^[<k>]`, "line": "x"}, "<k> y\n", unknownResult},
		{"lineinfile", editArgs{"regexp": `^(?!#)a`, "line": "x"}, "a\n", unknownResult},
		{"lineinfile", editArgs{"line": "User <u>"}, "User <u>\n<any>\n", "User <u>\n<any>\n"},
		{"lineinfile", editArgs{"line": "User <u>"}, "Port 1\n", "Port 1\nUser <u>\n"},
		{"lineinfile", editArgs{"line": "User <u>"}, "User root\n", unknownResult},
		{"lineinfile", editArgs{"regexp": `^(k)=.*`, "line": `\1=2`, "backrefs": "yes"}, "k=<v>\n", "k=2\n"},
		{"lineinfile", editArgs{"regexp": `^k=(\d*)`, "line": `j=\1`, "backrefs": "yes"}, "k=<v>\n", unknownResult},
		{"lineinfile", editArgs{"regexp": "^Port", "state": "absent"}, "Port <p>\nUser <u>\n", "User <u>\n"},
		{"blockinfile", editArgs{"block": "<b>\nx"}, "<any>\n" + block, "<any>\n" + block},
		{"blockinfile", editArgs{"block": "<b>\nx"}, "k <v>\n", "k <v>\n" + block},
		{"blockinfile", editArgs{"block": "x"}, "<any>\n", unknownResult},
		{"blockinfile", editArgs{"block": "<b>"}, "k\n", unknownResult},
		{"replace", editArgs{"regexp": "^bind .*$", "replace": "bind <b>"}, "bind <a>\nport <p>\n", "bind <b>\nport <p>\n"},
		{"replace", editArgs{"regexp": "^bind 1$", "replace": "bind 2"}, "bind 1\nport <p>\n", "bind 2\nport <p>\n"},
		{"replace", editArgs{"regexp": "^bind 1$", "replace": "bind 2"}, "bind 1<a>\n", unknownResult},
		{"replace", editArgs{"regexp": "old", "replace": "new"}, "port <p>\n", unknownResult},
		{"replace", editArgs{"regexp": "x*", "replace": "-"}, "x\n", unknownResult},
		{"ini_file", option, "[s]\nk=<v>\nj = <w>\n", "[s]\nk = 1\nj = <w>\n"},
		{"ini_file", option, "[s]\nk = 1\n<any>\n", unknownResult},
		{"ini_file", option, "[s]\nk = 2\n[t]\n<any>\n", "[s]\nk = 1\n[t]\n<any>\n"},
		{"ini_file", editArgs{"section": "s", "option": "k", "value": "1", "ignore_spaces": "yes"}, "[s]\nk=<v>\n", unknownResult},
	} {
		if got := edited(test.module, test.args, test.before); got != symbolic(test.want) {
			t.Errorf("%s %q on %q: got %q, want %q", test.module, test.args, test.before, graph.Display(got), test.want)
		}
	}
}

func TestEditsThatNeverSettle(t *testing.T) {
	for _, test := range []struct {
		module string
		args   editArgs
		churns bool
	}{
		{"lineinfile", editArgs{"line": "a\n"}, true},
		{"lineinfile", editArgs{"line": "<u> soft <n>\n<u> hard <n>\n"}, true},
		{"lineinfile", editArgs{"line": "a\nb", "regexp": "^a"}, true},
		{"lineinfile", editArgs{"line": "a\n", "regexp": "^a"}, false},
		{"lineinfile", editArgs{"line": "a", "regexp": "^b"}, false},
		{"lineinfile", editArgs{"line": "at <now>"}, true},
		{"lineinfile", editArgs{"line": "at <now>", "state": "absent"}, false},
		{"lineinfile", editArgs{"line": `\1 quiet`, "regexp": "^(opts=.*)$", "backrefs": "yes"}, true},
		{"lineinfile", editArgs{"line": `\1=1`, "regexp": "^(opts)=", "backrefs": "yes"}, false},
		{"blockinfile", editArgs{"block": "a", "marker": "# mine"}, true},
		{"blockinfile", editArgs{"block": "a", "marker": "<marker>"}, false},
		{"blockinfile", editArgs{"block": "at <now>"}, true},
		{"replace", editArgs{"regexp": "quiet", "replace": "quiet splash"}, true},
		{"replace", editArgs{"regexp": "^Port.*", "replace": "Port 22"}, false},
		{"replace", editArgs{"regexp": "^at .*", "replace": "at <now>"}, true},
		{"replace", editArgs{"regexp": "^STAMP$", "replace": "at <now>"}, false},
		{"ini_file", editArgs{"option": "k", "value": "<now>"}, true},
		{"ini_file", editArgs{"option": "k", "value": "1\n"}, true},
	} {
		if got := len(editOwner(test.module, test.args).Churn) > 0; got != test.churns {
			t.Errorf("%s %q: churns is %v", test.module, test.args, got)
		}
	}
}

func TestLineEditsNameOnlyWhatEveryMatchStartsWith(t *testing.T) {
	for pattern, want := range map[string]string{
		`^a\.b=`: "a.b=", `^a\.b\s*=`: "a.b", `^a\.b?`: "a.", `^ab*`: "a", `^a|b`: "", `a\.b`: "", `^#?a`: "", `^c`: "", `^a<k>`: "a",
	} {
		if got := editOwner("lineinfile", editArgs{"regexp": pattern, "line": "a.b=1"}).Claims[0].Edit.Part; got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func BenchmarkLineEdit(b *testing.B) {
	edit := editOwner("lineinfile", editArgs{"regexp": "^key1=", "line": "key1=a"}).Claims[0].Edit
	state := graph.Text("key1=a\nkey2=b\n")
	for b.Loop() {
		edit.Apply(state)
	}
}
