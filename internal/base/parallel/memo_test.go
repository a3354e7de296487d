package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
)

func TestMemoComputesEachKeyOnce(t *testing.T) {
	var (
		memo  Memo[int, int]
		calls atomic.Int32
	)
	keys := slices.Repeat([]int{1, 2, 3}, 100)
	err := Each(t.Context(), keys, func(_, key int) {
		if got := memo.Get(key, func() int { calls.Add(1); return -key }); got != -key {
			t.Errorf("key %d gave %d", key, got)
		}
	})
	if err != nil || calls.Load() != 3 {
		t.Errorf("%d calls, %v", calls.Load(), err)
	}
	taken := memo.Take(1)
	memo.Forget(func(key int) bool { return key == 2 })
	if got := []int{taken, memo.Peek(1), memo.Peek(2), memo.Peek(3)}; !slices.Equal(got, []int{-1, 0, 0, -3}) {
		t.Errorf("got %v", got)
	}
}
