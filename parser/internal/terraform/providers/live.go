package providers

import "github.com/driftvet/driftvet/graph"

// Live describes a real object, whose attributes are these values, as if a block demanded all of them.
func Live(resourceType string, values graph.Value) *graph.Owner {
	in := liveInstance(resourceType, values)
	in.Claims, in.Store = Claims(in), Store(in)
	return in.Owner
}

func liveInstance(resourceType string, values graph.Value) Instance {
	owner := &graph.Owner{
		Run: &graph.Run{Tool: graph.Terraform}, Type: resourceType, ResourceType: TypeOf(resourceType), When: graph.Always, Args: map[string]graph.Arg{},
	}
	fields, _ := values.Fields()
	for name, value := range fields {
		// An argument whose two spans are one is a dynamic block, which demands nothing while it is empty.
		owner.Args[name] = graph.Arg{Value: value, At: graph.Span{End: 1}}
	}
	return written(owner)
}

// written returns an owner as an instance that knows its arguments alone.
func written(owner *graph.Owner) Instance {
	argument := func(name string) graph.Value { return owner.Args[name].Value }
	none := func() []string { return nil }
	return Instance{
		Owner: owner, Attribute: argument, Document: argument, ProviderArguments: none, Versions: none,
		Reference:     func(...string) graph.Value { return graph.Value{} },
		Provider:      func(string) graph.Value { return graph.Value{} },
		EncodesString: func(string, string) *graph.Condition { return graph.Never },
		Referent:      func(string) (Instance, string, bool) { return Instance{}, "", false },
	}
}
