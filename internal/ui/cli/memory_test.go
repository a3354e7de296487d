package cli

import (
	"runtime"
	"runtime/debug"
	"testing"
)

// A ceiling that stayed low would make a large check collect all the time.
func TestTheCeilingRisesAfterTheFirstCollection(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	tuneCollector()
	for range 1000 {
		if runtime.GC(); debug.SetMemoryLimit(-1) == memoryCeiling {
			return
		}
	}
	t.Errorf("the limit is still %d", debug.SetMemoryLimit(-1))
}

func TestTheLimitLeavesRoomAboveWhatIsInUse(t *testing.T) {
	for _, live := range []int64{0, memoryCeiling / 2, memoryCeiling - 1, 4 * memoryCeiling} {
		if limit := limitFor(live); limit < memoryCeiling || limit < live+live/2 || live <= memoryCeiling/2 && limit != memoryCeiling {
			t.Errorf("the limit is %d with %d in use", limit, live)
		}
	}
}
