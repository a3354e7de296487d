package terraform

import "github.com/driftvet/driftvet/parser/internal/terraform/providers"

// A referent is the attribute of a resource or a data source that a symbol stands for.
type referent struct {
	*instance
	name string
}

// refer returns the symbol for an attribute, and remembers whose it is.
func (in *instance) refer(name string) unknown {
	r, symbol := in.env.run, in.symbolFor("."+name)
	if in.block.Type == "resource" || in.block.Type == "data" {
		if r.referents == nil {
			r.referents = map[unknown]referent{}
		}
		r.referents[symbol] = referent{in, name}
	}
	return symbol
}

func (r *run) referentOf(symbol string) (providers.Instance, string, bool) {
	found, ok := r.referents[unknown(symbol)]
	if !ok {
		return providers.Instance{}, "", false
	}
	return found.describe(), found.name, true
}
