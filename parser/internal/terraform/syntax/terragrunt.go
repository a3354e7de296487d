package syntax

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/parallel"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// ReadBody returns a file in native syntax as one block. It reports a fault and returns nil if the file is broken.
func ReadBody(tree Files, name string) *Block {
	file, body := parse(tree, nil, name, valuesFromJSON)
	if body == nil {
		return nil
	}
	whole := &Block{At: graph.Span{File: file}, Attributes: attributesOf(file, body)}
	for _, parsed := range body.Blocks {
		whole.Blocks = append(whole.Blocks, newBlock(file, parsed))
	}
	return whole
}

// A Generated is a file that Terragrunt writes. Its text may hold symbols, and At is the expression that gives it.
type Generated struct {
	Text string
	At   graph.Span
}

// UnitFiles returns, by their base names, the files of a module with those of a unit's folder copied over them.
func UnitFiles(tree *source.Tree, module, unit string) map[string]string {
	files := map[string]string{}
	for _, name := range slices.Concat(ConfigFiles(tree, module), ConfigFiles(tree, unit)) {
		files[path.Base(name)] = name
	}
	return files
}

// A Shelf holds the modules and the generated files that many roots share, so that each is parsed once.
type Shelf struct {
	// Recent outlives Clear.
	Recent *Recent

	modules   parallel.Memo[string, *Module]
	generated parallel.Memo[Generated, *hclsyntax.Body]
}

// Clear empties the shelf.
func (s *Shelf) Clear() {
	s.modules.Clear()
	s.generated.Clear()
}

// Read returns the module that some files make.
func (s *Shelf) Read(tree *source.Tree, dir string, names []string) *Module {
	return s.modules.Get(dir+"\x00"+strings.Join(names, "\x00"), func() *Module { return readFiles(tree, s.Recent, dir, names) })
}

// ReadUnit parses the module that a unit runs. Generated files replace those of the same base name, and are
// left out of Reread, since nothing can edit them. It also returns where those come from that could not be parsed.
func (s *Shelf) ReadUnit(tree *source.Tree, dir string, files map[string]string, generated map[string]Generated) (m *Module, unread []graph.Span) {
	var names []string
	for _, base := range slices.Sorted(maps.Keys(files)) {
		if _, isReplaced := generated[base]; !isReplaced {
			names = append(names, files[base])
		}
	}
	own := 0 // where the blocks start that no other unit has
	parse := func(g Generated) *hclsyntax.Body { return s.generated.Get(g, g.parse) }
	if slices.ContainsFunc(slices.Collect(maps.Keys(generated)), isOverrideFile) {
		m, parse = readFiles(tree, s.Recent, dir, names), Generated.parse // an override edits what it finds
	} else {
		m = new(*s.Read(tree, dir, names))
		m.Declared, m.Locals, m.Required = maps.Clone(m.Declared), maps.Clone(m.Locals), maps.Clone(m.Required)
		m.Applied, m.StateBlocks, own = slices.Clip(m.Applied), slices.Clip(m.StateBlocks), len(m.Applied)
	}
	order := slices.Sorted(maps.Keys(generated))
	plain := slices.DeleteFunc(slices.Clone(order), isOverrideFile)
	for _, base := range append(plain, slices.DeleteFunc(order, func(base string) bool { return !isOverrideFile(base) })...) {
		if body := parse(generated[base]); body != nil && !strings.HasSuffix(base, ".json") {
			m.addBody(tree, generated[base].At.File, body, isOverrideFile(base))
		} else {
			unread, m.BrokenOverride = append(unread, generated[base].At), m.BrokenOverride || isOverrideFile(base)
		}
	}
	for _, block := range m.Applied[own:] {
		block.Lifecycle = lifecycleOf(tree, block)
	}
	return m, unread
}

// parse places all of the syntax at g.At. A symbol is parsed as a name, which is valid inside a string and outside.
func (g Generated) parse() *hclsyntax.Body {
	var pairs []string
	text := graph.MapSymbols(g.Text, func(symbol string) string {
		pairs = append(pairs, "driftvet_symbol_"+strconv.Itoa(len(pairs))+"_", symbol)
		return pairs[len(pairs)-2]
	})
	if source.CheckDensity(text, maxWords) != nil {
		return nil
	}
	body, faults := parseNative(&graph.File{Text: text})
	if faults.HasErrors() {
		return nil
	}
	symbols, at := strings.NewReplacer(pairs...), hcl.Range{Start: hcl.Pos{Byte: g.At.Start}, End: hcl.Pos{Byte: g.At.End}}
	var place func(node hclsyntax.Node)
	place = func(node hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			if node.Val.Type() == cty.String {
				node.Val = cty.StringVal(symbols.Replace(node.Val.AsString()))
			}
		case *hclsyntax.ObjectConsKeyExpr:
			place(node.Wrapped)
		case *hclsyntax.Block:
			node.LabelRanges = slices.Repeat([]hcl.Range{at}, len(node.Labels))
		}
		if pointer := reflect.ValueOf(node); pointer.Kind() == reflect.Pointer {
			for _, field := range pointer.Elem().Fields() {
				if field.CanSet() && field.Type() == reflect.TypeFor[hcl.Range]() {
					field.Set(reflect.ValueOf(at))
				}
			}
		}
	}
	if hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics { place(node); return nil }).HasErrors() {
		return nil
	}
	return body
}

// Computed returns an attribute at a place, whose value only the evaluator knows.
func Computed(name string, at graph.Span) *Attribute {
	where := hcl.Range{Start: hcl.Pos{Byte: at.Start}, End: hcl.Pos{Byte: at.End}}
	call := &hclsyntax.FunctionCallExpr{Name: "terragrunt", NameRange: where, CloseParenRange: where}
	return &Attribute{&hclsyntax.Attribute{Name: name, Expr: call, SrcRange: where, NameRange: where}, at.File}
}
