package syntax

import (
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
)

// maxRecentBytes bounds the source of a Recent, since a syntax tree is many times its size.
const maxRecentBytes = 4 << 20

// Recent keeps the syntax trees of the latest files, for the further loads and the replays of a comparison. Goroutines
// may share it. A nil Recent keeps nothing.
type Recent struct {
	lock   sync.Mutex
	bodies map[*graph.File]parsing
	bytes  int
	isOff  bool
}

type parsing func() (*hclsyntax.Body, hcl.Diagnostics)

// Resume ends the pause that a load with too many files brings about. Such a load would only turn them over.
func (r *Recent) Resume() {
	if r != nil {
		r.lock.Lock()
		defer r.lock.Unlock()
		r.isOff = false
	}
}

func (r *Recent) parsing(file *graph.File) parsing {
	parse := func() (*hclsyntax.Body, hcl.Diagnostics) { return parseNative(file) }
	if r == nil {
		return parse
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	switch {
	case r.bodies[file] != nil:
	case r.isOff || r.bytes+len(file.Text) > maxRecentBytes:
		r.bodies, r.bytes, r.isOff = nil, 0, true
		return parse
	default:
		if r.bodies == nil {
			r.bodies = map[*graph.File]parsing{}
		}
		r.bodies[file], r.bytes = sync.OnceValues(parse), r.bytes+len(file.Text)
	}
	return r.bodies[file]
}
