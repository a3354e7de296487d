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
