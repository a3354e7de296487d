package cloud

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

// maxManifestParts is as many values as a YAML text may stand for.
const maxManifestParts = 1_000_000

// Manifests returns the Kubernetes objects in a mapping, a list or YAML text. Text that is no YAML holds none.
func Manifests(value graph.Value) []graph.Value {
	var manifests []graph.Value
	for _, item := range ItemsOf(value) {
		for _, document := range documentsOf(item) {
			if items, isList := Dig(document, "items").Items(); isList && strings.HasSuffix(TextOf(Dig(document, "kind")), "List") {
				manifests = append(manifests, items...)
			} else if _, isMap := document.Fields(); isMap {
				manifests = append(manifests, document)
			}
		}
	}
	return manifests
}

func documentsOf(value graph.Value) []graph.Value {
	text, isText := value.Text()
	if !isText {
		return []graph.Value{value}
	}
	nodes, err := yaml.Parse(text)
	if err != nil {
		return nil
	}
	var documents []graph.Value
	budget := maxManifestParts
	for _, node := range nodes {
		document := valueOf(node, &budget)
		if value.IsSecret() {
			document = document.AsSecret()
		}
		documents = append(documents, ItemsOf(document)...)
	}
	return documents
}

func valueOf(node *yaml.Node, budget *int) graph.Value {
	switch *budget--; {
	case *budget < 0 || node != nil && node.Tag != "":
		return Unknown()
	case node.IsNull():
		return graph.Value{}
	case node.Kind == yaml.Sequence:
		items := make([]graph.Value, len(node.Items))
		for i, item := range node.Items {
			items[i] = valueOf(item, budget)
		}
		return graph.List(items)
	case node.Kind == yaml.Mapping:
		fields := make(map[string]graph.Value, len(node.Pairs))
		for _, pair := range node.Pairs {
			fields[pair.Key.String()] = valueOf(pair.Value, budget)
		}
		return graph.Map(fields)
	}
	return graph.Text(fmt.Sprint(node.Value))
}

// HoldsSecret reports whether a value may hold the data of a Kubernetes Secret.
func HoldsSecret(value graph.Value) bool {
	return slices.ContainsFunc(value.Cases(), func(c graph.Case) bool {
		text, _ := c.Value.Text()
		manifests := Manifests(c.Value)
		return len(manifests) == 0 && strings.Contains(text, "Secret") || slices.ContainsFunc(manifests, func(manifest graph.Value) bool {
			kind := TextOf(Dig(manifest, "kind"))
			hasData := Dig(manifest, "data").IsSet() || Dig(manifest, "stringData").IsSet()
			return hasData && (kind == "" || !graph.Known(kind) || strings.EqualFold(kind, "Secret"))
		})
	})
}
