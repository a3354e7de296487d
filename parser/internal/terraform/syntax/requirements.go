package syntax

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
)

// LockFile is the file in which init notes the releases of a root module's providers.
const LockFile = ".terraform.lock.hcl"

// A Requirement is an entry of required_providers.
type Requirement struct {
	// Type is the last part of the provider's address, and Version the constraint, if any.
	Type, Version string
	At            graph.Span
}

func (m *Module) addRequirements(settings *Block) {
	required := settings.Block("required_providers")
	if required == nil {
		return
	}
	for _, entry := range required.Attributes {
		fields := map[string]string{"source": entry.Name, "version": entry.Constant()} // a bare constraint is the old form
		if object, ok := entry.Expr.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				fields[Constant(item.KeyExpr)] = Constant(item.ValueExpr)
			}
		}
		m.Required[entry.Name] = Requirement{Type: strings.ToLower(path.Base(fields["source"])), Version: fields["version"], At: entry.At()}
	}
}

// ReadLocks returns the releases in a root module's lock file, by the type of provider. A broken file is reported.
func ReadLocks(tree *source.Tree, dir string) map[string]string {
	name, locked := path.Join(dir, LockFile), map[string]string{}
	if !tree.IsFile(name) {
		return nil
	}
	file, body := parse(tree, nil, name, nil)
	if body == nil {
		return nil
	}
	for _, parsed := range body.Blocks {
		if parsed.Type == "provider" && len(parsed.Labels) == 1 {
			locked[path.Base(parsed.Labels[0])] = newBlock(file, parsed).Attribute("version").Constant()
		}
	}
	return locked
}
