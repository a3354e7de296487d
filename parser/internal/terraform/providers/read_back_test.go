package providers

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestDocsListTheReadBacks(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/read-back-values.md")
	if err != nil {
		t.Fatal(err)
	}
	code := func(words string) string { return "`" + strings.ReplaceAll(words, " ", "`, `") + "`" }
	for _, row := range slices.Concat(awsReadBacks(), azureReadBacks(), googleReadBacks(), kubernetesReadBacks()) {
		var bounds []string
		if row.in.from != "" {
			bounds = append(bounds, "from "+row.in.from)
		}
		if row.in.before != "" {
			bounds = append(bounds, "before "+row.in.before)
		}
		line := fmt.Sprintf("| %s | %s | %s | %s | %s |", code(row.types), code(row.paths), row.since, cmp.Or(strings.Join(bounds, ", "), "all"), row.source)
		if row.source == "" || row.remedy == "" || !strings.Contains(string(page), line) {
			t.Errorf("a row needs a source, a remedy and this line in the docs:\n%s", line)
		}
	}
}
