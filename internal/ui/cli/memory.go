package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection stays below the 400 MB of heap that a 2 GB cap on address space leaves to a Go program.
	firstCollection = 280 << 20
	memoryCeiling   = 800 << 20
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
		debug.SetMemoryLimit(memoryCeiling)
	}, 400)
}
