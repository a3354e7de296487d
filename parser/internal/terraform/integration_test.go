//go:build integration

package terraform

import (
	"encoding/base64"
	"os/exec"
	"strings"
	"testing"
)

func TestOpenTofuAgreesOnKnownExpressions(t *testing.T) {
	for _, row := range knownResults {
		console := exec.CommandContext(t.Context(), "tofu", "console")
		console.Dir = t.TempDir()
		// Base64 spares the test from undoing the console's own quoting.
		console.Stdin = strings.NewReader("base64encode(jsonencode(" + row[0] + "))\n")
		output, err := console.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", row[0], err, output)
		}
		words := strings.Fields(string(output))
		if got, _ := base64.StdEncoding.DecodeString(strings.Trim(words[len(words)-1], `"`)); string(got) != row[1] {
			t.Errorf("OpenTofu gives %s for %s, and the table has %s", got, row[0], row[1])
		}
	}
}
