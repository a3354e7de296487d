package revision

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // git names its objects by it
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/driftvet/driftvet/internal/base/parallel"
)

// Changes returns, sorted, the files and folders that came, went or changed their type since the revision, and those
// files with other content that have been opened.
func (r *Revision) Changes(seen *Watched) []string {
	dirs := slices.Collect(maps.Keys(r.folders))
	found := parallel.Collect(dirs, func(dir string) []string { return r.changesIn(dir, seen) })
	changed := slices.AppendSeq(found, maps.Keys(r.added))
	// A file that git no longer tracks may now be ignored.
	for name := range r.entries {
		if now := seen.Tracked(); now.HasFolder(".") && !now.Has(name) && r.Tracked().Has(name) {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

// AllChanges is Changes with the files that nothing has opened.
func (r *Revision) AllChanges(seen *Watched) []string {
	for name := range r.entries {
		seen.ids.LoadOrStore(name, "")
	}
	return r.Changes(seen)
}

func (r *Revision) changesIn(dir string, seen *Watched) (changed []string) {
	types := map[string]fs.FileMode{}
	for _, e := range seen.listing(dir) {
		types[e.Name()] = e.Type()
	}
	for _, base := range r.folders[dir] {
		name := path.Join(dir, base)
		old, isEntry := r.entries[name]
		if !isEntry {
			old.mode = fs.ModeDir
		}
		if now, exists := types[base]; !exists || now != old.mode.Type() {
			changed = append(changed, name)
		} else if isEntry && (now == fs.ModeSymlink || seen.mayDiffer(name, old)) {
			if _, isSame := r.current(name, old); !isSame {
				changed = append(changed, name)
			}
		}
	}
	return changed
}

// current returns what the work tree has for an entry, and whether git would store it as the same blob.
func (r *Revision) current(name string, old entry) (data []byte, isSame bool) {
	info, err := fs.Lstat(r.work, name)
	switch {
	case err != nil || info.Mode().Type() != old.mode.Type() || info.Size() > maxBlobBytes:
		return nil, false
	case old.mode.IsRegular():
		data, err = fs.ReadFile(r.work, name)
	default:
		var target string
		target, err = fs.ReadLink(r.work, name)
		data = []byte(target)
	}
	crlf := []byte("\r\n")
	return data, err == nil && (old.names(data) || bytes.Contains(data, crlf) && old.names(bytes.ReplaceAll(data, crlf, crlf[1:])))
}

// names reports whether the entry's id is that of a blob with these bytes.
func (e entry) names(data []byte) bool {
	sum := newBlobHash(len(e.id), int64(len(data)))
	_, _ = sum.Write(data)
	return hex.EncodeToString(sum.Sum(nil)) == e.id
}

const sha1Digits = 2 * sha1.Size

// newBlobHash returns the hash that gives an id of so many digits, ready for a blob's bytes.
func newBlobHash(digits int, size int64) hash.Hash {
	sum := sha1.New() //nolint:gosec // git names its objects by it
	if digits != sha1Digits {
		sum = sha256.New()
	}
	_, _ = fmt.Fprintf(sum, "blob %d\x00", size)
	return sum
}

// content prefers the work tree's copy, which a partial clone may be alone in having.
func (r *Revision) content(name string, old entry) ([]byte, error) {
	now, isSame := r.current(name, old)
	if isSame {
		return now, nil
	}
	data, err := old.store.read(old.id)
	if err != nil {
		err = incomplete(r.name, name, err)
		r.failure.CompareAndSwap(nil, &err)
	}
	if now != nil && needsFilter(data) {
		return now, nil
	}
	return data, err
}

// needsFilter tells the blobs of git-crypt and Git LFS, which only stand for a file.
func needsFilter(blob []byte) bool {
	return bytes.HasPrefix(blob, []byte("\x00GITCRYPT\x00")) || bytes.HasPrefix(blob, []byte("version https://git-lfs.github.com/spec/"))
}
