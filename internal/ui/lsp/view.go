package lsp

import (
	"path/filepath"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

// A view puts a project's findings and owners in the terms of the editor, whose text may be ahead of theirs.
type view struct {
	*project
	folders           []folder
	documents         map[string]*document // by the workspace's name
	edits             differ
	hasVersionedEdits bool
}

func (w *worker) viewOf(p *project, s snapshot) *view {
	v := &view{p, s.folders, map[string]*document{}, differ{}, w.hasVersionedEdits}
	for _, d := range s.documents {
		v.documents[v.nameOf(d)] = d
	}
	return v
}

func (v *view) nameOf(d *document) string {
	name, _ := workspace.Relative(v.workspace.Dir, d.file.Path)
	return name
}

// identify spells a file as the client does: as it was opened, or else under its workspace folder.
func (v *view) identify(name string) versionedDocument {
	if d := v.documents[name]; d != nil {
		return versionedDocument{d.uri, &d.version}
	}
	file := v.abs(name)
	for _, f := range v.folders {
		if rest, inside := workspace.Relative(f.real, file); inside {
			file = filepath.Join(f.spelled, rest)
			break
		}
	}
	return versionedDocument{URI: uriOf(file, onWindows)}
}

// current returns a span in the text that the editor shows.
func (v *view) current(span graph.Span) graph.Span {
	if d := v.documents[span.File.Path]; d != nil {
		return v.edits.carry(span, d.file)
	}
	return span
}

// loadedOffset returns a position in the text that the graph was loaded from.
func (v *view) loadedOffset(d *document, at position) int {
	offset := offsetAt(d.file.Text, at)
	loaded := &graph.File{Text: strings.TrimPrefix(string(v.files.buffers()[v.nameOf(d)].Data), "\ufeff")}
	return v.edits.carry(graph.Span{File: d.file, Start: offset, End: offset}, loaded).Start
}

func (v *view) locate(span graph.Span) location {
	return location{v.identify(span.File.Path).URI, rangeOf(v.current(span))}
}

// isOpenable is false for no position, for extra variables and for the copy of an input from outside.
func isOpenable(span graph.Span) bool {
	return span.File != nil && span.File.Path != "--extra-vars" && !strings.HasPrefix(span.File.Path, workspace.Outside+"/")
}
