package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

var errInterrupted = errors.New("interrupted")

// replacing is read-locked while a temporary file exists, so that an interrupt leaves none behind.
var replacing sync.RWMutex

// interruptGrace is how long a command has to end by itself. One that is blocked on a pipe never would.
const interruptGrace = 200 * time.Millisecond

// handleSignals returns a context that ends with Ctrl-C. The process ends soon after.
func handleSignals() context.Context {
	// With this, a write to a closed pipe fails like any other, and does not kill the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(interruptGrace)
		replacing.Lock()
		stop() // if standard error is blocked too, a second Ctrl-C ends the process
		os.Exit(fail(os.Stderr, errInterrupted))
	})
	return ctx
}
