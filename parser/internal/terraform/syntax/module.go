package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// A Module is the declarations of one folder. It does not change once it is read.
type Module struct {
	Dir string
	// Declared holds the blocks by address: "var.x", "output.x", "module.x", "provider.aws.alias", "data.t.x", "t.x".
	Declared map[string]*Block
	// Applied holds the resources and module calls, in the order of the source.
	Applied []*Block
	Locals  map[string]*Attribute
	// Required holds the entries of required_providers by their names.
	Required map[string]Requirement
	// StateBlocks holds the moved, removed and import blocks. Backend is the backend or cloud block, or nil.
	StateBlocks []*Block
	Backend     *Block
	BackendIn   graph.Span
	Files       []*graph.File
	// Reread parses the same text once more, when first called. It keeps only the files, which are far smaller.
	Reread func() *Module
	// BrokenOverride tells that any declaration may really be different.
	BrokenOverride bool
}

// labelCounts lists the blocks that are read.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "variable": 1, "output": 1, "provider": 1,
	"locals": 0, "terraform": 0, "moved": 0, "removed": 0, "import": 0,
}

// IsConfig reports whether Terraform or OpenTofu would read a file of this name as part of a module.
func IsConfig(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return (extension == ".tf" || extension == ".tofu") && !strings.HasPrefix(path.Base(name), ".")
}

func stem(name string) string {
	name = strings.TrimSuffix(name, ".json")
	return strings.TrimSuffix(name, path.Ext(name))
}

// ConfigFiles returns the paths of a module's files. As in OpenTofu, x.tofu hides x.tf.
func ConfigFiles(tree *source.Tree, dir string) []string {
	var files []string
	names := tree.List(dir)
	for _, name := range names {
		if !IsConfig(name) || !tree.IsFile(path.Join(dir, name)) {
			continue
		}
		twin := stem(name) + ".tofu"
		if strings.HasSuffix(name, ".json") {
			twin += ".json"
		}
		if _, hasTwin := slices.BinarySearch(names, twin); !hasTwin || twin == name {
			files = append(files, path.Join(dir, name))
		}
	}
	return files
}

// ReadModule parses a folder. A file with invalid syntax is reported and left out.
func ReadModule(tree *source.Tree, recent *Recent, dir string) *Module {
	return readFiles(tree, recent, dir, ConfigFiles(tree, dir))
}

func isOverrideFile(name string) bool {
	base := stem(path.Base(name))
	return base == "override" || strings.HasSuffix(base, "_override")
}

func readFiles(tree *source.Tree, recent *Recent, dir string, names []string) *Module {
	snapshot := Snapshot{}
	for _, name := range names {
		file, _ := tree.Read(name) // parse reports the error
		snapshot[name] = cmp.Or(file, &graph.File{Path: name})
	}
	m := readModule(tree, recent, dir, names)
	m.Reread = sync.OnceValue(func() *Module { return readModule(snapshot, nil, dir, names) })
	return m
}

func readModule(tree Files, recent *Recent, dir string, names []string) *Module {
	m := &Module{Dir: dir, Declared: map[string]*Block{}, Locals: map[string]*Attribute{}, Required: map[string]Requirement{}}
	var overrides []string
	for _, name := range names {
		if isOverrideFile(name) {
			overrides = append(overrides, name)
		} else {
			m.addFile(tree, recent, name, false)
		}
	}
	for _, name := range overrides {
		m.addFile(tree, recent, name, true)
	}
	for _, block := range m.Applied {
		block.Lifecycle = lifecycleOf(tree, block)
	}
	for _, block := range m.Declared {
		if initial := block.Attribute("default"); block.Type == "variable" && initial != nil && block.IsSensitive() {
			tree.Hide(initial.ValueAt())
		}
	}
	return m
}

// IsSensitive reports whether a variable or an output is declared to hold a secret.
func (b *Block) IsSensitive() bool {
	return b.Attribute("sensitive").IsTrue() || b.Attribute("ephemeral").IsTrue()
}

func (m *Module) addFile(tree Files, recent *Recent, name string, isOverride bool) {
	file, body := parse(tree, recent, name, configFromJSON)
	if m.Files = append(m.Files, file); body == nil {
		m.BrokenOverride = m.BrokenOverride || isOverride
		return
	}
	m.addBody(tree, file, body, isOverride)
}

