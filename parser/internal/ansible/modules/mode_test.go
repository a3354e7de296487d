package modules

import "testing"

// The expected modes are what ansible-core's file module leaves on a regular file.
func TestSymbolicModes(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		mode          string
		before, after uint64
	}{
		{"u=rw,g=r,o=r", 0o777, 0o644},
		{"u+x", 0o644, 0o744},
		{"o-rwx", 0o755, 0o750},
		{"go=", 0o644, 0o600},
		{"a+X", 0o644, 0o644},
		{"u=rwX,g=rX,o=", 0o700, 0o750},
		{"g=u", 0o640, 0o660},
		{"g+s", 0o755, 0o2755},
		{"u+r-w", 0o200, 0o400},
	} {
		if got := applySymbolic(test.mode, test.before); got != test.after {
			t.Errorf("%s on %04o gives %04o, want %04o", test.mode, test.before, got, test.after)
		}
	}
}

func TestCleanPath(t *testing.T) {
	t.Parallel()
	for written, want := range map[string]string{
		"/a//b/./c/": "/a/b/c", "~/x": "~ana/x", "~root": "/root", "~rooted/x": "~rooted/x", "~": "~ana",
	} {
		if got := CleanPath(written, "ana"); got != want {
			t.Errorf("CleanPath(%q) = %q, want %q", written, got, want)
		}
	}
}
