package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// firstCollection stays below the 400 MB of heap that a 2 GB cap on address space leaves to a Go program.
	firstCollection = 280 << 20
	memoryCeiling   = 555 << 20
)

// tuneCollector makes collections late and rare, since a check keeps much of what it allocates until it exits.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// The first collection finds this garbage.
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetGCPercent(percent)
		followHeap()
	}, 400)
}

// followHeap sets the limit after each collection. One just above what is in use would have the collector run all the time.
func followHeap() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(limitFor(int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*byte), func(struct{}) { followHeap() }, struct{}{})
}

// limitFor keeps to the ceiling while over a third of it is free.
func limitFor(live int64) int64 {
	if live < memoryCeiling*2/3 {
		return memoryCeiling
	}
	return live + live*3/4
}
