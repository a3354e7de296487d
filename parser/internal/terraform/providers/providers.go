// Package providers knows what each resource type claims. Supporting another type is a row in the table.
package providers

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// An Instance is one evaluated resource, as a row sees it.
type Instance struct {
	*graph.Owner
	// Attribute returns what a reference to one of the instance's attributes gives elsewhere, so a row can name an
	// object by the same symbol as the resources that point at it.
	Attribute func(name string) graph.Value
	// Reference is Attribute for a path into a nested block, such as metadata, 0, name.
	Reference func(path ...string) graph.Value
	// Provider returns an argument of the provider configuration in use, such as the region. It may be unset.
	Provider func(argument string) graph.Value
	// Referent returns the resource or data source, and its attribute, that text of one symbol stands for.
	Referent func(symbol string) (Instance, string, bool)
	// IsData marks a data source. Only Referent gives one.
	IsData bool
}

// A row is one thing that is known of a resource type. A type may have several.
type row struct {
	resourceType string
	source       string
	claims       func(Instance) []*graph.Claim
	// secrets are the arguments that no output may quote.
	secrets []string
}

var table = byType(
	localRows,
	awsRows, azureRows, googleRows, gitHubRows, kubernetesRows,
	sharedRows,
)

func byType(lists ...[]row) map[string][]row {
	rows := map[string][]row{}
	for _, r := range slices.Concat(lists...) {
		rows[r.resourceType] = append(rows[r.resourceType], r)
	}
	return rows
}

// Claims returns what an instance claims: nothing, if its type is not in the table or it is never applied.
func Claims(in Instance) []*graph.Claim {
	in.ResourceType = TypeOf(in.Type)
	if in.When == graph.Never {
		return nil
	}
	claims := googleIAMClaims(in)
	for _, r := range table[in.Type] {
		claims = append(claims, r.claims(in)...)
	}
	for _, claim := range claims {
		claim.Owner, claim.When = in.Owner, graph.And(in.When, claim.When)
	}
	return slices.DeleteFunc(claims, func(claim *graph.Claim) bool { return claim.When == graph.Never })
}

// IsSecret reports whether an argument of a resource type must never be printed.
func IsSecret(resourceType, argument string) bool {
	return slices.ContainsFunc(table[resourceType], func(r row) bool { return slices.Contains(r.secrets, argument) })
}
