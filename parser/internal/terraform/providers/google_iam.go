package providers

import (
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

var (
	iamLevels = []string{"policy", "binding", "member", "audit_config"}
	// iamGrant holds the arguments that say what is granted. All others name the parent.
	iamGrant = []string{"role", "member", "members", "condition", "policy_data", "service", "audit_log_config", "project", "timeouts"}
)

// googleIAMClaims serves every *_iam page of the provider, since they all state the same rules: a policy excludes the
// other types, and a binding excludes them for its role and condition.
func googleIAMClaims(in Instance) []*graph.Claim {
	at := strings.LastIndex(in.Type, "_iam_")
	if at < 0 || !strings.HasPrefix(in.Type, "google_") {
		return nil
	}
	family, level := in.Type[:at], in.Type[at+len("_iam_"):]
	if family == "google" || !slices.Contains(iamLevels, level) {
		return nil
	}
	parents := iamParentsOf(in, family, level)
	policy := graph.Claim{
		Aspect: "IAM policy", At: in.At, Demand: graph.Text("added"), Says: "gets a part of its IAM policy", Edit: neverHeld,
	}
	if level == "policy" {
		if in.Lifecycle.Ignores("policy_data") {
			return nil
		}
		policy.Edit, policy.Demand = nil, asWhole(normalized(in, in.Args["policy_data"].Value))
		policy.Says, policy.Source = "gets its whole IAM policy", sourceOf(policy.Demand)
		policy.Provider = &graph.ProviderClaim{Form: graph.IAMPolicy}
	}
	return append(claimEach(parents, policy), iamRoleClaims(in, parents, family, level)...)
}

// iamParentsOf takes the arguments as they are written where no record tells how the parent is named.
func iamParentsOf(in Instance, family, level string) []object {
	if r := recordOf(family); r.iamLink != "" {
		return r.linked(in, r.iamLink)
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(in.Args)) {
		if !slices.Contains(iamGrant, name) || name == "service" && level != "audit_config" {
			parts = append(parts, in.text(name))
		}
	}
	return []object{{Resource: graph.Resource{Kind: family, Scope: inGoogleProject(in, in.text), Key: strings.Join(parts, "/")}}}
}

func iamRoleClaims(in Instance, parents []object, family, level string) []*graph.Claim {
	role := in.Args["role"]
	claim := graph.Claim{Aspect: "members", At: role.At, Origins: role.Origins}
	switch {
	case level == "member":
		claim.Demand, claim.Says = graph.Text(in.Name), "gets one more member"
		claim.Edit = additionEdit(func(whole graph.Value) graph.Likeness { return listedAs("member")(in, whole) })
	case level == "binding" && !in.Lifecycle.Ignores("members"):
		claim.Demand = asWhole(normalized(in, in.Args["members"].Value))
		claim.Says, claim.Source = "gets its whole member list", sourceOf(claim.Demand)
		claim.Provider = &graph.ProviderClaim{Form: graph.IAMBinding, AdditiveType: family + "_iam_member"}
	default:
		return nil
	}
	var grants []object
	for _, p := range parents {
		for _, c := range role.Value.Cases() {
			grant := object{p.Resource, graph.And(p.when, c.When)}
			grant.Key += " " + keyText(c.Value) + iamCondition(in)
			grants = append(grants, grant)
		}
	}
	return claimEach(grants, claim)
}

// iamCondition returns the end of a key. Title, description and expression together identify a condition.
func iamCondition(in Instance) string {
	condition := in.Args["condition"].Value
	if len(cloud.ItemsOf(condition)) == 0 {
		return ""
	}
	identity := fingerprint(normalized(in, condition))
	if !graph.Known(identity) || condition.IsSecret() {
		return " if " + graph.Symbol(graph.Input, "condition", identity)
	}
	return " if " + keyText(cloud.Dig(condition, "title")) + "#" + strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(identity))), 36)
}
