package keywords

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/keywords.md")

func TestNoNameIsListedTwice(t *testing.T) {
	seen := map[placedName]bool{}
	for _, section := range Table {
		for _, row := range section.Rows {
			for name := range strings.FieldsSeq(row.Names) {
				if seen[placedName{section.Place, name}] {
					t.Errorf("%s is listed twice for %s", name, section.Place)
				}
				seen[placedName{section.Place, name}] = true
			}
		}
	}
}

func TestDocsShowTheTable(t *testing.T) {
	const page = "../../../../docs/keywords.md"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	written := strings.ReplaceAll(string(text), "\r\n", "\n")
	want, _, _ := strings.Cut(written, "\n## ")
	for _, section := range Table {
		want += fmt.Sprintf("\n## In %s\n\n| Names | Treatment | Effect |\n| --- | --- | --- |\n", section.Place)
		for _, row := range section.Rows {
			want += fmt.Sprintf("| `%s` | %s | %s |\n", strings.Join(strings.Fields(row.Names), "`, `"), row.Treatment, row.How)
		}
	}
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if written != want {
		t.Error("docs/keywords.md is out of date; run this test with -update")
	}
}
