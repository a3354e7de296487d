package providers

func kubernetesReadBacks() []readBack {
	return []readBack{{
		types: "kubernetes_cluster_role_binding kubernetes_role_binding", paths: "role_ref.api_group", when: equals(""),
		since: "Kubernetes fills in an empty group", remedy: `set api_group = "rbac.authorization.k8s.io"`, source: "#329, #283",
	}}
}
