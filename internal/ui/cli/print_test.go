package cli

import (
	"strings"
	"testing"
)

func TestNotesAreNoWorkflowCommands(t *testing.T) {
	var out strings.Builder
	if err := printLines(&out, []string{"::error::a", "task ##[group]b"}); err != nil || out.String() != `\x3a:error::a`+"\n"+`task ##\x5bgroup]b`+"\n" {
		t.Errorf("%q, %v", &out, err)
	}
}
