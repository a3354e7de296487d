package modules

import (
	"cmp"
	"path"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

var kubernetesCollection = Module{
	source: "kubernetes.core 6.3", traits: graph.ManagesCloud, shows: "context force", secrets: "api_key password kubeconfig",
	FromEnvironment: map[string]string{
		"K8S_AUTH_CONTEXT": "context", "K8S_AUTH_HOST": "host", "K8S_AUTH_KUBECONFIG": "kubeconfig", "KUBECONFIG": "kubeconfig",
	},
	selects: []selector{
		{by: "kubeconfig $KUBECONFIG $K8S_AUTH_KUBECONFIG $K8S_AUTH_CONTEXT $K8S_AUTH_HOST", isLoose: true},
		controlNode(statesCluster),
		loginFiles(func(t *Task) bool {
			return statesCluster(t) || path.IsAbs(cloud.TextOf(t.Owner.Args["kubeconfig"].Value))
		}),
	},
}

var loopback = lazy.Regexp(`^(\w+://)?(localhost\b|127\.|\[::1\])`)

// statesCluster reports whether a task would reach the same cluster from any machine.
func statesCluster(t *Task) bool {
	_, isInline := t.Owner.Args["kubeconfig"].Value.Fields()
	host := cloud.TextOf(t.Owner.Args["host"].Value)
	return isInline || host != "" && !loopback().MatchString(host)
}

var (
	k8sDefaults = []string{"group/k8s", "group/kubernetes.core.k8s", "group/community.okd.okd"}
	k8sAliases  = map[string]string{"resource_definition": "definition"}
	inCluster   = []string{"context", "host", "kubeconfig"}
)

var kubernetesModules = []*Module{
	{
		// OpenShift's modules are built on this one.
		Name: "kubernetes.core.k8s", redirects: []string{"community.kubernetes.k8s", "community.okd.k8s", "redhat.openshift.k8s"},
		aliases: k8sAliases, DefaultsFrom: k8sDefaults, shows: "name state kind api_version namespace src", manifest: "definition",
		manages: custom(k8sClaims), traits: graph.TakesDeleteOptions, formerly: "remote_src",
	},
	{
		Name: "kubernetes.core.k8s_scale", redirects: []string{"community.kubernetes.k8s_scale"},
		aliases: k8sAliases, DefaultsFrom: k8sDefaults, shows: "name kind api_version namespace src replicas", manifest: "definition",
		manages: custom(k8sScale),
	},
	{
		Name: "kubernetes.core.helm", needsCollection: true, redirects: []string{"community.kubernetes.helm"},
		DefaultsFrom: []string{"group/helm", "group/kubernetes.core.helm"},
		selects:      []selector{{by: "$HELM_KUBECONTEXT $HELM_KUBEAPISERVER $HELM_DRIVER", isLoose: true}},
		shows:        "release_name release_namespace release_state chart_version timeout", secrets: "release_values set_values",
		manages: cloudObject{kind: "helm_release", name: "release_name", key: releaseKey, state: "release_state", scope: inCluster, fields: []field{
			{path: "chart_version", aspect: "chart version", spell: cloud.ChartVersion},
		}},
	},
}

func releaseKey(c *call) string {
	return cloud.HelmRelease(c.text("release_namespace"), c.text("release_name"))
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
	if graph.VariabilityOf(resource.Key) > graph.Input {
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
			manifests = cloud.Manifests(c.uncached().Read(found))
		}
		return "src", manifests
	case c.has("template"):
		for _, template := range cloud.ItemsOf(c.value("template")) {
			// Further options change the syntax.
			if options, _ := template.Fields(); len(options) == 1 {
				template = options["path"]
			}
			if found, ok := c.find("templates", cloud.TextOf(template)); ok && cloud.TextOf(template) != "" {
				manifests = append(manifests, cloud.Manifests(c.choose("template "+found, c.uncached().Render(found, "")))...)
			}
		}
		return "template", manifests
	}
	return "name", []graph.Value{{}}
}
