package change

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// An Identity is what tells a task or a block again in another state of the project. Its instances share it.
type Identity struct {
	File string
	// Type is a module's short name, which stays when a later release learns its collection, or a resource type.
	Type string
	// Name is a task's name, or a resource's address without module calls and instance keys.
	Name string
	// Text is the source less the name, with single blanks. It is empty where the source is not at hand.
	Text string
}

// IdentityOf returns an owner's identity.
func IdentityOf(owner *graph.Owner) Identity {
	name, text := owner.Name, owner.Body.Text()
	if owner.Run.Tool == graph.Terraform {
		name = graph.Address{owner.Address.Last()}.WithoutKeys().String()
		_, text, _ = strings.Cut(text, "{")
	} else if before, after, isNamed := strings.Cut(text, "name:"); isNamed && owner.Run.Tool == graph.Ansible {
		text = before + strings.TrimPrefix(strings.TrimLeft(after, ` "'`), name)
	}
	return Identity{owner.At.File.Path, owner.Type[strings.LastIndex(owner.Type, ".")+1:], name, strings.Join(strings.Fields(text), " ")}
}

// A Likeness is how surely two identities are one task or block.
type Likeness int

// The likenesses, in rising order.
const (
	Unrelated Likeness = iota
	// Moved has the same text in another file.
	Moved
	// Edited has the same file and name, and Renamed the same file and text.
	Edited
	Renamed
	Untouched
)

// Likeness compares an identity with one from another state, whose name may be rendered.
func (id Identity) Likeness(other Identity) Likeness {
	sameText := id.Text == other.Text && id.Text != ""
	switch {
	case id == other:
		return Untouched
	case sameText && id.File == other.File:
		return Renamed
	case id.File == other.File && id.Name != "" && Renders(id.Name, other.Name):
		return Edited
	case sameText:
		return Moved
	}
	return Unrelated
}

var templated = lazy.Regexp(`(?s)\{[{%].*[%}]\}`)

// Renders reports whether a task's name as it is written may come out as this text.
func Renders(written, text string) bool {
	if strings.Contains(written, "{") {
		if known := templated().Split(written, 2); len(known) == 2 {
			return strings.HasPrefix(text, known[0]) && strings.HasSuffix(text, known[1])
		}
	}
	return strings.TrimSpace(written) == strings.TrimSpace(text)
}

// A Task is all instances of one task or block.
type Task struct {
	Identity
	Owners []*graph.Owner
}

// An Index finds the tasks and blocks of some runs by their identity.
type Index struct {
	byFile, byText map[string][]*Task
}

// NewIndex indexes the owners of the runs that keep accepts.
func NewIndex(runs []*graph.Run, keep func(*graph.Run) bool) *Index {
	x, tasks := &Index{map[string][]*Task{}, map[string][]*Task{}}, map[graph.Span]*Task{}
	for _, run := range runs {
		for i := 0; i < len(run.Owners) && keep(run); i++ {
			owner := run.Owners[i]
			task := tasks[owner.At]
			if task == nil {
				task = &Task{Identity: IdentityOf(owner)}
				tasks[owner.At] = task
				x.byFile[task.File], x.byText[task.Text] = append(x.byFile[task.File], task), append(x.byText[task.Text], task)
			}
			task.Owners = append(task.Owners, owner)
		}
	}
	return x
}

// In returns the tasks of a file.
func (x *Index) In(file string) []*Task { return x.byFile[file] }

// Find returns the first task that is most like an identity, or nil if none is as alike as least.
func (x *Index) Find(id Identity, least Likeness) (best *Task) {
	for _, candidates := range [][]*Task{x.byFile[id.File], x.byText[id.Text]} {
		for _, task := range candidates {
			if likeness := task.Likeness(id); likeness >= least {
				best, least = task, likeness+1
			}
		}
	}
	return best
}

// Fingerprints hands out short names that stay the same from one state to the next. Equal identities are numbered.
type Fingerprints map[string]int

// Next returns the name of the next thing with this identity.
func (seen Fingerprints) Next(identity string) string {
	seen[identity]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, seen[identity]))
	return hex.EncodeToString(sum[:16])
}
