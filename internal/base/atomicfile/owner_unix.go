//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

func isHardLinked(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}

// keepOwner asks for no change that is not needed, since some file systems refuse every one.
func keepOwner(file *os.File, old fs.FileInfo) error {
	made, err := file.Stat()
	if err != nil {
		return err
	}
	was, _ := old.Sys().(*syscall.Stat_t)
	is, _ := made.Sys().(*syscall.Stat_t)
	if (was.Uid != is.Uid || was.Gid != is.Gid) && file.Chown(int(was.Uid), int(was.Gid)) != nil {
		return errors.New("its owner and group cannot be kept")
	}
	return nil
}
