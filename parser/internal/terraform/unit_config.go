package terraform

import (
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A config is a Terragrunt file, as one unit sees it.
type config struct {
	*scope
	name string
	body *syntax.Block
	// child is the file that includes this one, or else this one. Its folder is where relative paths start.
	child    *config
	includes []*config
	// label and strategy come from the block that includes the file.
	label, strategy string
	// isBroken tells that the file or one that it includes cannot be read.
	isBroken bool
	// nesting counts the calls of read_terragrunt_config that led here.
	nesting int
	given   map[string]*slot
	maps    map[hclsyntax.Expression]*slot
}

func (r *run) readUnit() *config { return r.readConfig(path.Join(r.out.Entry, unitFile), nil, 0) }

func (r *run) readConfig(name string, child *config, nesting int) *config {
	tree := r.loader.tree
	r.dependencies[tree.Real(name)] = true
	c := &config{name: name, child: child, nesting: nesting, given: map[string]*slot{}, maps: map[hclsyntax.Expression]*slot{}}
	if c.body = r.loader.configs.Get(name, func() *syntax.Block { return syntax.ReadBody(tree, name) }); c.body == nil {
		c.body, c.isBroken = &syntax.Block{}, true
	}
	module := &syntax.Module{Dir: path.Dir(name), Locals: map[string]*syntax.Attribute{}}
	c.scope = r.newScope(module, graph.Always, nil)
	c.config = c
	for _, block := range c.body.Blocks {
		if block.Type == "locals" {
			for _, local := range block.Attributes {
				module.Locals[local.Name] = local
			}
		}
	}
	if child != nil {
		return c
	}
	c.child = c
	for _, block := range c.body.Blocks {
		if block.Type == "include" {
			c.include(block)
		}
	}
	return c
}

func (c *config) include(block *syntax.Block) {
	name, isInside := c.resolve(c.value(block.Attribute("path")))
	switch {
	case block.Attribute("path") == nil:
		c.loader.tree.Report(block.At, "an include block needs a path")
	case !isInside:
	case !c.loader.tree.IsFile(name):
		c.loader.tree.Report(block.At, "the included file does not exist")
	default:
		included := c.readConfig(name, c, c.nesting)
		included.label = strings.Join(block.Labels, ".")
		included.strategy, _ = knownText(c.value(block.Attribute("merge_strategy")))
		c.includes, c.isBroken = append(c.includes, included), c.isBroken || included.isBroken
		return
	}
	c.isBroken = true
}

func (c *config) env() env { return env{scope: c.scope, file: c.body.At.File} }

// value evaluates an attribute of the file, and gives null for none.
func (c *config) value(attribute *syntax.Attribute) value {
	if attribute == nil {
		return nil
	}
	return c.fill(&slot{name: attribute.Name}, func() value { return c.env().attribute(attribute) }).value
}

// resolve returns a path as one in the project, if it is known and lies there.
func (c *config) resolve(v value) (string, bool) {
	name, ok := knownText(v)
	if !path.IsAbs(name) {
		name = path.Join(graph.ProjectDir, path.Dir(c.child.name), name)
	}
	name, isInside := strings.CutPrefix(path.Clean(name)+"/", graph.ProjectDir+"/")
	name = path.Clean(name)
	return name, ok && isInside && fs.ValidPath(name)
}

// layers returns the file and those that are merged into it, the strongest first.
func (c *config) layers() []*config {
	layers := []*config{c}
	for _, included := range slices.Backward(c.includes) {
		if included.strategy != "no_merge" {
			layers = append(layers, included)
		}
	}
	return layers
}

func (c *config) blocks(kind string) iter.Seq2[*config, *syntax.Block] {
	return func(yield func(*config, *syntax.Block) bool) {
		for _, layer := range c.layers() {
			for _, block := range layer.body.Blocks {
				if block.Type == kind && !yield(layer, block) {
					return
				}
			}
		}
	}
}

// input returns what the unit gives a variable, or nil if that is certainly nothing.
func (c *config) input(name string) *slot {
	found, isDone := c.given[name]
	if isDone {
		return found
	}
	for _, layer := range c.layers() {
		attribute := layer.body.Attribute("inputs")
		if attribute == nil || found != nil && layer.strategy != "deep" {
			continue
		}
		weaker, stronger := layer.entry(attribute.Expr, name), found
		if stronger == nil {
			found = weaker
		} else if weaker != nil {
			found = c.fill(&slot{name: stronger.name, at: stronger.at}, func() value { return deepMerge(c.read(weaker), c.read(stronger)) })
		}
	}
	if found != nil && found.value == nil {
		found = nil
	}
	c.given[name] = found
	return found
}

// entry evaluates one entry of a map, alone where the syntax allows, so that it has its own place and its own secrecy.
func (c *config) entry(expr hclsyntax.Expression, name string) *slot {
	e := c.env()
	found := &slot{name: "inputs." + name}
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "merge" && !expr.ExpandFinal {
			for _, part := range slices.Backward(expr.Args) {
				if found := c.entry(part, name); found != nil {
					return found
				}
			}
			return nil
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range slices.Backward(expr.Items) {
			if key, isConstant := syntax.Key(item.KeyExpr); !isConstant {
				return c.entryOfWhole(expr, found, name)
			} else if key == name {
				found.at = syntax.Span(e.file, item.ValueExpr.Range())
				return c.fill(found, func() value { return e.eval(item.ValueExpr) })
			}
		}
		return nil
	}
	return c.entryOfWhole(expr, found, name)
}

// whole evaluates a map of inputs, once.
func (c *config) whole(expr hclsyntax.Expression) *slot {
	if c.maps[expr] == nil {
		c.maps[expr] = &slot{name: "inputs", at: syntax.Span(c.body.At.File, expr.Range())}
		c.fill(c.maps[expr], func() value { return c.env().eval(expr) })
	}
	return c.maps[expr]
}

func (c *config) entryOfWhole(expr hclsyntax.Expression, found *slot, name string) *slot {
	whole := c.whole(expr)
	fields, isListed := fieldsOf(whole.value)
	field, isSet := fields[name]
	if !isSet && whole.done && (whole.value == nil || isListed && graph.Known(strings.Join(fields.keys(), ""))) {
		return nil
	}
	return c.fill(found, func() value {
		if c.read(whole); isSet {
			return field
		}
		return c.symbol("var." + name)
	})
}

func deepMerge(weaker, stronger value) value {
	under, isMap := fieldsOf(weaker)
	over, isMapToo := fieldsOf(stronger)
	first, isList := itemsOf(weaker)
	second, isListToo := itemsOf(stronger)
	switch {
	case isMap && isMapToo:
		merged := maps.Clone(under)
		for name, field := range over {
			merged[name] = deepMerge(under[name], field)
		}
		return merged
	case isList && isListToo:
		return list(slices.Concat(first, second))
	case weaker != nil && !isKnown(list{weaker, stronger}) && !is[string](weaker) && !is[string](stronger):
		return derive("merge(...)", weaker, stronger)
	}
	return stronger
}

// passed returns an input as it arrives through TF_VAR_, which is text for a variable without a type.
func (s *scope) passed(input *slot, variable *syntax.Block) value {
	return s.each(s.read(input), func(v value) value {
		if variable.Attribute("type") != nil || is[unknown](v) || is[string](v) {
			return v
		}
		return s.apply("jsonencode", []value{v})
	})
}

// reference resolves the names that only Terragrunt has.
func (c *config) reference(traversal hcl.Traversal) (value, hcl.Traversal) {
	steps := append(syntax.Steps(traversal), "", "")
	switch steps[0] {
	case "local":
		return c.env().declared(steps[:1], traversal[1:], 1)
	case "dependency":
		for layer, block := range c.child.blocks("dependency") {
			if slices.Equal(block.Labels, steps[1:2]) {
				return layer.dependency(block), traversal[2:]
			}
		}
	case "feature":
		for layer, block := range c.child.blocks("feature") {
			if initial := block.Attribute("default"); initial != nil && slices.Equal(block.Labels, steps[1:2]) {
				return object{"value": layer.env().attribute(initial)}, traversal[2:]
			}
		}
	case "include":
		for _, included := range c.includes {
			switch included.label {
			case "":
				return included.exposed(steps[1]), traversal[1:]
			case steps[1]:
				return included.exposed(steps[2]), traversal[2:]
			}
		}
	}
	return c.mayFail(c.opaque(steps[0])), nil
}

// dependency leaves out mock outputs, which stand in only until the other unit is applied.
func (c *config) dependency(block *syntax.Block) value {
	address := "dependency." + strings.Join(block.Labels, ".") + ".outputs"
	outputs := c.symbolAt(graph.Observed, address, c.child.name+" "+address)
	delete(c.addresses, outputs)
	if _, isSeen := c.outputsOf[outputs]; !isSeen {
		c.outputsOf[outputs] = ""
		dir, ok := c.resolve(c.value(block.Attribute("config_path")))
		isRead := c.value(block.Attribute("skip_outputs")) != true && c.value(block.Attribute("enabled")) != false
		if ok && isRead && c.loader.units[dir] != "" {
			c.outputsOf[outputs] = dir
		}
	}
	return object{"outputs": outputs, otherKeys: outputs}
}

// exposed returns the file as others read it. A part that is not empty is the only one needed.
func (c *config) exposed(part string) value {
	whole, locals, dependencies := object{otherKeys: c.opaque("config")}, object{}, object{}
	if c.isBroken {
		return whole
	}
	if part == "" || part == "locals" {
		for _, name := range slices.Sorted(maps.Keys(c.module.Locals)) {
			locals[name] = c.named("local." + name)
		}
		whole["locals"] = locals
	}
	if attribute := c.body.Attribute("inputs"); attribute != nil && len(c.includes) == 0 && (part == "" || part == "inputs") {
		whole["inputs"] = c.read(c.whole(attribute.Expr))
	}
	for layer, block := range c.blocks("dependency") {
		if label := strings.Join(block.Labels, "."); dependencies[label] == nil && (part == "" || part == "dependency") {
			dependencies[label], whole["dependency"] = layer.dependency(block), dependencies
		}
	}
	return whole
}
