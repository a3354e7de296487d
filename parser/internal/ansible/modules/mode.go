package modules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

const modeAspect graph.Aspect = "mode"

// mode claims a mode in any spelling: as four octal digits where it fixes every bit, and else as an edit.
func (c *call) mode(argument, written string, file graph.Resource, recurse bool) {
	claim := graph.Claim{Resource: file, Aspect: modeAspect, Subtree: recurse}
	switch bits, isOctal := parseOctal(written); {
	case isOctal:
		written = octal(bits)
	case !graph.Known(written):
		// Equal modes have many spellings, so nothing follows from the known part of one.
		claim.Edit = &graph.Edit{Apply: func(state graph.Value) (graph.Value, bool) { return state, false }}
	case !symbolicMode().MatchString(written):
		return
	case applySymbolic(written, 0) == applySymbolic(written, 0o7777):
		written = octal(applySymbolic(written, 0))
	default:
		claim.Edit = symbolicEdit(written)
	}
	claim.Demand, claim.Says = graph.Text(written), "gets mode "+graph.Display(written)
	c.claim(argument, claim)
}

func parseOctal(text string) (uint64, bool) {
	bits, err := strconv.ParseUint(strings.TrimPrefix(text, "0o"), 8, 12)
	return bits, err == nil
}

func octal(bits uint64) string { return fmt.Sprintf("%04o", bits) }

// A clause with no class depends on the umask, and is left out.
var (
	symbolicMode = lazy.Regexp(`^[ugoa]+([-+=][rwxXstugo]*)+(,[ugoa]+([-+=][rwxXstugo]*)+)*$`)
	modeChange   = lazy.Regexp(`[-+=][^-+=]*`)
)

func symbolicEdit(mode string) *graph.Edit {
	return &graph.Edit{Blank: graph.Text("0644"), Apply: func(state graph.Value) (graph.Value, bool) {
		text, _ := state.Text()
		bits, ok := parseOctal(text)
		return graph.Text(octal(applySymbolic(mode, bits))), ok
	}}
}

var (
	classBits      = map[rune]uint64{'u': 0o4700, 'g': 0o2070, 'o': 0o1007, 'a': 0o7777}
	permissionBits = map[rune]uint64{'r': 0o444, 'w': 0o222, 'x': 0o111, 's': 0o6000, 't': 0o1000}
	classShifts    = map[rune]uint{'u': 6, 'g': 3, 'o': 0}
)

// applySymbolic takes a path with an execute bit for a folder, which is all that X needs to know.
func applySymbolic(mode string, before uint64) uint64 {
	bits := before
	for clause := range strings.SplitSeq(mode, ",") {
		var classes uint64
		for _, class := range clause[:strings.IndexAny(clause, "-+=")] {
			classes |= classBits[class]
		}
		for _, change := range modeChange().FindAllString(clause, -1) {
			given := permissions(change[1:], bits) & classes
			switch change[0] {
			case '+':
				bits |= given
			case '-':
				bits &^= given
			default:
				bits = bits&^classes | given
			}
			if strings.Contains(change, "X") && before&0o111 != 0 && change[0] != '-' {
				bits |= 0o111 & classes
			}
		}
	}
	return bits
}

func permissions(letters string, current uint64) uint64 {
	var bits uint64
	for _, letter := range letters {
		if shift, isCopy := classShifts[letter]; isCopy {
			bits |= (current >> shift & 7) * 0o111
		} else if letter == 'X' && current&0o111 != 0 {
			bits |= 0o111
		}
		bits |= permissionBits[letter]
	}
	return bits
}
