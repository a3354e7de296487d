// Package providers knows what each resource type claims. Supporting another type takes one record.
package providers

import (
	"cmp"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// An Instance is one evaluated resource, as a record sees it.
type Instance struct {
	*graph.Owner
	// Attribute returns what a reference to one of the instance's attributes gives elsewhere, so a record can name an
	// object by the same symbol as the resources that point at it.
	Attribute func(name string) graph.Value
	// Reference is Attribute for a path into a nested block, such as metadata, 0, name.
	Reference func(path ...string) graph.Value
	// Provider returns an argument of the provider configuration in use, such as the region. It may be unset.
	Provider func(argument string) graph.Value
	// ProviderArguments lists the arguments that are written in that configuration.
	ProviderArguments func() []string
	// Versions returns the provider's release in the lock file, or else the constraints on it.
	Versions func() []string
	// Document returns an argument with a file's text in place of its symbol, and what jsonencode was given in place of
	// its result.
	Document func(argument string) graph.Value
	// EncodesString returns when jsonencode makes an argument from an object that has a string under a key.
	EncodesString func(argument, key string) *graph.Condition
	// Referent returns the resource or data source, and its attribute, that text of one symbol stands for.
	Referent func(symbol string) (Instance, string, bool)
	// IsData marks a data source. Only Referent gives one.
	IsData bool
}

// Claims returns what an instance claims: nothing, if its type has no record or naming, or it is never applied.
func Claims(in Instance) []*graph.Claim {
	if in.When == graph.Never {
		return nil
	}
	r, named := recordOf(in.Type), namings()[in.Type]
	claims := slices.Concat(googleIAMClaims(in), r.setClaims(in), r.onePerParentClaims(in), r.settingClaims(in), named.claims(in))
	if r.claims != nil {
		claims = append(claims, r.claims(in)...)
	}
	if len(claims) == 0 {
		return nil
	}
	// The IAM types alone make claims without a record or a naming.
	selection := cmp.Or(cmp.Or(named.record, r).provider, &google).unknownArguments(in)
	for _, claim := range claims {
		claim.Owner, claim.When, claim.Selection = in.Owner, graph.And(in.When, claim.When), selection
	}
	return slices.DeleteFunc(claims, func(claim *graph.Claim) bool { return claim.When == graph.Never })
}

// Sizes returns the counts that an instance fixes, without ignoring them, and those that it scales.
func Sizes(in Instance) []graph.Size {
	r := recordOf(in.Type)
	if in.When == graph.Never {
		return nil
	}
	sizes := movedBy(in)
	if r.sizes != nil && (r.sizesIn == releases{} || r.sizesIn.include(in)) {
		sizes = append(r.sizes(in), sizes...)
	}
	return slices.DeleteFunc(sizes, func(size graph.Size) bool { return size.When == graph.Never })
}

// Store returns what guards a resource's data, or nil if its type holds none. A guard of unknown value counts as on.
func Store(in Instance) *graph.Store {
	r := recordOf(in.Type)
	if !r.holdsData {
		return nil
	}
	// Google's types can also refuse a deletion, or leave the object behind.
	policy := in.Args["deletion_policy"].Value
	return &graph.Store{Guard: r.guard, Within: lockScopes(in, 0), Unguarded: in.Args[r.guard].Value.When(func(guard graph.Value) *graph.Condition {
		isOff := guard.Is("false") || guard.Is("UNPROTECTED") || guard.Is("INACTIVE") || !guard.IsSet() && !r.guardedByDefault
		return graph.If(isOff && !policy.Is("PREVENT") && !policy.Is("ABANDON"))
	})}
}

// TypeOf returns what rules and commands need to know of any resource type.
func TypeOf(resourceType string) *graph.ResourceType { return &recordOf(resourceType).facts }

// IsSecret reports whether an argument of a resource type must never be printed.
func IsSecret(resourceType, argument string) bool {
	return hasWord(recordOf(resourceType).secrets, argument)
}

// EndsInName reports whether an attribute is an ARN whose last part is the resource's name.
func EndsInName(resourceType, attribute string) bool {
	return (attribute == "id" || attribute == "arn") && recordOf(resourceType).idEndsInName
}
