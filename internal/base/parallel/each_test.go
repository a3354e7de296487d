package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestEachSurvivesPanics(t *testing.T) {
	done := make([]int, 5)
	err := Each(t.Context(), []int{1, -2, 3, -4, 5}, func(i, item int) {
		if item < 0 {
			panic(item)
		}
		done[i] = item
	})
	if err == nil || !strings.HasSuffix(err.Error(), "-2") || !slices.Equal(done, []int{1, 0, 3, 0, 5}) {
		t.Errorf("got %v, %v", done, err)
	}
}

func TestEachStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Each(ctx, []int{1}, func(int, int) { t.Error("called") }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestEachLeavesOutOnlyTheLastItems(t *testing.T) {
	for range 200 {
		ctx, cancel := context.WithCancel(t.Context())
		isDone := make([]bool, 5000)
		_ = Each(ctx, make([]bool, len(isDone)), func(i int, _ bool) {
			if isDone[i] = true; i == 1000 {
				go cancel()
			}
		})
		cancel()
		if first := slices.Index(isDone, false); first >= 0 && slices.Contains(isDone[first:], true) {
			t.Fatalf("item %d was left out, and a later one was not", first)
		}
	}
}
