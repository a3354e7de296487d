package cli

import (
	"io/fs"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/driftvet/driftvet/internal/project/workspace"
)

func TestProgress(t *testing.T) {
	w, err := workspace.Open(t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		isTerminal bool
		lasts      time.Duration
		want       string
	}{
		{true, 900 * time.Millisecond, ""},
		{false, time.Minute, ""},
		{true, 1100 * time.Millisecond, eraseLine + "checking: 1 file read, 1.0 s" + eraseLine},
	} {
		synctest.Test(t, func(t *testing.T) {
			var stderr strings.Builder
			stop := Env{Stderr: &stderr, Progress: c.isTerminal}.showProgress(w)
			for range 2 {
				_, _ = fs.ReadFile(struct{ fs.FS }{w.FS()}, "site.yml")
			}
			time.Sleep(c.lasts)
			if stop(); stderr.String() != c.want {
				t.Errorf("%+v: got %q", c, &stderr)
			}
		})
	}
}
