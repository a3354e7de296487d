package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A stream frames messages. It answers a malformed one itself, since jsonrpc2 would close the connection.
type stream struct {
	in      *bufio.Reader
	out     io.Writer
	writing sync.Mutex
}

// lengthHeader is not anchored at the start, so that reading picks up again after a body of the wrong length.
var lengthHeader = lazy.Regexp(`(?i)content-length:\s*(\d+)\s*$`)

var errNoLength = errors.New("the message has no valid Content-Length header")

func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.readFrame()
		switch {
		case errors.Is(err, errNoLength):
			err = s.refuse(nil, jsonrpc2.CodeParseError, err.Error())
		case err != nil:
			return err
		case !json.Valid(body):
			err = s.refuse(nil, jsonrpc2.CodeParseError, "the message is not JSON")
		case json.Unmarshal(body, message) != nil:
			err = s.refuse(idOf(body), jsonrpc2.CodeInvalidRequest, "the message is not a JSON-RPC request")
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (s *stream) readFrame() ([]byte, error) {
	length, hasHeader := int64(-1), false
	for {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if match := lengthHeader().FindStringSubmatch(line); match != nil {
			if n, err := strconv.ParseInt(match[1], 10, 32); err == nil {
				length = n
			}
		}
		if strings.TrimSpace(line) != "" {
			hasHeader = true
		} else if hasHeader {
			break
		}
	}
	if length < 0 {
		return nil, errNoLength
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, s.in, length)
	return body.Bytes(), err
}

// idOf returns the id of a message that may be anything, or nil.
func idOf(body []byte) *jsonrpc2.ID {
	var message struct{ ID *jsonrpc2.ID }
	if json.Unmarshal(body, &message) != nil {
		return nil
	}
	return message.ID
}

func (s *stream) refuse(id *jsonrpc2.ID, code int64, cause string) error {
	return s.WriteObject(object{"jsonrpc": "2.0", "id": id, "error": failure(code, cause)})
}

func (s *stream) WriteObject(message any) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return jsonrpc2.VSCodeObjectCodec{}.WriteObject(s.out, message)
}

// Close leaves standard input and output to the process.
func (s *stream) Close() error { return nil }

func failure(code int64, cause string) *jsonrpc2.Error {
	return &jsonrpc2.Error{Code: code, Message: cause}
}
