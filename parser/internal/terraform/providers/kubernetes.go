package providers

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

const namespaced = "metadata.namespace metadata.name"

const (
	kubernetesArguments = `
		client_certificate client_key cluster_ca_certificate config_context config_context_auth_info config_context_cluster config_path
		config_paths exec experiments host ignore_annotations ignore_labels insecure load_config_file password proxy_url
		tls_server_name token username`
	helmArguments = `
		burst_limit debug experiments helm_driver kubernetes plugins_path qps registries registry registry_config_path
		repository_cache repository_config_path`
)

// That an autoscaler fights the replicas of a workload is from the provider's issue 584.
var kubernetes = provider{source: "hashicorp/kubernetes 3.2", scope: inKubeCluster, arguments: kubernetesArguments, second: graph.Fails, records: []record{
	{versions: "_v1", name: "metadata.name", unique: true, taskName: typedName, describe: typedFields, types: `
		kubernetes_cluster_role kubernetes_cluster_role_binding kubernetes_ingress_class kubernetes_namespace
		kubernetes_persistent_volume kubernetes_priority_class kubernetes_storage_class`},
	{versions: "_v1", name: namespaced, unique: true, taskName: typedName, describe: typedFields, types: `
		kubernetes_config_map kubernetes_cron_job kubernetes_daemon_set kubernetes_daemonset kubernetes_ingress kubernetes_job
		kubernetes_limit_range kubernetes_network_policy kubernetes_pod kubernetes_pod_disruption_budget kubernetes_resource_quota
		kubernetes_role kubernetes_role_binding kubernetes_service kubernetes_service_account`},
	{types: "kubernetes_secret", versions: "_v1", name: namespaced, unique: true, taskName: typedName, describe: typedFields, secrets: "data binary_data"},
	{types: "kubernetes_persistent_volume_claim", versions: "_v1", name: namespaced, unique: true, taskName: typedName, describe: typedFields, holdsData: true, replacedBy: `
		metadata.name? metadata.namespace=default spec.access_modes spec.storage_class_name? spec.volume_name?`},
	{types: "kubernetes_deployment", versions: "_v1", name: namespaced, unique: true, taskName: typedName, describe: typedFields, sizes: workloadSize("Deployment")},
	{types: "kubernetes_stateful_set", versions: "_v1", name: namespaced, unique: true, taskName: typedName, describe: typedFields, sizes: workloadSize("StatefulSet")},
	{types: "kubernetes_horizontal_pod_autoscaler", versions: "_v1 _v2 _v2beta2", name: namespaced, unique: true, taskName: typedName, describe: typedFields, sizes: podAutoscaler},
	{
		types: "kubernetes_manifest", name: "manifest.kind manifest.metadata.namespace manifest.metadata.name", per: "manifest.apiVersion",
		unique: true, taskName: manifestName, describe: manifestFields,
	},
	{types: "kubernetes_annotations kubernetes_env kubernetes_labels", claims: patchOf("")},
	{types: "kubernetes_config_map_v1_data", claims: patchOf("ConfigMap")},
	{types: "kubernetes_secret_v1_data", claims: patchOf("Secret"), secrets: "data"},
	{types: "kubernetes_node_taint", claims: patchOf("Node")},
}}

var helm = provider{source: "hashicorp/helm 3.1", scope: inKubeCluster, arguments: helmArguments, records: []record{
	{types: "helm_release", name: "namespace name", unique: true, taskName: releaseName, settings: []setting{{"version", "chart version", cloud.ChartVersion}}},
}}

func typedName(d description) graph.Resource {
	kind := strings.ReplaceAll(strings.TrimPrefix(d.Resource.Kind, "kubernetes_"), "_", "")
	return inCluster(cloud.KubernetesObject("", kind, d.text("metadata.namespace"), d.text("metadata.name")), d.Provider)
}

func manifestName(d description) graph.Resource {
	return inCluster(cloud.KubernetesObject(d.text("manifest.apiVersion"), d.text("manifest.kind"),
		d.text("manifest.metadata.namespace"), d.text("manifest.metadata.name")), d.Provider)
}

func releaseName(d description) graph.Resource {
	return inCluster(d.Resource, func(name string) graph.Value { return cloud.Dig(d.Provider("kubernetes"), name) })
}

func inCluster(resource graph.Resource, setting func(string) graph.Value) graph.Resource {
	resource.Scope = cloud.Scope(map[string]graph.Value{
		"context": setting("config_context"), "host": setting("host"), "kubeconfig": setting("config_path"),
	})
	return resource
}

// typedFields claims what a typed resource sets. It removes keys that others add, but not the platform's own.
func typedFields(d description) {
	for _, noun := range []string{"label", "annotation"} {
		path := "metadata." + noun + "s"
		d.Entries(path, noun, d.Get(path), cloud.Reach{
			Purges: !d.Provider("ignore_" + noun + "s").IsSet(),
			Spares: func(key string) bool { return isPlatformKey(key) && !setsKey(d.Get(path), key) },
		})
	}
	if d.IsSecret() || d.Resource.Kind == "kubernetes_configmap" {
		d.Entries("data", "data key", d.Get("data").AsSecret(), cloud.Reach{Purges: !d.Get("binary_data").IsSet() && !d.Get("data_wo").IsSet()})
	}
	d.Spec("spec.template.spec.container")
}

func isPlatformKey(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return strings.HasSuffix(domain, "kubernetes.io") || strings.HasSuffix(domain, "k8s.io")
}

// manifestFields takes computed_fields as more entries of ignore_changes.
func manifestFields(d description) {
	var computed graph.Lifecycle
	for _, field := range cloud.ItemsOf(d.Get("computed_fields")) {
		if !graph.Known(cloud.TextOf(field)) {
			return
		}
		steps := strings.FieldsFunc(cloud.TextOf(field), func(r rune) bool { return strings.ContainsRune(`.[]"`, r) })
		computed.Ignored = append(computed.Ignored, graph.Ignored{Path: steps})
	}
	emit := d.Emit
	d.Fields, d.Emit = d.Get("manifest"), func(_ string, claim graph.Claim) { emit("manifest", claim) }
	d.Ignores = func(path ...string) bool {
		return computed.Ignores(path...) || d.Lifecycle.Ignores(append([]string{"manifest"}, path...)...) ||
			d.Lifecycle.Ignores(append([]string{"object"}, path...)...)
	}
	d.Manifest()
}

func workloadSize(kind string) func(Instance) []graph.Size {
	return func(in Instance) []graph.Size {
		// A reference to a nested block is a symbol, so the autoscaler may hold either that or the text.
		namespaces := append(textsOf(in.get("metadata.namespace"), "default"), textsOf(in.Reference("metadata", "0", "namespace"))...)
		keys := sizeKeys(kind, namespaces, textsOf(in.get("metadata.name")))
		return fixedSize(in, "spec.replicas", false, append(keys, sizeKeys(kind, textsOf(in.Reference("metadata", "0", "name")))...))
	}
}

func podAutoscaler(in Instance) []graph.Size {
	var keys []string
	names := textsOf(in.get("spec.scale_target_ref.name"))
	for _, kind := range textsOf(in.get("spec.scale_target_ref.kind")) {
		keys = slices.Concat(keys, sizeKeys(kind, textsOf(in.get("metadata.namespace"), "default"), names), sizeKeys(kind, names))
	}
	return []graph.Size{newSize(in, "spec", graph.Always, keys)}
}
