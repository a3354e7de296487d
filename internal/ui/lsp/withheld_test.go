package lsp

import (
	"strings"
	"testing"
)

func TestNoFixForAPatternOrASignal(t *testing.T) {
	c := start(t, conflicting(t))
	c.open(appTasks, "")
	for _, task := range []string{`- apt: {name: "php7?", state: latest}`, "- file: {path: /srv/tmp/restart.txt, state: touch}"} {
		c.change(appTasks, task+"\n")
		if actions := c.actions(appTasks, 0); len(actions) != 1 || !strings.HasPrefix(actions[0].Title, "Ignore ") {
			t.Errorf("%s: %+v", task, actions)
		}
	}
}
