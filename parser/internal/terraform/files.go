package terraform

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A file may hold a key, so its text travels as a symbol that no message can spell out. Only these functions open it.
var decoders = []string{"yamldecode", "jsondecode", "csvdecode"}

// fileFunctions take a path first. Their result is a symbol of the file, however its path is spelled.
var fileFunctions = []string{"file", "filebase64", "fileexists", "fileset", "templatefile", "filemd5", "filesha256", "filebase64sha256"}

// applyToFile calls one of the fileFunctions. A file that is not in the project may be made later, so it is unknown.
func (r *run) applyToFile(function string, args []value) value {
	tree := r.loader.tree
	written := args
	args = slices.Concat([]value{abspath(r, args)}, args[1:])
	symbol := resultOf(function, args)
	full, _ := knownText(args[0])
	name, isInside := strings.CutPrefix(full, graph.ProjectDir+"/")
	if isInside && !r.dependencies[tree.Real(name)] {
		r.dependencies[tree.Real(name)] = true
		tree.Touch(name)
	}
	if r.naming != nil {
		symbol = r.replayedFile(function, name, written)
	}
	switch {
	case !isInside || !fs.ValidPath(name):
	case function == "fileset" && len(args) == 2 && tree.IsDir(name):
		if pattern, ok := knownText(args[1]); ok && doublestar.ValidatePattern(pattern) && !strings.Contains(pattern, "..") {
			return r.fileSet(name, path.Clean(pattern))
		}
	case !tree.IsFile(name):
	case function == "fileexists":
		return true
	case function == "file":
		return r.fileSymbol(symbol, func() value {
			file, err := r.loader.tree.Read(name) // a first replay has another tree by now
			if err != nil {
				return failure{}
			}
			return strings.ReplaceAll(file.Text, "\r\n", "\n")
		})
	case function == "templatefile" && len(args) == 2:
		return r.templateFile(symbol, name, args[1])
	}
	return r.mayFail(symbol)
}

func (r *run) fileSymbol(symbol unknown, text func() value) value {
	r.contents[symbol] = text
	return symbol
}

// fileContent returns the text behind a file's symbol, and any other value as it is.
func (r *run) fileContent(v value) value {
	return r.each(v, func(v value) value {
		text, _ := textOf(v)
		if content := r.contents[unknown(text)]; content != nil {
			if known := content(); !is[failure](known) {
				return known
			}
		}
		return v
	})
}

// document also looks behind the symbols of jsonencode and yamlencode, in each item if the value is a list.
func (r *run) document(v value) value {
	return r.each(r.fileContent(v), func(v value) value {
		if items, isList := v.(list); isList {
			documents := make(list, len(items))
			for i, item := range items {
				documents[i] = r.document(item)
			}
			return documents
		}
		text, _ := textOf(v)
		return orElse(r.encoded[unknown(text)], func() value { return v })
	})
}

func (r *run) templateFile(symbol unknown, name string, variables value) value {
	fields, ok := fieldsOf(variables)
	if !ok {
		return r.mayFail(symbol)
	}
	render := func() value {
		file, template := r.loader.template(name)
		if template == nil || r.rendering {
			return failure{}
		}
		r.rendering = true
		defer func() { r.rendering = false }()
		e := env{scope: r.newScope(&syntax.Module{Dir: r.out.Entry}, graph.Always, nil), file: file}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			e = e.with(key, fields[key])
		}
		return r.fill(&slot{name: "templatefile(...)"}, func() value { return e.eval(template) }).value
	}
	if r.naming != nil {
		if text := render(); !is[failure](text) {
			symbol = derivePart("templatefile(...)", text)
		}
	}
	// A volatile variable counts only if the template uses it.
	if graph.VariabilityOf(string(symbol)) == graph.Volatile && varies(render(), nil) == graph.Never {
		symbol = derivePart("templatefile(...)", symbol)
	}
	return r.fileSymbol(symbol, render)
}

// template returns no expression for a file that cannot be read or parsed.
func (l *Loader) template(name string) (*graph.File, hclsyntax.Expression) {
	file, err := l.tree.Read(name)
	if err != nil {
		return nil, nil
	}
	return file, l.templates.Get(file, func() hclsyntax.Expression { return syntax.ParseTemplate(l.tree, file) })
}

func (r *run) fileSet(dir, pattern string) value {
	const maxFolderDepth = 32
	tree, depth := r.loader.tree, strings.Count(pattern, "/")
	if strings.Contains(pattern, "**") {
		depth = maxFolderDepth
	}
	var found list
	var visit func(relative string, depth int)
	visit = func(relative string, depth int) {
		for _, entry := range tree.List(path.Join(dir, relative)) {
			name := path.Join(relative, entry)
			switch r.steps += 40; {
			case r.steps > maxSteps:
				return
			case tree.IsFile(path.Join(dir, name)) && doublestar.MatchUnvalidated(pattern, name):
				found = append(found, name)
			case depth > 0 && tree.IsDir(path.Join(dir, name)):
				visit(name, depth-1)
			}
		}
	}
	if visit(".", depth); r.steps > maxSteps {
		return r.overBudget(stepLimit)
	}
	return r.bounded(setOf(found))
}

func pathExpand(_ *run, args []value) value {
	if name, ok := knownText(args[0]); ok && !strings.HasPrefix(name, "~") {
		return name
	}
	return undecided{}
}
