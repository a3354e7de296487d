package cli

import (
	"math"
	"runtime/debug"
	"testing"
)

// A limit that stayed would make a large check, or the language server, collect all the time.
func TestTheCollectorEndsUpSteady(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	followHeap(0)
	if limit, growth := debug.SetMemoryLimit(-1), debug.SetGCPercent(-1); limit != math.MaxInt64 || growth != steadyGrowth {
		t.Errorf("the limit is %d and the growth %d", limit, growth)
	}
}

func TestTheHeapHasRoomToGrow(t *testing.T) {
	for live, want := range map[uint64]int{0: 400, usualHeap / 2: 100, fullHeap: 30, fullHeap + 1: steadyGrowth} {
		if growth := growthFor(live); growth != want {
			t.Errorf("with %d in use the heap grows by %d%%, want %d%%", live, growth, want)
		}
	}
}
