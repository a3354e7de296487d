package cloud

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// clusterWide lists the built-in kinds that have no namespace, apart from those whose name starts with "cluster".
var clusterWide = []string{
	"namespace", "node", "persistentvolume", "storageclass", "priorityclass", "ingressclass", "runtimeclass", "csidriver",
	"customresourcedefinition", "apiservice", "mutatingwebhookconfiguration", "validatingwebhookconfiguration",
}

// KubernetesObject returns the resource of an object, whose key is empty if it has no kind or no name.
func KubernetesObject(apiVersion, kind, namespace, name string) graph.Resource {
	if kind == "" || name == "" || !graph.Known(kind) {
		return graph.Resource{}
	}
	kind = strings.ToLower(kind)
	if !slices.Contains(clusterWide, kind) && !strings.HasPrefix(kind, "cluster") {
		name = cmp.Or(namespace, "default") + "/" + name
	}
	// A custom kind may share its name with another.
	if group, _, _ := strings.Cut(apiVersion, "/"); strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") {
		kind += "." + group
	}
	return graph.Resource{Kind: "kubernetes_" + kind, Key: name}
}

// HelmRelease returns the key of a release.
func HelmRelease(namespace, name string) string {
	if name == "" {
		return ""
	}
	return cmp.Or(namespace, "default") + "/" + name
}

// IsSecret reports whether the object is a Kubernetes Secret.
func (o Object) IsSecret() bool { return o.Resource.Kind == "kubernetes_secret" }

// Manifest claims the fields of a Kubernetes manifest. Those that it leaves out stay as they are.
func (o Object) Manifest() {
	o.Entries("metadata.labels", "label", o.Get("metadata.labels"), Reach{})
	o.Entries("metadata.annotations", "annotation", o.Get("metadata.annotations"), Reach{})
	switch {
	case o.IsSecret():
		o.Entries("data", "data key", Each(o.Get("data"), decoded).AsSecret(), Reach{})
		o.Entries("stringData", "data key", o.Get("stringData").AsSecret(), Reach{})
	case o.Resource.Kind == "kubernetes_configmap":
		// A value is often a whole file.
		o.Entries("data", "data key", o.Get("data").AsSecret(), Reach{})
	}
	o.Spec("spec.template.spec.containers")
}

func decoded(data graph.Value) graph.Value {
	fields, _ := data.Fields()
	plain := make(map[string]graph.Value, len(fields))
	for key, field := range fields {
		if text, err := base64.StdEncoding.DecodeString(TextOf(field)); err == nil && field.IsSet() {
			plain[key] = graph.Text(string(text))
		}
	}
	return graph.Map(plain)
}

// Spec claims the type of a service, and the replicas and images of a workload whose containers are at a path.
func (o Object) Spec(containers string) {
	if o.Resource.Kind == "kubernetes_service" {
		o.Setting("spec.type", "type", nil)
	}
	o.Replicas("spec.replicas")
	for _, c := range o.Get(containers).Cases() {
		for _, container := range ItemsOf(c.Value) {
			if name := TextOf(Dig(container, "name")); name != "" && graph.Known(name) {
				o.under(c.When).scalar(steps(containers+".*.image"), name+" image", Dig(container, "image"), image)
			}
		}
	}
}

// Replicas claims a count. Scaling to zero is a stop, which a procedure may undo further down.
func (o Object) Replicas(path string) {
	for _, c := range o.Get(path).Cases() {
		claim := graph.Claim{Aspect: graph.Running, Demand: graph.Text("stopped"), Says: "is scaled to zero", When: c.When}
		switch Number(TextOf(c.Value)) {
		case "":
			continue
		case "0":
		default:
			o.under(c.When).scalar(steps(path), "replicas", c.Value, Number)
			claim.Demand, claim.Says = graph.Text("started"), "has replicas"
		}
		o.emit(steps(path), claim)
	}
}

func image(text string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(text, "docker.io/"), "library/"), ":latest")
}
