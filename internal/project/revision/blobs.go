package revision

import (
	"bufio"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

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
