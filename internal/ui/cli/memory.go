package cli

import (
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// A collection that is due at usualHeap ends before the process has 600 MB.
	usualHeap = 430 << 20
	// With more than fullHeap in use, the process passes that however often it collects.
	fullHeap = 370 << 20
	// steadyGrowth is the percentage for a larger heap, and for a process that stays, as the language server does.
	steadyGrowth = 75
	// thriftyGrowth is that under a cap on address space. One of 2 GB leaves a Go program 400 MB of heap.
	thriftyGrowth = 30
)

// tuneCollector makes collections late and rare, since a check keeps much of what it allocates until it exits.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	// A short command is over before this.
	time.AfterFunc(30*time.Millisecond, func() {
		if !canMap(2 * usualHeap) {
			debug.SetGCPercent(thriftyGrowth)
			return
		}
		preferHugePages(usualHeap)
		followHeap(time.Minute)
	})
}

// followHeap sets the next goal after each collection, for a while. It polls, since a cleanup may run as late as the
// collection after. Only the first goal is a memory limit. That also counts the free slots among live objects, so later it
// would have the collector run all the time.
func followHeap(while time.Duration) {
	debug.SetMemoryLimit(usualHeap)
	grow := func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}
	defer grow(steadyGrowth)
	for last, end := liveHeap(), time.Now().Add(while); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		if live := liveHeap(); live != last {
			grow(growthFor(live))
			last = live
		}
	}
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// growthFor returns by how many percent the heap may grow until the next collection.
func growthFor(live uint64) int {
	const least, most = 30, 400
	if live > fullHeap {
		return steadyGrowth
	}
	return min(max(int(100*usualHeap/max(live, 1))-100, least), most)
}
