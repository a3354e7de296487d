package modules

import (
	"cmp"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

var (
	k8sDefaults = []string{"group/k8s", "group/kubernetes.core.k8s", "group/community.okd.okd"}
	k8sAliases  = map[string]string{
		"resource_definition": "definition", "inline": "definition", "api": "api_version", "version": "api_version",
	}
	k8sEnvironment = map[string]string{
		"K8S_AUTH_CONTEXT": "context", "K8S_AUTH_HOST": "host", "K8S_AUTH_KUBECONFIG": "kubeconfig", "KUBECONFIG": "kubeconfig",
	}
	k8sHidden = []string{"api_key", "password", "kubeconfig"}
	inCluster = []string{"context", "host", "kubeconfig"}
)

// The source of each row is the module's page in kubernetes.core 6.3.
var kubernetesModules = []*Module{
	{
		Name:       "kubernetes.core.k8s",
		otherNames: []string{"community.kubernetes.k8s", "community.okd.k8s", "redhat.openshift.k8s"},
		aliases:    k8sAliases, DefaultsFrom: k8sDefaults, FromEnvironment: k8sEnvironment, hidden: k8sHidden, claims: k8sClaims,
	},
	{
		Name: "kubernetes.core.k8s_scale", otherNames: []string{"community.kubernetes.k8s_scale"},
		aliases: k8sAliases, DefaultsFrom: k8sDefaults, FromEnvironment: k8sEnvironment, hidden: k8sHidden, claims: k8sScale,
	},
	{
		Name: "kubernetes.core.helm", otherNames: []string{"community.kubernetes.helm"},
		aliases: map[string]string{
			"name": "release_name", "namespace": "release_namespace", "state": "release_state", "values": "release_values",
			"kube_context": "context", "kubeconfig_path": "kubeconfig",
		},
		DefaultsFrom: []string{"group/helm", "group/kubernetes.core.helm"}, FromEnvironment: k8sEnvironment,
		hidden: []string{"api_key", "kubeconfig", "release_values", "set_values"},
		claims: func(c *call) {
			key := cloud.HelmRelease(c.text("release_namespace"), c.text("release_name"))
			if o, isKept := c.managed(graph.Resource{Kind: "helm_release", Scope: c.scopeOf(inCluster...), Key: key}, "release_state"); isKept {
				o.Setting("chart_version", "chart version", cloud.ChartVersion)
			}
		},
	},
}

func k8sClaims(c *call) {
	state := c.textOr("state", graph.Present)
	if c.flag("append_hash", false) || c.has("label_selectors") || !graph.Known(state) {
		return
	}
	argument, manifests := c.manifests()
	c.hidesNames = c.Owner.Secret && (argument == "src" || argument == "template")
	for _, manifest := range manifests {
		o := c.object(c.k8sObject(manifest))
		if o.Resource.Key == "" {
			continue
		}
		if state != "patched" {
			o.Exists("state", state != graph.Absent)
		}
		if state != graph.Absent {
			emit := o.Emit
			o.Fields, o.Emit = manifest, func(_ string, claim graph.Claim) { emit(argument, claim) }
			o.Manifest()
		}
	}
}

func k8sScale(c *call) {
	// With a precondition, the task leaves any other count alone.
	if o := c.object(c.k8sObject(c.value("definition"))); o.Resource.Key != "" && !c.has("current_replicas") {
		o.Replicas("replicas")
	}
}

// k8sObject takes from the arguments what a manifest leaves out.
func (c *call) k8sObject(manifest graph.Value) graph.Resource {
	field := func(path, argument string) string {
		return cmp.Or(cloud.TextOf(cloud.Dig(manifest, path)), c.text(argument))
	}
	resource := cloud.KubernetesObject(
		field("apiVersion", "api_version"), field("kind", "kind"), field("metadata.namespace", "namespace"), field("metadata.name", "name"))
	if graph.VariabilityOf(resource.Key) >= graph.Observed {
		return graph.Resource{}
	}
	resource.Scope = c.scopeOf(inCluster...)
	return resource
}

// manifests returns the objects that a task describes, and the argument that gives them.
func (c *call) manifests() (argument string, manifests []graph.Value) {
	switch {
	case c.has("definition"):
		return "definition", cloud.Manifests(c.value("definition"))
	case c.has("src"):
		if found, ok := c.find("files", c.text("src")); ok && !c.flag("remote_src", false) {
			manifests = cloud.Manifests(c.thisTaskOnly().Read(found))
		}
		return "src", manifests
	case c.has("template"):
		for _, template := range cloud.ItemsOf(c.value("template")) {
			// Further options change the syntax.
			if options, _ := template.Fields(); len(options) == 1 {
				template = options["path"]
			}
			if found, ok := c.find("templates", cloud.TextOf(template)); ok && cloud.TextOf(template) != "" {
				manifests = append(manifests, cloud.Manifests(c.choose("template "+found, c.thisTaskOnly().Render(found)))...)
			}
		}
		return "template", manifests
	}
	return "name", []graph.Value{{}}
}

// HidesValue reports whether no output may quote an argument because of what it holds.
func (m *Module) HidesValue(argument string, value graph.Value) bool {
	return argument == "definition" && strings.HasPrefix(m.Name, "kubernetes.core.") && cloud.HoldsSecret(value)
}
