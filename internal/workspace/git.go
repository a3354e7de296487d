package workspace

import (
	"context"
	"path/filepath"

	"github.com/driftvet/driftvet/internal/git"
	"github.com/driftvet/driftvet/internal/tracked"
)

// Tracked asks git what it tracks and excludes now.
func (f files) Tracked() *tracked.Files {
	if !exists(filepath.Join(f.Dir, ".git")) {
		return &tracked.Files{}
	}
	return git.Repository{Dir: f.Dir}.Tracked(context.Background())
}
