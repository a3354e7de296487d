//go:build unix

package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/driftvet/driftvet/internal/base/atomicfile"
)

func TestWriteKeepsOwnerGroupAndMode(t *testing.T) {
	path, uid, gid := filepath.Join(t.TempDir(), "a"), os.Getuid(), os.Getgid()
	if uid == 0 {
		uid, gid = 1234, 5678
	}
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Chown(path, uid, gid), os.Chmod(path, 0o764|os.ModeSetuid), atomicfile.Write(path, []byte("new"), nil)); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	info, _ := os.Stat(path)
	if stat, _ := info.Sys().(*syscall.Stat_t); string(text) != "new" || int(stat.Uid) != uid || int(stat.Gid) != gid || info.Mode() != 0o764|os.ModeSetuid {
		t.Errorf("got %q, owned by %d:%d with mode %v", text, stat.Uid, stat.Gid, info.Mode())
	}
}
