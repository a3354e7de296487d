package graphview

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
)

//go:embed page/page.html page/page.css page/*.js
var page embed.FS

// scripts share one scope, in this order.
var scripts = []string{
	"page/model.js", "page/topics.js", "page/anchors.js", "page/search.js", "page/dom.js", "page/rows.js", "page/sidebar.js",
	"page/results.js", "page/caveat.js", "page/picture.js", "page/resource_view.js", "page/topic_view.js", "page/overview.js",
	"page/keyboard.js", "page/navigation.js", "page/main.js",
}

// WriteHTML writes one page that holds the document and loads nothing.
func (d *Document) WriteHTML(w io.Writer) error {
	layout, err := template.ParseFS(page, "page/page.html")
	style, styleHash, styleErr := inline("page/page.css")
	script, scriptHash, scriptErr := inline(scripts...)
	if err := cmp.Or(err, styleErr, scriptErr); err != nil {
		return err
	}
	return layout.Execute(w, map[string]any{
		"Policy": "default-src 'none'; base-uri 'none'; img-src data:; style-src " + styleHash + "; script-src " + scriptHash,
		"Style":  template.CSS(style), "Script": template.JS(script), "Document": d.forPage(),
	})
}

// inline joins files, and returns the hash by which the page's policy admits them.
func inline(names ...string) (text, hash string, err error) {
	for _, name := range names {
		content, err := page.ReadFile(name)
		if err != nil {
			return "", "", err
		}
		// A browser hashes the text with its line ends normalised, and a checkout on Windows may have changed them.
		text += strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	sum := sha256.Sum256([]byte(text))
	return text, "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'", nil
}
