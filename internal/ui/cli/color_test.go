package cli

import "testing"

func TestWantsColor(t *testing.T) {
	for _, test := range []struct {
		terminal bool
		env      map[string]string
		want     bool
	}{
		{true, nil, true},
		{false, nil, false},
		{true, map[string]string{"NO_COLOR": "1"}, false},
		{true, map[string]string{"TERM": "dumb"}, false},
	} {
		if got := wantsColor(test.terminal, func(name string) string { return test.env[name] }); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}
