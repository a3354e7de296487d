package revision

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// A repository runs git's plumbing in one folder. The environment of a hook passes through.
type repository struct {
	dir string
}

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = r.dir
	// A partial clone fetches what it lacks. Where git is too old for GIT_NO_LAZY_FETCH, no protocol is allowed.
	cmd.Env = append(cmd.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	return cmd
}

// output returns what a command prints. The error is git's own first line.
func (r repository) output(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		first, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = errors.New(strings.TrimPrefix(string(first), "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), cmp.Or(ctx.Err(), err)
}

// treeOf returns the id of a revision's tree, or "" for the HEAD of a repository with no commit yet.
func (r repository) treeOf(ctx context.Context, name string) (string, error) {
	shallow, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	switch {
	case err != nil && strings.HasPrefix(err.Error(), "not a git repository"):
		return "", errors.New("the project is not in a git repository")
	case err != nil:
		return "", fmt.Errorf("cannot run git: %w", err)
	}
	id, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}")
	switch {
	case err == nil && !strings.HasPrefix(id, "^"):
		return id, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case name == "HEAD" && r.isUnborn(ctx):
		return "", nil
	case shallow == "true":
		return "", fmt.Errorf(`this shallow clone lacks the revision %q; fetch it with "git fetch --unshallow", `+
			`or "git fetch origin BRANCH:refs/remotes/origin/BRANCH" for another branch (in GitHub Actions, set fetch-depth: 0)`, name)
	}
	return "", fmt.Errorf(`unknown revision %q; check its spelling, or fetch it with "git fetch origin"`, name)
}

func (r repository) isUnborn(ctx context.Context) bool {
	_, noBranch := r.output(ctx, "symbolic-ref", "--quiet", "HEAD")
	_, noCommit := r.output(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	return noBranch == nil && noCommit != nil
}

// maxBlobBytes is more than the parser reads of any file.
const maxBlobBytes = 16 << 20

var errNoBlob = errors.New("git does not have it")

// blobs reads objects through one git process, which starts with the first of them.
type blobs struct {
	mu  sync.Mutex
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (b *blobs) start() (err error) {
	if b.in, err = b.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := b.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	b.out = bufio.NewReader(out)
	return b.cmd.Start()
}

func (b *blobs) read(id string) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cmd.Process == nil {
		if err := b.start(); err != nil {
			return nil, err
		}
	}
	// Git answers "ID missing" or, in a partial clone, exits.
	_, _ = io.WriteString(b.in, id+"\n")
	header, _ := b.out.ReadString('\n')
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(header, id+" blob ")))
	if err != nil {
		return nil, errNoBlob
	}
	data := make([]byte, min(size, maxBlobBytes))
	if _, err := io.ReadFull(b.out, data); err != nil {
		return nil, err
	}
	_, err = b.out.Discard(size - len(data) + len("\n"))
	return data, err
}

func (b *blobs) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cmd.Process != nil {
		_ = b.in.Close()
		_ = b.cmd.Wait()
	}
}
