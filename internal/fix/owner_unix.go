//go:build unix

package fix

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters to root in a container, who would take over the user's file. Others may lack the right.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
