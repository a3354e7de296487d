package providers

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

// namingSamples gives two resources of each type one name, and then two names.
func namingSamples() (samples []Sample) {
	outcomes := map[graph.SecondOwner]string{graph.Fails: "created fails", graph.Overwrites: "overwrites", graph.FailsOrOverwrites: "fails or"}
	for _, kind := range slices.Sorted(maps.Keys(namings())) {
		n := namings()[kind]
		block := func(label, name, more string) string {
			lines := []string{fmt.Sprintf("sample = %q", label), more}
			for _, part := range n.parts {
				lines = append(lines, fmt.Sprintf("%s = %q", part.arguments[0], name))
			}
			return sampleBlock(kind, label, lines...)
		}
		moved := ""
		if len(n.parts) == 0 {
			moved = elsewhere("")
		}
		samples = append(samples, Sample{
			Name: kind + " name", Rule: "ownership-conflict", Mentions: outcomes[n.second], Fires: block("a", "one", "") + block("b", "one", ""),
			Quiet: []string{block("a", "one", "") + block("b", "two", moved)},
		})
	}
	return samples
}

func patchSamples() (samples []Sample) {
	for patch, kind := range map[string]string{
		"annotations": "Pod", "env": "Pod", "config_map_v1_data": "ConfigMap", "secret_v1_data": "Secret", "node_taint": "Node",
	} {
		const object = `metadata { name = "n" }`
		written := ""
		if kind == "Pod" {
			written = `kind = "Pod"`
		}
		first := sampleBlock("kubernetes_"+patch, "a", object, written, "payload = 1")
		labels := func(more string) string {
			return sampleBlock("kubernetes_labels", "b", object, fmt.Sprintf("kind = %q", kind), "labels = { a = 1 }", more)
		}
		samples = append(samples, Sample{
			Name: patch, Rule: "ownership-conflict", Fires: first + labels(""), Quiet: []string{first + labels(`field_manager = "own"`)},
		})
	}
	return samples
}

// writtenRows returns the words of each row that is not generated.
func writtenRows(t *testing.T) (rows [][]string) {
	t.Helper()
	for _, file := range nameTables[:len(nameTables)-1] {
		text, err := nameFiles.ReadFile("names/" + file + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			words := strings.Fields(strings.Trim(line, "[]\r\n"))
			if strings.HasPrefix(line, file+"_") {
				rows = append(rows, words)
			} else if line[0] == '[' {
				if _, isKnown := secondOwners[words[1]]; !isKnown {
					t.Errorf("%s: bad heading %s", file, line)
				}
			}
		}
	}
	return rows
}

func TestEveryWrittenRowIsUsed(t *testing.T) {
	seen := map[string]bool{}
	for _, row := range writtenRows(t) {
		if seen[row[0]] || namings()[row[0]].record == nil {
			t.Errorf("%s has another row, or a record that takes its place", row[0])
		}
		seen[row[0]] = true
		for _, part := range nameParts(row[1:]) {
			if part.parent != "" && len(strings.Fields(recordOf(part.parent).name)) != 1 {
				t.Errorf("%s: no record names %s by one attribute", row[0], part.parent)
			}
		}
	}
}
