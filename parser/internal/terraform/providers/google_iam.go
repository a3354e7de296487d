package providers

import (
	"cmp"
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
		Aspect: "IAM policy", At: in.At, Demand: additionDemand(in), Says: "gets a part of its IAM policy",
		Edit: additionEdit(func(whole graph.Value) graph.Likeness { return policyAgrees(in, level, whole) }),
	}
	if level == "policy" {
		if in.Lifecycle.Ignores("policy_data") {
			return nil
		}
		policy.Edit, policy.Demand = nil, asWhole(normalized(in, policyOf(in)))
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
	key := strings.Join(parts, "/")
	return []object{{Resource: graph.Resource{Kind: family, Scope: within(iamScope(in, family, key), googleService(nil, in, nil)), Key: key}}}
}

// iamScope adds what the provider supplies where the key does not say it: the project, and a region, zone or location.
func iamScope(in Instance, family, key string) string {
	path := strings.Split(key, "/")
	setting := func(argument string) string { return cmp.Or(segmentOf(path, argument), in.text(argument)) }
	if _, attribute, _ := in.Referent(path[len(path)-1]); attribute == "id" || attribute == "self_link" {
		return graph.Worldwide
	}
	for place, families := range iamPlaces {
		if hasWord(families, strings.TrimPrefix(family, "google_")) {
			return inGoogle(place)(in, setting)
		}
	}
	return inGoogleProject(in, setting)
}

func iamRoleClaims(in Instance, parents []object, family, level string) []*graph.Claim {
	role := in.Args["role"]
	claim := graph.Claim{Aspect: "members", At: role.At, Origins: role.Origins}
	switch {
	case level == "member":
		claim.Demand, claim.Says = additionDemand(in), "gets one more member"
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

// iamPlaces gives the parents, less google_, whose IAM types take a place from the provider. They are those in whose
// schema, in the provider's iam_*.go files, the argument is optional.
var iamPlaces = map[string]string{
	"location": `
		beyondcorp_security_gateway bigquery_analytics_hub_data_exchange bigquery_analytics_hub_listing bigquery_connection
		bigquery_datapolicy_data_policy bigquery_datapolicyv2_data_policy cloudbuildv2_connection clouddeploy_custom_target_type
		clouddeploy_delivery_pipeline clouddeploy_target cloudfunctions2_function cloud_run_service cloud_run_v2_job
		cloud_run_v2_worker_pool cloud_tasks_queue colab_runtime_template dataplex_aspect_type dataplex_asset dataplex_data_product
		dataplex_datascan dataplex_entry_group dataplex_entry_type dataplex_glossary dataplex_lake dataplex_task dataplex_zone
		dataproc_autoscaling_policy dataproc_metastore_database dataproc_metastore_federation dataproc_metastore_service
		dataproc_metastore_table discovery_engine_search_engine gemini_repository_group gke_backup_backup_plan
		gke_backup_restore_plan gke_hub_membership gke_hub_feature iam_workforce_pool iap_agent_registry_agent
		iap_agent_registry_endpoint iap_agent_registry_mcp_server iap_web_cloud_run_service kms_ekm_connection logging_log_view
		network_security_address_group privateca_ca_pool privateca_certificate_template secret_manager_regional_secret
		secure_source_manager_instance secure_source_manager_repository workbench_instance workstations_workstation
		workstations_workstation_config`,
	"region": `
		cloudfunctions_function compute_region_disk compute_region_instant_snapshot compute_region_network_firewall_policy
		compute_subnetwork data_catalog_entry_group data_catalog_tag_template data_catalog_taxonomy dataform_repository
		data_fusion_instance dataproc_cluster dataproc_job iap_tunnel_dest_group iap_web_region_backend_service
		iap_web_region_forwarding_rule_service vertex_ai_reasoning_engine`,
	"zone": `
		compute_disk compute_instance compute_instant_snapshot compute_storage_pool iap_tunnel_instance`,
}
