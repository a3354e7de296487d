package cli_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"driftvet": func() { os.Exit(cli.Main()) }})
}

// TestScripts runs testdata/scripts, where "exits N ARGS..." runs driftvet and checks its exit code.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join(testdata, "scripts"),
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// TestFrozenFormats opens what earlier releases stored.
func TestFrozenFormats(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Files: glob(t, "frozen/*.txtar"),
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: exits CODE [ARG...]")
	}
	code, err := 0, ts.Exec("driftvet", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	// The runtime also exits 2.
	if strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("driftvet crashed")
	}
}

var brokenProject = map[string]string{"main.tf": "resource {{\n"}

func TestInterrupt(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stdout, stderr bytes.Buffer
	code := cli.Run(ctx, nil, cli.Env{Dir: repository(t, brokenProject), Stdout: &stdout, Stderr: &stderr})
	if code != 2 || stdout.Len() > 0 || stderr.String() != "driftvet: interrupted\n" {
		t.Errorf("exit %d, output %q and %q", code, &stdout, &stderr)
	}
}

func TestAFailedWriteExitsTwo(t *testing.T) {
	t.Parallel()
	reader, closed := io.Pipe()
	_ = reader.Close()
	for _, line := range []string{"check", "check --format sarif", "rules", "explain parse-error", "version", "completion bash"} {
		var stderr bytes.Buffer
		code := cli.Run(t.Context(), strings.Fields(line), cli.Env{Dir: repository(t, brokenProject), Stdout: closed, Stderr: &stderr})
		if code != 2 || !strings.Contains(stderr.String(), "closed pipe") {
			t.Errorf("%s: exit %d, %q", line, code, &stderr)
		}
	}
}

func TestColorReachesNoFile(t *testing.T) {
	t.Parallel()
	var stdout bytes.Buffer
	env := cli.Env{Dir: repository(t, brokenProject), Stdout: &stdout, Stderr: io.Discard, Color: true}
	cli.Run(t.Context(), nil, env)
	cli.Run(t.Context(), []string{"--output", "report.txt"}, env)
	file, err := os.ReadFile(filepath.Join(env.Dir, "report.txt"))
	if err != nil || !bytes.HasPrefix(file, []byte("error[")) || !strings.HasPrefix(stdout.String(), "\x1b[") {
		t.Errorf("the terminal got %q and the file %q (%v)", &stdout, file, err)
	}
}
