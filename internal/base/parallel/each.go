// Package parallel spreads work over the cores.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Each calls do for every item, on every core, and stops early when ctx ends. It leaves out only the last items, so one may wait
// for an earlier one. A panic spoils only its own item: the one of the earliest item comes back as the error.
func Each[T any](ctx context.Context, items []T, do func(i int, item T)) error {
	var (
		workers sync.WaitGroup
		taken   atomic.Int64
		panics  = make([]error, len(items))
	)
	call := func(i int) {
		defer func() {
			if value := recover(); value != nil {
				panics[i] = fmt.Errorf("internal error: %v", value)
			}
		}()
		do(i, items[i])
	}
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					return
				}
				call(i)
			}
		})
	}
	workers.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(panics...))
}

// All is Each for work that is not worth interrupting. It passes a panic on to its caller.
func All[T any](items []T, do func(i int, item T)) {
	if err := Each(context.Background(), items, do); err != nil {
		panic(err)
	}
}

// Collect is All for work that finds things. It returns them in the order of the items.
func Collect[T, R any](items []T, find func(T) []R) []R {
	found := make([][]R, len(items))
	All(items, func(i int, item T) { found[i] = find(item) })
	return slices.Concat(found...)
}
