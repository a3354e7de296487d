package parser

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
)

// ResourceType returns what is known of a Terraform resource type, for an object that has no owner in the graph.
func ResourceType(name string) *graph.ResourceType { return providers.TypeOf(name) }

// LiveObject describes a real object, whose attributes are these values, as if a block demanded all of them.
func LiveObject(resourceType string, values graph.Value) *graph.Owner {
	return providers.Live(resourceType, values)
}

// An InlineSet is a part of an object that its own block may hold, or else other resources.
type InlineSet = providers.InlineSet

// A Member is one thing in the inline set of a real object.
type Member = providers.Member

// InlineSets returns those of a resource type in which only a person or another tool puts members.
func InlineSets(resourceType string) []InlineSet { return providers.InlineSets(resourceType) }

// IsNestedBlock reports whether a name in a resource's body is known to be that of a block.
func IsNestedBlock(resourceType, name string) bool { return providers.IsBlock(resourceType, name) }

// ResultHas reports whether the module that gave a real run's result has a trait that bears on what its change is worth.
func ResultHas(shortName string, trait graph.Trait) bool { return modules.ResultHas(shortName, trait) }
