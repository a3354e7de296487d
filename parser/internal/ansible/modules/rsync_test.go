package modules

import "testing"

// The answers are those of rsync 3.2.7.
func TestRsyncPatterns(t *testing.T) {
	for _, row := range []struct {
		pattern, file string
		want          bool
	}{
		{"*.conf", "a/b.conf", true},
		{"/*.conf", "a/b.conf", false},
		{"a", "x/a/b", true},
		{"a/", "x/a", false},
		{"a/", "x/a/b", true},
		{"a/b", "x/a/b", true},
		{"a/b", "xa/b", false},
		{"/x/**", "x/a/b", true},
		{"/x/**", "x", false},
		{"/x/**.conf", "x/a/b.conf", true},
		{"/x/***", "x/a/b", true},
		{"a/***", "y/a", false},
		{"**/a", "a/b.conf", true},
		{"/**/**.conf", "b.conf", false},
		{"{a,b}", "a", false},
		{"[ab].conf", "b.conf", true},
	} {
		var options rsyncOptions
		options.add(row.pattern, false)
		if got := options.excludes(row.file, false); got != row.want {
			t.Errorf("--exclude=%s on %s: got %t", row.pattern, row.file, got)
		}
	}
}
