package terraform

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// A scope is one instance of a module.
type scope struct {
	*run
	module *syntax.Module
	// caller is the instance of the module block that made this scope, in parent. Both are nil for the root.
	caller *instance
	parent *scope
	prefix string // of addresses: `module.web["a"].`
	calls  string // the names of the module blocks from the root, each followed by a dot
	when   *graph.Condition
	via    *graph.Step
	// config is set where the scope is a Terragrunt file.
	config *config
	trial  *trial // nil for the repository's own values

	slots      map[string]*slot
	expansions map[*syntax.Block]*expansion
}

func (r *run) newScope(module *syntax.Module, when *graph.Condition, via *graph.Step) *scope {
	s := &scope{run: r, module: module, when: when, via: via, slots: map[string]*slot{}, expansions: map[*syntax.Block]*expansion{}}
	if module.BrokenOverride {
		s.when = graph.And(when, graph.Truthy(string(r.opaque("override"))))
	}
	return s
}

// symbol returns the symbol for something that is fixed for the root module, by its full address.
func (s *scope) symbol(address string) unknown {
	return s.symbolAt(graph.Input, address, address)
}

// named returns the value of an address such as "var.x", "local.x", "module.x" or "aws_vpc.main".
func (s *scope) named(address string) value {
	if known := s.slots[address]; known != nil {
		return s.read(known)
	}
	switch address {
	case "path.root":
		return "."
	case "path.module":
		relative, _ := filepath.Rel(s.out.Entry, s.module.Dir)
		return filepath.ToSlash(relative)
	case "path.cwd":
		return path.Join(graph.ProjectDir, s.out.Entry)
	case "terraform.workspace", "tofu.workspace":
		return string(s.symbol("terraform.workspace"))
	}
	defined := &slot{name: address}
	s.slots[address] = defined
	return s.read(s.fill(defined, func() value { return s.define(defined) }))
}

func (s *scope) define(defined *slot) value {
	kind, name, _ := strings.Cut(defined.name, ".")
	if local := s.module.Locals[name]; kind == "local" && local != nil {
		defined.at = local.ValueAt()
		return env{scope: s}.attribute(local)
	}
	block := s.module.Declared[defined.name]
	if block == nil {
		return failure{} // it may be in a broken file
	}
	var v value
	switch block.Type {
	case "variable":
		v = s.variable(block, defined)
	case "output":
		if result := block.Attribute("value"); result != nil {
			defined.at = result.ValueAt()
			v = env{scope: s}.attribute(result)
		}
	default:
		return s.expand(block).value
	}
	if block.IsSensitive() {
		s.trace.secret = true
		s.loader.tree.Hide(defined.at)
		s.hide(s.trace.reads)
	}
	return v
}

func (s *scope) output(name string) value {
	if s.module.Declared["output."+name] == nil {
		return s.mayFail(s.caller.symbolFor("." + name))
	}
	return s.named("output." + name)
}

func (s *scope) variable(block *syntax.Block, defined *slot) value {
	here := env{scope: s, file: block.At.File}
	given, where := s.inputs.values[block.Labels[0]], here
	if s.caller != nil {
		given, where = s.caller.block.Attribute(block.Labels[0]), s.caller.env
	} else if s.inputs.broken {
		return failure{}
	}
	initial := block.Attribute("default")
	var v value
	switch {
	case given != nil:
		defined.at = given.ValueAt()
		v = where.attribute(given)
		if nullable := block.Attribute("nullable"); initial != nil && nullable != nil && !nullable.IsTrue() {
			v = s.each(v, func(v value) value { return orElse(v, func() value { return here.attribute(initial) }) })
		}
	case s.caller == nil && s.unit != nil && s.unit.input(block.Labels[0]) != nil:
		input := s.unit.input(block.Labels[0])
		defined.at, v = input.at, s.passed(input, block)
	case initial == nil:
		return s.symbol(s.prefix + defined.name)
	default:
		v = here.attribute(initial)
		if s.out.Hypothetical && s.caller == nil && isSwitch(v) {
			s.hasUnknownDefault = true
			return s.symbol(defined.name)
		}
		defined.at, v = initial.ValueAt(), s.inTrial(defined.name, v)
	}
	if constraint := block.Attribute("type"); constraint != nil {
		return s.bounded(here.convert(v, syntax.Unquote(constraint.Expr)))
	}
	return v
}

func orElse(v value, fallback func() value) value {
	if v == nil {
		return fallback()
	}
	return v
}

// isSwitch reports whether a default is one that users override to turn something on or off.
func isSwitch(initial value) bool {
	entries, isListed := entriesOf(initial)
	return initial == nil || initial == "" || is[bool](initial) || isListed && len(entries) == 0
}
