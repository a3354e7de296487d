// Package lazy puts off compiling regular expressions, which would else be a quarter of the program's start.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp returns a function that compiles the pattern on its first call. In a test, a bad pattern panics at once.
func Regexp(pattern string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}
