package rules

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
)

// securityAttributes decide who can reach a resource, and how it is encrypted and audited. The choice is ours.
var securityAttributes = []string{
	"ingress", "egress", "security_rule", "network_rules", "vpc_security_group_ids", "source_ranges",
	"publicly_accessible", "public_network_access_enabled",
	"policy", "assume_role_policy", "managed_policy_arns", "inline_policy", "acl", "grant", "access_policy", "access",
	"members", "policy_data",
	"min_tls_version", "minimum_tls_version", "kms_key_id", "server_side_encryption_configuration", "logging",
	"deletion_protection",
}

// standaloneTypes gives the starts of the types that can own an attribute, from the provider's pages for those types.
// A type named after its parent and the attribute, such as aws_s3_bucket_policy, needs no row.
var standaloneTypes = map[string][]string{
	"aws_security_group.ingress":                   {"aws_security_group_rule", "aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_rules_exclusive"},
	"aws_security_group.egress":                    {"aws_security_group_rule", "aws_vpc_security_group_egress_rule", "aws_vpc_security_group_rules_exclusive"},
	"aws_default_security_group.ingress":           {"aws_security_group_rule", "aws_vpc_security_group_ingress_rule"},
	"aws_default_security_group.egress":            {"aws_security_group_rule", "aws_vpc_security_group_egress_rule"},
	"aws_network_acl.ingress":                      {"aws_network_acl_rule"},
	"aws_network_acl.egress":                       {"aws_network_acl_rule"},
	"aws_default_network_acl.ingress":              {"aws_network_acl_rule"},
	"aws_default_network_acl.egress":               {"aws_network_acl_rule"},
	"aws_iam_role.managed_policy_arns":             {"aws_iam_role_policy_attachment", "aws_iam_policy_attachment"},
	"aws_iam_role.inline_policy":                   {"aws_iam_role_polic"},
	"aws_instance.vpc_security_group_ids":          {"aws_network_interface_sg_attachment"},
	"aws_s3_bucket.grant":                          {"aws_s3_bucket_acl"},
	"azurerm_network_security_group.security_rule": {"azurerm_network_security_rule"},
	"azuread_group.members":                        {"azuread_group_member"},
	"google_bigquery_dataset.access":               {"google_bigquery_dataset_iam_"},
}

// neighbours finds the other owners of an attribute. It is built only if a security attribute is ignored.
type neighbours struct {
	byType map[string][]*graph.Owner
	// tasks holds the resources on which Ansible makes a claim.
	tasks map[string]bool
}

func neighboursIn(g *graph.Graph) *neighbours {
	n := &neighbours{byType: map[string][]*graph.Owner{}, tasks: map[string]bool{}}
	for _, run := range g.Runs {
		for _, owner := range run.Owners {
			if run.Tool == graph.Terraform && owner.When != graph.Never {
				n.byType[owner.Type] = append(n.byType[owner.Type], owner)
			}
			for _, claim := range owner.Claims {
				if run.Tool == graph.Ansible {
					n.tasks[claim.Resource.String()] = true
				}
			}
		}
	}
	return n
}

func checkIgnoredSecurity(pass *analysis.Pass, owner *graph.Owner, ignored graph.Ignored, others func() *neighbours) {
	attribute, name := ignored.Path[len(ignored.Path)-1], attributePath(ignored.Path)
	// A key of a map may be any word. An attribute comes first, or after the index of a nested block.
	isAttribute := len(ignored.Path) == 1 || ignored.Path[len(ignored.Path)-2] == "0"
	if !isAttribute || !slices.Contains(securityAttributes, attribute) || owner.When == graph.Never || others().own(owner, attribute) {
		return
	}
	Report(pass, Finding{
		Level:    Note,
		Message:  owner.Name + " ignores " + name + " and nothing else here owns it, so a change that weakens it never reaches a plan",
		At:       Location{Span: ignored.At},
		Help:     "stop ignoring it, or manage it with a resource of its own",
		Resource: owner.Name + "." + name,
		Owners:   []*graph.Owner{owner},
	})
}

func (n *neighbours) own(parent *graph.Owner, attribute string) bool {
	starts := append([]string{parent.Type + "_" + attribute}, standaloneTypes[parent.Type+"."+attribute]...)
	for kind, owners := range n.byType {
		if slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(kind, start) }) &&
			slices.ContainsFunc(owners, func(other *graph.Owner) bool { return n.mayAttach(other, parent) }) {
			return true
		}
	}
	return slices.ContainsFunc(parent.Claims, func(claim *graph.Claim) bool { return n.tasks[claim.Resource.String()] })
}

// mayAttach reports whether a standalone resource names the parent, or an unknown one that may be the parent.
func (n *neighbours) mayAttach(standalone, parent *graph.Owner) bool {
	if refersTo(standalone, parent) {
		return true
	}
	return standalone.Run == parent.Run && hasUnknownArgument(standalone) &&
		!slices.ContainsFunc(n.byType[parent.Type], func(sibling *graph.Owner) bool {
			return sibling.Run == parent.Run && refersTo(standalone, sibling)
		})
}

func refersTo(from, to *graph.Owner) bool {
	for _, arg := range from.Args {
		for _, c := range arg.Value.Cases() {
			if slices.ContainsFunc(to.Handles, c.Value.Is) {
				return true
			}
		}
	}
	return false
}

func hasUnknownArgument(owner *graph.Owner) bool {
	for _, arg := range owner.Args {
		if arg.Value.Variability() != graph.Constant {
			return true
		}
	}
	return false
}
