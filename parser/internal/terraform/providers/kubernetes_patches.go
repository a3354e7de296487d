package providers

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// patchOf claims all that one field manager holds in an object, since a server-side apply drops what its manager set
// before and now leaves out. kind is empty where an argument gives it. The source is the provider's issues 1690 and 2285.
func patchOf(kind string) func(Instance) []*graph.Claim {
	return func(in Instance) []*graph.Claim {
		manager := naming{
			&record{kind: "kubernetes_field_manager", scope: inKubeCluster, provider: recordOf(in.Type).provider},
			nameParts(strings.Fields("kind=" + kind + " metadata.namespace=default metadata.name field_manager=Terraform")),
		}
		return manager.demand(in, graph.Claim{
			Aspect: "fields", Says: "gets all of its fields", Provider: &graph.ProviderClaim{Form: graph.FieldManager},
		}, "api_version", "force")
	}
}
