package docs_test

import (
	"os"
	"strings"
	"testing"
)

func TestWritingRulesShowsTheExample(t *testing.T) {
	t.Parallel()
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	_, example, _ := strings.Cut(read("../rules/example_test.go"), "\n\n")
	if !strings.Contains(read("writing-rules.md"), "```go\n"+example+"```") {
		t.Error("writing-rules.md must hold rules/example_test.go from its imports on")
	}
}
