//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

func isHardLinked(fs.FileInfo) bool { return false }

func keepOwner(*os.File, fs.FileInfo) error { return nil }
