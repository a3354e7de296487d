package drift

import (
	"slices"

	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/secret"
)

// assignment matches the key of KEY=VALUE, KEY: VALUE and --KEY VALUE.
var assignment = lazy.Regexp(`([\w.-]+)["']?[ \t]*=|([\w.-]+)["']?:[ \t]|(--[\w-]+) `)

// HoldsCredential reports whether a URL or a key inside free text marks a credential.
func HoldsCredential(text string) bool {
	return secret.InURLs(text) != nil || slices.ContainsFunc(assignment().FindAllStringSubmatch(text, -1), func(key []string) bool {
		return secret.IsKey(key[1] + key[2] + key[3])
	})
}
