package providers

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

const sharedKubernetesDocs = "hashicorp/kubernetes 3.2"

var sharedKubernetesRows = append(typedKubernetesRows(
	"cluster_role", "cluster_role_binding", "config_map", "cron_job", "daemon_set", "daemonset", "deployment",
	"horizontal_pod_autoscaler", "ingress", "ingress_class", "job", "limit_range", "namespace", "network_policy",
	"persistent_volume", "persistent_volume_claim", "pod", "pod_disruption_budget", "priority_class", "resource_quota", "role",
	"role_binding", "secret", "service", "service_account", "stateful_set", "storage_class",
),
	sharedRow("kubernetes_manifest", sharedKubernetesDocs, func(d description) graph.Resource {
		return inCluster(d, cloud.KubernetesObject(d.name("manifest.apiVersion"), d.name("manifest.kind"),
			d.name("manifest.metadata.namespace"), d.name("manifest.metadata.name")))
	}, sharedManifest),
	sharedRow("helm_release", "hashicorp/helm 3.1", func(d description) graph.Resource {
		cluster := d.Provider("kubernetes")
		return graph.Resource{
			Kind: d.Type, Key: cloud.HelmRelease(d.name("namespace"), d.name("name")),
			Scope: clusterScope(func(name string) graph.Value { return cloud.Dig(cluster, name) }),
		}
	}, spelled(cloud.ChartVersion, "version", "chart version")),
)

func typedKubernetesRows(kinds ...string) []row {
	var rows []row
	for _, kind := range kinds {
		for _, version := range []string{"", "_v1", "_v2"} {
			if version == "_v2" && kind != "horizontal_pod_autoscaler" {
				continue
			}
			r := sharedRow("kubernetes_"+kind+version, sharedKubernetesDocs, func(d description) graph.Resource {
				return inCluster(d, cloud.KubernetesObject("", strings.ReplaceAll(kind, "_", ""), d.name("metadata.namespace"), d.name("metadata.name")))
			}, typedKubernetesFields)
			if kind == "secret" {
				r.secrets = []string{"data", "binary_data"}
			}
			rows = append(rows, r)
		}
	}
	return rows
}

func inCluster(d description, resource graph.Resource) graph.Resource {
	resource.Scope = clusterScope(d.Provider)
	return resource
}

func clusterScope(setting func(string) graph.Value) string {
	return cloud.Scope(map[string]graph.Value{
		"context": setting("config_context"), "host": setting("host"), "kubeconfig": setting("config_path"),
	})
}

// typedKubernetesFields claims what a typed resource sets. It removes keys that others add, but not the platform's own.
func typedKubernetesFields(d description) {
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

func sharedManifest(d description) {
	computed := cloud.ItemsOf(d.Get("computed_fields"))
	emit := d.Emit
	d.Fields, d.Emit = d.Get("manifest"), func(_ string, claim graph.Claim) { emit("manifest", claim) }
	d.Ignores = func(path []string) bool {
		return leavesToOthers(d.Lifecycle, slices.Concat([]string{"manifest"}, path)) ||
			leavesToOthers(d.Lifecycle, slices.Concat([]string{"object"}, path)) ||
			slices.ContainsFunc(computed, func(field graph.Value) bool {
				name := cloud.TextOf(field)
				steps := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(`.[]"`, r) })
				return !graph.Known(name) || leavesToOthers(&graph.Lifecycle{Ignored: []graph.Ignored{{Path: steps}}}, path)
			})
	}
	d.Manifest()
}
