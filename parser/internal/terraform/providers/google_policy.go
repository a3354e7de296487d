package providers

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// policyOf returns policy_data as a map of its grants and its audit settings, however it is written. One that cannot be
// read stays as it is.
func policyOf(in Instance) graph.Value {
	return cloud.Each(in.Document("policy_data"), func(policy graph.Value) graph.Value {
		text, _ := policy.Text()
		if data, _, ok := in.Referent(text); ok && data.IsData && data.Type == "google_iam_policy" {
			return newPolicy(data.get("binding"), data.get("audit_config"))
		}
		if parsed, ok := parseJSON(text); ok {
			policy = parsed
		}
		if fields, isMap := policy.Fields(); isMap {
			return newPolicy(fields["bindings"], fields["auditConfigs"])
		}
		return policy
	})
}

// parseJSON reads a document whose strings may hold symbols.
func parseJSON(text string) (graph.Value, bool) {
	var document any
	quoted := graph.MapSymbols(text, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace)
	if json.Unmarshal([]byte(quoted), &document) != nil {
		return graph.Value{}, false
	}
	return valueOf(document), true
}

func valueOf(part any) graph.Value {
	switch part := part.(type) {
	case nil:
		return graph.Value{}
	case map[string]any:
		fields := make(map[string]graph.Value, len(part))
		for name, field := range part {
			fields[name] = valueOf(field)
		}
		return graph.Map(fields)
	case []any:
		items := make([]graph.Value, len(part))
		for i, item := range part {
			items[i] = valueOf(item)
		}
		return graph.List(items)
	}
	return graph.Text(fmt.Sprint(part))
}

func newPolicy(bindings, audits graph.Value) graph.Value {
	return cloud.Each(bindings, func(bindings graph.Value) graph.Value {
		var grants, services []graph.Value
		for _, binding := range cloud.ItemsOf(bindings) {
			grants = append(grants, grantsOf(binding, cloud.Dig(binding, "members"))...)
		}
		for _, audit := range cloud.ItemsOf(audits) {
			services = append(services, graph.List(valuesIn("", audit)))
		}
		return graph.Map(map[string]graph.Value{"grants": graph.List(grants), "audits": graph.List(services)})
	})
}

// grantsOf returns a map of role, condition and member for each member of a binding.
func grantsOf(binding, members graph.Value) (grants []graph.Value) {
	condition := func(name string) string { return cloud.TextOf(cloud.Dig(binding, "condition."+name)) }
	for _, member := range cloud.ItemsOf(members) {
		grants = append(grants, graph.Map(map[string]graph.Value{
			"role": cloud.Dig(binding, "role"), "member": member,
			"condition": graph.Text(condition("title") + "\x00" + condition("description") + "\x00" + condition("expression")),
		}))
	}
	return grants
}

// policyAgrees tells whether a whole policy has what a member, a binding or an audit config demands of its own part.
func policyAgrees(in Instance, level string, policy graph.Value) graph.Likeness {
	fields, isRead := policy.Fields()
	switch {
	case !isRead:
		return graph.Undecided
	case level == "audit_config":
		own := append(valuesIn("", in.get("audit_log_config")), in.get("service"))
		return anyItem(fields["audits"], func(audit graph.Value) graph.Likeness { return sameMembers(in, cloud.ItemsOf(audit), own) })
	}
	return grantsAgree(in, cloud.ItemsOf(fields["grants"]), func(grants []graph.Value) []graph.Value { return grants })
}

// grantsAgree tells whether some grants hold those of a member or a binding, and no more for a binding's role. spell
// brings both sides into one spelling.
func grantsAgree(in Instance, grants []graph.Value, spell func([]graph.Value) []graph.Value) graph.Likeness {
	own := in.arguments()
	if !strings.HasSuffix(in.Type, "_binding") {
		return holdsGrants(in, spell(grants), spell(grantsOf(own, in.get("member"))))
	}
	if in.Lifecycle.Ignores("members") {
		return graph.Same
	}
	listed, sample := spell(grantsOf(own, in.get("members"))), spell(grantsOf(own, graph.Text("")))[0]
	grants = spell(grants)
	ofRole := slices.DeleteFunc(slices.Clone(grants), func(grant graph.Value) bool { return sameRole(in, grant, sample) != graph.Same })
	return max(holdsGrants(in, grants, listed), holdsGrants(in, listed, ofRole))
}

func sameRole(in Instance, a, b graph.Value) graph.Likeness {
	return max(compareMembers(in, cloud.Dig(a, "role"), cloud.Dig(b, "role")), graph.Compare(cloud.Dig(a, "condition"), cloud.Dig(b, "condition")))
}

func holdsGrants(in Instance, grants, wanted []graph.Value) graph.Likeness {
	likeness := graph.Same
	for _, own := range wanted {
		likeness = max(likeness, anyItem(graph.List(grants), func(grant graph.Value) graph.Likeness {
			return max(sameRole(in, grant, own), compareMembers(in, cloud.Dig(grant, "member"), cloud.Dig(own, "member")))
		}))
	}
	return likeness
}

var (
	// A dataset's access entries have older names for three roles, and an argument for each kind of member.
	datasetRoles   = strings.NewReplacer("roles/bigquery.dataOwner", "OWNER", "roles/bigquery.dataEditor", "WRITER", "roles/bigquery.dataViewer", "READER")
	datasetMembers = strings.Fields("user_by_email group_by_email domain special_group iam_member view dataset routine")
	memberKind     = lazy.Regexp(`^(user|serviceAccount|group|domain|iamMember):`)
)

// holdsAccess compares the grants on a BigQuery dataset, of which either side may be access entries or IAM.
func holdsAccess(in Instance, whole graph.Value) graph.Likeness {
	grants := accessGrants(cloud.ItemsOf(whole))
	if fields, isPolicy := whole.Fields(); isPolicy {
		grants = cloud.ItemsOf(fields["grants"])
	}
	switch in.Type {
	case "google_bigquery_dataset_access":
		return holdsGrants(in, asAccess(grants), asAccess(accessGrants([]graph.Value{in.arguments()})))
	case "google_bigquery_dataset_iam_policy":
		own, grants := asAccess(cloud.ItemsOf(cloud.Dig(policyOf(in), "grants"))), asAccess(grants)
		return max(holdsGrants(in, grants, own), holdsGrants(in, own, grants))
	}
	return grantsAgree(in, grants, asAccess)
}

func accessGrants(entries []graph.Value) (grants []graph.Value) {
	for _, entry := range entries {
		var parts []string
		for _, name := range datasetMembers {
			for _, part := range valuesIn(name, cloud.Dig(entry, name)) {
				parts = append(parts, cloud.TextOf(part))
			}
		}
		slices.Sort(parts)
		grants = append(grants, grantsOf(entry, graph.Text(strings.Join(parts, " ")))...)
	}
	return grants
}

func asAccess(grants []graph.Value) (spelled []graph.Value) {
	for _, grant := range grants {
		spelled = append(spelled, graph.Map(map[string]graph.Value{
			"role":      graph.Text(datasetRoles.Replace(cloud.TextOf(cloud.Dig(grant, "role")))),
			"member":    graph.Text(memberKind().ReplaceAllString(cloud.TextOf(cloud.Dig(grant, "member")), "")),
			"condition": cloud.Dig(grant, "condition"),
		}))
	}
	return spelled
}
