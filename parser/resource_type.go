package parser

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/terraform/providers"
)

// ResourceType returns what is known of a Terraform resource type, for an object that has no owner in the graph.
func ResourceType(name string) *graph.ResourceType { return providers.TypeOf(name) }
