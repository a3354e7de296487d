package eval

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/parser/internal/jinja"
)

func (e *Evaluator) hostvars() jinja.Value {
	return e.proxy(graph.Observed, "hostvars of all", func(all *jinja.Unknown) {
		own, others := e.variables("hostvars"), map[string]*jinja.Unknown{}
		all.Symbol = own.Symbol
		all.Field = func(key jinja.Value) (jinja.Value, bool) {
			if e.isOwnName(key) {
				return own, true
			}
			host, _ := key.(string)
			if !e.isListed(host) {
				return nil, false
			}
			if others[host] == nil {
				others[host] = e.variablesOf(host, jinja.Attr(&jinja.Unknown{Symbol: all.Symbol}, host))
			}
			return others[host], true
		}
		all.Contains = func(key jinja.Value) (*graph.Condition, bool) {
			host, _ := key.(string)
			return graph.Always, e.isListed(host)
		}
	})
}

func (e *Evaluator) isListed(host string) bool {
	return host != "" && graph.Known(host) && e.ask("lists "+host, func() jinja.Value { return e.host.Inventory.Has(host) }) == true
}

// variablesOf returns hostvars[host]. What it cannot answer is a part of the unknown whole.
func (e *Evaluator) variablesOf(host string, whole jinja.Value) *jinja.Unknown {
	all := &jinja.Unknown{Symbol: jinja.Text(whole)}
	all.Field = func(key jinja.Value) (jinja.Value, bool) {
		name, isText := key.(string)
		if !isText || !graph.Known(name) || e.View.scope == nil {
			return nil, false
		}
		return e.ask(name+" of host "+host, func() jinja.Value {
			if value, ok := e.inventoryValue(host, name); ok {
				return value
			}
			return jinja.Attr(whole, name)
		}), true
	}
	all.Contains = func(key jinja.Value) (*graph.Condition, bool) {
		value, ok := all.Field(key)
		_, isUnknown := value.(*jinja.Unknown)
		return isDefined(value), ok && !isUnknown
	}
	return all
}

// inventoryValue evaluates a variable as another listed host has it outside any play: from the inventory and the command
// line. It fails where that host's facts or tasks may bear on it, and for a secret, whose origin would be lost on the way.
func (e *Evaluator) inventoryValue(host, name string) (jinja.Value, bool) {
	class, play := e.host.Inventory.HostClass(host), e.View.scope.Play
	if class == nil || play.Settings.HasVarsPlugin || play.Settings.DoubtsInventory {
		return nil, false
	}
	current, other := e.host, NewHost(e.host.Run, e.host.Inventory, class)
	other.Sealed, other.steps, other.Touched = other.Sealed || play.Extra.Sealed, current.steps, current.Touched
	e.host = other
	view := View{scope: NewScope(&PlayScope{Dir: play.Dir, Inventory: class.Vars, Settings: play.Settings, Tags: play.Tags, Extra: play.Extra})}
	r := e.in(view, func() *Result { return e.ReadAll(name) })
	e.host, current.steps, current.MetLimit = current, other.steps, current.MetLimit || other.MetLimit
	isSure := true
	r.eachRead(map[*Result]bool{}, func(used read) {
		isSure = isSure && (used.answer != nil || !secret.IsKey(used.name) && !secret.IsPassword(used.name) && !e.mayBeAssigned(used.name))
	})
	if _, isUndefined := r.Value.(jinja.Undefined); isUndefined {
		return jinja.Undefined{Name: "hostvars." + host + "." + name}, isSure && r.reads[0].binding.def == nil && !play.Settings.CachesFacts
	}
	isChoice := slices.ContainsFunc(jinja.CasesOf(r.Value), func(c jinja.Case) bool { return c.When != graph.Always })
	return r.Value, isSure && !isChoice && graph.Known(jinja.Text(r.Value))
}
