package parser

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
)

// ResourceType returns what is known of a Terraform resource type, for an object that has no owner in the graph.
func ResourceType(name string) *graph.ResourceType { return providers.TypeOf(name) }

// ResultHas reports whether the module that gave a real run's result has a trait that bears on what its change is worth.
func ResultHas(shortName string, trait graph.Trait) bool { return modules.ResultHas(shortName, trait) }
