package limits

import (
	"runtime"
	"strings"
	"testing"
)

func TestALimitFallsInOnePlaceOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	// The first playbook leaves part of what the second needs in a walker's memory.
	costly := "- copy: {dest: /NAME@, content: '{% for i in range(60000) %}{{ i % 2 }}{% endfor %}'}\n"
	dir := write(t, t.TempDir(), files{
		"a.yml":      "- hosts: all\n  tasks: [import_tasks: shared.yml]\n",
		"b.yml":      "- hosts: all\n  tasks: [import_tasks: shared.yml, import_tasks: own.yml]\n",
		"shared.yml": numbered(6, strings.ReplaceAll(costly, "NAME", "shared")),
		"own.yml":    numbered(36, strings.ReplaceAll(costly, "NAME", "own")),
	})
	runtime.GOMAXPROCS(1)
	_, one := run(t, dir)
	runtime.GOMAXPROCS(4)
	if _, four := run(t, dir); one != four || !strings.Contains(one, "limit-reached") {
		t.Errorf("on one core:\n%s\non four:\n%s", one, four)
	}
}
