package providers

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the lists in docs/providers.md")

func TestNoTypeHasTwoRecords(t *testing.T) {
	seen := map[string]bool{}
	for _, p := range providers {
		for _, r := range p.records {
			for kind := range strings.FieldsSeq(r.types) {
				for _, version := range append(strings.Fields(r.versions), "") {
					if seen[kind+version] {
						t.Errorf("%s has two records", kind+version)
					}
					seen[kind+version] = true
				}
			}
		}
	}
}

func TestRecordsReferToEachOther(t *testing.T) {
	for _, r := range records() {
		if r.parent != "" && r.link != "" && r.identity().name == "" {
			t.Errorf("%s: no record names its parent %s", r.kind, r.parent)
		}
		if (r.settings != nil || r.lists != nil || r.describe != nil) && r.taskName == nil && r.identity().taskName == nil {
			t.Errorf("%s has settings, and its object has no taskName", r.kind)
		}
		for _, s := range r.owns {
			if addersOf(r.kind+"."+s.argument) == nil {
				t.Errorf("nothing adds to %s.%s", r.kind, s.argument)
			}
		}
	}
}

func TestEveryRecordHasASample(t *testing.T) {
	var text strings.Builder
	for _, sample := range Samples() {
		text.WriteString(sample.Fires)
	}
	isSampled := map[string]bool{}
	for _, edit := range ReplacingEdits() {
		text.WriteString(edit.Now)
	}
	for _, r := range records() {
		if strings.Contains(text.String(), strconv.Quote(r.kind)) || strings.Contains(text.String(), `"`+r.kind+"_iam_") {
			isSampled[r.kind], isSampled[r.parent] = true, true
		}
	}
	for _, r := range records() {
		if !isSampled[r.kind] {
			t.Errorf("nothing makes %s fire: add it to writtenSamples", r.kind)
		}
	}
}

func TestDocsListTheRecords(t *testing.T) {
	const path, marker = "../../../../docs/providers.md", "<!-- The rest is generated from the records. -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(page), marker)
	current := written + marker
	for _, p := range providers {
		current += p.docs()
	}
	if *update {
		err = os.WriteFile(path, []byte(current), 0o644)
	} else if current != string(page) {
		t.Error("docs/providers.md is out of date: run this test with -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (p *provider) docs() string {
	own := slices.DeleteFunc(records(), func(r *record) bool { return r.provider != p })
	var lists, sets string
	for _, list := range []struct {
		title string
		has   func(*record) bool
	}{
		{"One name declared twice", func(r *record) bool { return r.unique }},
		{"One per parent", func(r *record) bool { return r.onePerParent != "" }},
		{"Settings that Ansible can meet", func(r *record) bool {
			return r.taskName != nil || r.settings != nil || r.lists != nil || r.describe != nil || r.claims != nil
		}},
		{"IAM parents known in every spelling", func(r *record) bool { return r.iamLink != "" }},
		{"Counts and autoscalers", func(r *record) bool { return r.sizes != nil }},
		{"Hold data", func(r *record) bool { return r.holdsData }},
	} {
		var names []string
		for _, r := range own {
			if list.has(r) {
				names = append(names, "`"+r.kind+"`")
			}
		}
		if names != nil {
			lists += "- **" + list.title + ":** " + strings.Join(names, ", ") + "\n"
		}
	}
	lists += p.namingDocs()
	for _, r := range own {
		for _, s := range r.owns {
			sets += fmt.Sprintf("| `%s` | `%s` | %s |\n", r.kind, s.argument, strings.Join(addersOf(r.kind+"."+s.argument), ", "))
		}
	}
	if sets != "" {
		lists += "\n| Type | Owns the set | Added to by |\n| --- | --- | --- |\n" + sets
	}
	if lists == "" {
		return ""
	}
	return "\n### " + p.source + "\n\n" + lists
}

func addersOf(set string) (names []string) {
	for _, r := range records() {
		if slices.ContainsFunc(r.adds, func(a addition) bool { return hasWord(a.to, set) }) {
			names = append(names, "`"+r.kind+"`")
		}
	}
	return names
}

func (p *provider) namingDocs() string {
	count := 0
	for _, n := range namings() {
		if n.provider == p {
			count++
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("- **Known by name:** %d more types, in [the tables of names](../parser/internal/terraform/providers/names)\n", count)
}
