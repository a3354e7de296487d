//go:build integration

package keywords

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestTableListsAllOfAnsible(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "python", "testdata/names.py").Output()
	if err != nil {
		t.Fatalf("testdata/names.py needs ansible-core: %v", err)
	}
	var installed map[Place][]string
	if err := json.Unmarshal(output, &installed); err != nil {
		t.Fatal(err)
	}
	for _, section := range Table {
		if len(installed[section.Place]) == 0 && section.Place != Anywhere {
			t.Errorf("Ansible gave no names for %s", section.Place)
		}
	}
	for place, names := range installed {
		for _, name := range names {
			section, _, _ := strings.Cut(name, ".")
			isShared := slices.Contains([]Place{Play, Role, Task}, place) && Of(Anywhere, name) != ""
			if Of(place, name) == "" && Of(place, section+".*") == "" && !isShared {
				t.Errorf("the table lacks %s in %s", name, place)
			}
		}
	}
}
