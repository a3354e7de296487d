//go:build integration

package modules_test

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
)

// TestArgumentsAreThoseOfAnsible fails when an installed module has an argument that nobody has judged. Read what it
// does, add it to the record's selects if it bears on which object is meant, and run this test with -update.
func TestArgumentsAreThoseOfAnsible(t *testing.T) {
	var names []string
	for _, s := range modules.Samples() {
		if s.ListsArguments {
			names = append(names, s.Name)
		}
	}
	slices.Sort(names)
	installed := installedArguments(t, names)
	if *update {
		var lines strings.Builder
		for _, name := range names {
			lines.WriteString(name + " " + strings.Join(installed[name], " ") + "\n")
		}
		if err := os.WriteFile("arguments.txt", []byte(lines.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, name := range names {
		for _, argument := range installed[name] {
			if !slices.Contains(modules.ListedArguments(name), argument) {
				t.Errorf("%s has the argument %s, which arguments.txt lacks", name, argument)
			}
		}
	}
}

// installedArguments returns each module's arguments as arguments.txt spells them.
func installedArguments(t *testing.T, names []string) map[string][]string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "ansible-doc", append([]string{"--json", "--type", "module"}, names...)...).Output()
	if err != nil {
		t.Fatal("ansible-doc:", err)
	}
	var pages map[string]struct {
		Doc struct {
			Options map[string]struct{ Aliases []string }
		}
	}
	if err := json.Unmarshal(output, &pages); err != nil {
		t.Fatal(err)
	}
	arguments := map[string][]string{}
	for _, name := range names {
		options := pages[name].Doc.Options
		if len(options) == 0 {
			t.Fatalf("ansible-doc does not know %s", name)
		}
		for _, option := range slices.Sorted(maps.Keys(options)) {
			arguments[name] = append(arguments[name], strings.Join(append([]string{option}, options[option].Aliases...), "="))
		}
	}
	return arguments
}