func (m *Module) addBody(tree Files, file *graph.File, body *hclsyntax.Body, isOverride bool) {
	for _, stray := range body.Attributes {
		tree.Report(Span(file, stray.NameRange), "an argument is not allowed outside a block")
	}
	for _, parsed := range body.Blocks {
		switch labels, isRead := labelCounts[parsed.Type]; {
		case !isRead:
		case len(parsed.Labels) != labels:
			tree.Report(Span(file, parsed.DefRange()), fmt.Sprintf("wrong number of labels: a %s block takes %d", parsed.Type, labels))
		case parsed.Type == "locals":
			m.addLocals(tree, attributesOf(file, parsed.Body), isOverride)
		case parsed.Type == "terraform":
			settings := newBlock(file, parsed)
			m.addRequirements(settings)
			if backend := cmp.Or(settings.Block("backend"), settings.Block("cloud")); backend != nil {
				m.Backend, m.BackendIn = backend, settings.At
			}
		case labels == 0:
			m.StateBlocks = append(m.StateBlocks, newBlock(file, parsed))
		default:
			m.declare(tree, newBlock(file, parsed), isOverride)
		}
	}
}

func (m *Module) addLocals(tree Files, locals []*Attribute, isOverride bool) {
	for _, local := range locals {
		if old := m.Locals[local.Name]; old != nil && !isOverride {
			tree.Report(Span(local.File, local.NameRange), "local."+local.Name+" is already declared in "+path.Base(old.File.Path))
			continue
		}
		m.Locals[local.Name] = local
	}
}

func (m *Module) declare(tree Files, block *Block, isOverride bool) {
	address := block.Address()
	switch old := m.Declared[address]; {
	case old != nil && isOverride:
		old.override(block)
	case old != nil:
		tree.Report(block.At, address+" is already declared in "+path.Base(old.At.File.Path))
	case isOverride && block.Type != "provider": // its base is in a broken file, or Terraform refuses it
	default:
		m.Declared[address] = block
		if block.Type == "resource" || block.Type == "module" {
			m.Applied = append(m.Applied, block)
		}
	}
}

// Address returns a declaration's key in Module.Declared.
func (b *Block) Address() string {
	part := b.Part()
	return part.Type + "." + part.Name
}

// Part returns the block as a part of an address, without a key.
func (b *Block) Part() graph.AddressPart {
	part := graph.AddressPart{Type: b.Type}
	if len(b.Labels) > 0 {
		part.Name = b.Labels[len(b.Labels)-1]
	}
	switch b.Type {
	case "resource":
		part.Type = b.Labels[0]
	case "data", "ephemeral":
		part.Type += "." + b.Labels[0]
	case "variable":
		part.Type = "var"
	case "provider":
		part.Name = strings.TrimSuffix(part.Name+"."+b.Attribute("alias").Constant(), ".")
	}
	return part
}

// Source returns where a module call points, and whether that is a path relative to the caller.
func (b *Block) Source() (address string, isLocal bool) {
	if attribute := b.Attribute("source"); attribute != nil {
		address, _ = literalText(attribute.Expr)
	}
	return SourceOf(address)
}

// SourceOf is Block.Source for the text of an address.
func SourceOf(address string) (_ string, isLocal bool) {
	slashed := strings.ReplaceAll(address, `\`, "/")
	if first, _, _ := strings.Cut(slashed, "/"); first == "." || first == ".." {
		return slashed, true
	}
	return address, false
}

// backendBlocks are the nested settings of the backends remote, s3 and kubernetes.
var backendBlocks = []string{"workspaces", "assume_role", "assume_role_with_web_identity", "endpoints", "exec"}

// ReadValues parses a file of variable values. It reports a fault and returns false if the file is broken.
//
// A file that merely lies near a module may be meant for -backend-config, which allows blocks. Such a file has no values.
func ReadValues(tree Files, name string, near *Module) ([]*Attribute, bool) {
	file, body := parse(tree, nil, name, valuesFromJSON)
	switch {
	case body == nil:
		return nil, false
	case len(body.Blocks) == 0:
		return attributesOf(file, body), true
	case near != nil && !near.isSetBy(body):
		return nil, true
	}
	tree.Report(Span(file, body.Blocks[0].TypeRange), "a variable file may hold only assignments, and this is a block")
	return nil, false
}

// isSetBy reports whether a file with blocks is meant to set variables. A backend's region is often a variable too.
func (m *Module) isSetBy(body *hclsyntax.Body) bool {
	isVariable := func(name string) bool { return m.Declared["var."+name] != nil }
	if slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool { return isVariable(block.Type) }) {
		return true
	}
	return !slices.Contains(backendBlocks, body.Blocks[0].Type) && slices.ContainsFunc(slices.Collect(maps.Keys(body.Attributes)), isVariable)
}
