package providers

import "slices"

var kubernetesRows = slices.Concat(singleRows("hashicorp/kubernetes 3.2", kubernetesSingles), singleRows("hashicorp/helm 3.1", helmSingles))

var kubernetesSingles = slices.Concat(
	kubernetesKinds([]string{"metadata.namespace", "metadata.name"},
		"config_map", "cron_job", "deployment", "ingress", "job", "limit_range", "network_policy", "persistent_volume_claim",
		"pod_disruption_budget", "resource_quota", "role", "role_binding", "secret", "service", "service_account", "stateful_set"),
	kubernetesKinds([]string{"metadata.name"},
		"cluster_role", "cluster_role_binding", "namespace", "persistent_volume", "priority_class", "storage_class"),
	[]single{{
		resourceType: "kubernetes_manifest", link: "manifest.kind manifest.metadata.namespace manifest.metadata.name", per: "manifest.apiVersion", page: "manifest",
		of: &parent{kind: "kubernetes_manifest", name: []string{"kind", "namespace", "name"}, scope: inKubeCluster},
	}},
)

var helmSingles = declarations(&parent{kind: "helm_release", name: []string{"namespace", "name"}, scope: inKubeCluster})

// kubernetesKinds returns the rows for both spellings of each type.
func kubernetesKinds(name []string, kinds ...string) []single {
	var singles []single
	for _, kind := range kinds {
		plain := declarations(&parent{kind: "kubernetes_" + kind, name: name, scope: inKubeCluster})[0]
		versioned := plain
		versioned.resourceType, versioned.page = plain.resourceType+"_v1", plain.page+"_v1"
		singles = append(singles, plain, versioned)
	}
	return singles
}
