// Package docs embeds the rules' pages, so that explain and SARIF show the manual's own text.
package docs

import (
	"embed"
	"strings"
)

//go:embed rules/*.md
var pages embed.FS

// Rule returns a rule's page as Markdown, or false for a rule that has none.
func Rule(id string) (string, bool) {
	page, err := pages.ReadFile("rules/" + id + ".md")
	// A checkout on Windows may have changed the line ends.
	return strings.ReplaceAll(string(page), "\r\n", "\n"), err == nil
}
