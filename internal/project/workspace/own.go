package workspace

import (
	"errors"
	"fmt"
	"os"
)

// maxSettingsBytes bounds the configuration and the baseline.
const maxSettingsBytes = 64 << 20

// CheckOwn refuses a file that the repository chose, and not the user, if reading it could hang or show what lies
// outside. A file that is missing passes.
func (w *Workspace) CheckOwn(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	switch _, isInside := w.Name(path); {
	case err != nil:
		return err
	case !isInside:
		return errors.New("it leads out of the project; name it with a flag to use it")
	case !info.Mode().IsRegular() && !info.IsDir():
		return errors.New("it is not a regular file")
	case info.Size() > maxSettingsBytes:
		return fmt.Errorf("it is larger than the limit of %d MiB", maxSettingsBytes>>20)
	}
	return nil
}
