// Package checkrun puts the results of ansible-playbook --check on the tasks that gave them.
package checkrun

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/engine/drift"
)

// A checkRun is what the ansible.posix.json or jsonl callback printed.
type checkRun struct {
	// results are in the order in which the tasks started.
	results []result
	plays   []heading
	recap   map[string]recap
}

// A heading names a play or a task. Path is FILE:LINE on the machine that ran it.
type heading struct{ ID, Name, Path string }

type recap struct{ Changed, Failures, Unreachable, Ignored, Rescued int }

// A result is the outcome of one task on one host.
type result struct {
	play, task heading
	host       string
	handler    bool
	fields
}

type taskRecord struct {
	Task  heading
	Hosts map[string]fields
}

// A record is the whole output of the json callback, or one event of jsonl.
type record struct {
	taskRecord
	Event string `json:"_event"`
	Play  heading
	Plays []struct {
		Play  heading
		Tasks []taskRecord
	}
	Stats map[string]recap
}

var (
	objectStart = lazy.Regexp(`(?m)^(?:\x{FEFF}|\x1b\[[0-9;]*m|[ \t])*(\{)\s*"`)
	// recordKey tells a damaged record from a verbose line. Any key may come first, since tools such as jq reorder them.
	recordKey = lazy.Regexp(`"(_event|_timestamp|plays|play|task|tasks|hosts|stats|custom_stats|global_custom_stats)"\s*:`)
)

// read reads a run, and skips the warnings and other lines around its records.
func read(data []byte) (*checkRun, error) {
	run := &checkRun{recap: map[string]recap{}}
	var play heading
	handlers := map[string]bool{}
	complete := false
	for offset := 0; ; {
		match := objectStart().FindSubmatchIndex(data[offset:])
		if match == nil {
			break
		}
		offset += match[2]
		var r record
		decoder := json.NewDecoder(bytes.NewReader(data[offset:]))
		err := decoder.Decode(&r)
		end := offset + int(decoder.InputOffset())
		if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
			end = offset + int(syntax.Offset)
		} else if end == offset {
			end = len(data)
		}
		if err != nil && recordKey().Match(data[offset:end]) {
			// The decoder's own message quotes the input, which may be a secret.
			return nil, fmt.Errorf("line %d of the JSON starts a record that is cut off or damaged; make a check run with: %s", 1+bytes.Count(data[:offset], []byte("\n")), drift.MakeCheckRun)
		}
		if err != nil {
			offset++
			continue
		}
		if offset = end; r.Event == "" && r.Plays == nil {
			continue
		}
		switch r.Event {
		case "v2_playbook_on_play_start":
			play = r.Play
			run.plays = append(run.plays, play)
		case "v2_playbook_on_handler_task_start":
			handlers[r.Task.ID] = true
		}
		run.add(play, r.taskRecord, handlers[r.Task.ID])
		for _, p := range r.Plays {
			run.plays = append(run.plays, p.Play)
			for _, task := range p.Tasks {
				run.add(p.Play, task, false)
			}
		}
		// Each playbook of a command line ends in a recap, and so does each run of a joined log.
		for host, now := range r.Stats {
			was := run.recap[host]
			run.recap[host] = recap{
				max(was.Changed, now.Changed), max(was.Failures, now.Failures), max(was.Unreachable, now.Unreachable),
				max(was.Ignored, now.Ignored), max(was.Rescued, now.Rescued),
			}
		}
		complete = r.Stats != nil
	}
	switch {
	case !complete:
		return nil, errors.New("the check run has no recap at its end, so it was cut off or stopped early; make one with: " + drift.MakeCheckRun)
	case len(run.recap) == 0:
		return nil, errors.New("the check run ran no task on any host, so it compared nothing; check its inventory, --limit and --tags")
	}
	return run, nil
}

func (r *checkRun) add(play heading, task taskRecord, handler bool) {
	for _, host := range slices.Sorted(maps.Keys(task.Hosts)) {
		r.results = append(r.results, result{play, task.Task, host, handler, task.Hosts[host]})
	}
}
