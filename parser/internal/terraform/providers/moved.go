package providers

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// movedBy returns what schedules, the cluster autoscaler and automatic upgrades move, and what fixes the same.
func movedBy(in Instance) []graph.Size {
	switch in.Type {
	case "aws_autoscaling_group":
		return slices.Concat(fixes("min_size", "group min_size", true)(in), fixes("max_size", "group max_size", true)(in))
	case "aws_autoscaling_schedule":
		return slices.Concat(scheduled(in, "desired_capacity", "group"), scheduled(in, "min_size", "group min_size"), scheduled(in, "max_size", "group max_size"))
	case "aws_eks_node_group":
		return nodeGroupSize(in)
	case "helm_release":
		return clusterAutoscaler(in)
	case "aws_db_instance": // hashicorp/terraform#22462
		isFull := graph.Or(
			graph.And(in.get("engine").WhenIs("postgres"), whenSpelled(in.get("engine_version"), `^\d\d\.\d+$`)),
			graph.And(whenSpelled(in.get("engine"), `^(postgres|mysql|mariadb)$`), whenSpelled(in.get("engine_version"), `^\d+\.\d+\.\d+$`)))
		return upgraded(in, "engine_version", "auto_minor_version_upgrade", graph.And(isFull, switchAt("auto_minor_version_upgrade", true)(in)))
	case "azurerm_kubernetes_cluster": // Azure/terraform-azurerm-aks#281. Before azurerm 4.0 the channel had the second name.
		return slices.Concat(upgradeChannel(in, "automatic_upgrade_channel"), upgradeChannel(in, "automatic_channel_upgrade"))
	case "google_container_node_pool": // its page, under version. A version from a data source follows the upgrades.
		return upgraded(in, "version", "management", graph.And(whenSpelled(in.get("version"), `^\d[\w.-]*$`), switchAt("management.auto_upgrade", true)(in)))
	}
	return nil
}

// scheduled returns a number that a schedule gives its group. With -1 it leaves the number alone.
func scheduled(in Instance, argument, family string) []graph.Size {
	value := in.get(argument)
	isGiven := value.When(func(v graph.Value) *graph.Condition { return graph.If(v.IsSet() && !v.Is("-1")) })
	size := newSize(in, argument, isGiven, sizeKeys(family, textsOf(in.get("autoscaling_group_name"))))
	size.Value = value
	return []graph.Size{size}
}

// nodeGroupSize fixes nothing where the bounds leave the autoscaler no room.
func nodeGroupSize(in Instance) []graph.Size {
	if graph.Compare(in.get("scaling_config.min_size"), in.get("scaling_config.max_size")) == graph.Same {
		return nil
	}
	sizes := fixedSize(in, "scaling_config.desired_size", true, nil)
	for i := range sizes {
		sizes[i].Keys = clusterKeys(in, textsOf(in.get("cluster_name")))
	}
	return sizes
}

var discoveredCluster = lazy.Regexp(`(?m)\bclusterName"?\s*:\s*["']?([^"',}\s]+)`)

// clusterAutoscaler finds the cluster in the chart's values, or else by the endpoint that the provider talks to.
func clusterAutoscaler(in Instance) []graph.Size {
	if chart, _ := in.get("chart").Text(); path.Base(chart) != "cluster-autoscaler" {
		return nil
	}
	var clusters []string
	for _, setting := range cloud.ItemsOf(in.get("set")) {
		if cloud.Dig(setting, "name").Is("autoDiscovery.clusterName") {
			clusters = append(clusters, textsOf(cloud.Dig(setting, "value"))...)
		}
	}
	// A later document overrides an earlier one, and set overrides all.
	for _, values := range slices.Backward(cloud.ItemsOf(in.Document("values"))) {
		text, isText := values.Text()
		switch match := discoveredCluster().FindStringSubmatch(text); {
		case clusters != nil:
		case match != nil:
			clusters = match[1:]
		case !isText:
			clusters = textsOf(cloud.Dig(values, "autoDiscovery.clusterName"))
		}
	}
	if clusters == nil {
		clusters = textsOf(cloud.Dig(in.Provider("kubernetes"), "host"))
	}
	return []graph.Size{{When: in.When, At: in.Args["chart"].At, Keys: clusterKeys(in, clusters)}}
}

// clusterKeys spells EKS clusters by name, whichever of their attributes the texts refer to.
func clusterKeys(in Instance, texts []string) []string {
	var names []string
	for _, text := range texts {
		if cluster, _, ok := in.Referent(text); ok && cluster.Type == "aws_eks_cluster" {
			names = append(names, textsOf(cluster.get("name"))...)
		} else {
			names = append(names, text)
		}
	}
	return sizeKeys("nodes of cluster", names)
}

// upgradeChannel lets the patch channel move within a minor version. The other two leave it.
func upgradeChannel(in Instance, channel string) []graph.Size {
	version := in.get("kubernetes_version")
	return upgraded(in, "kubernetes_version", channel, graph.Or(
		graph.And(in.get(channel).WhenIs("patch"), whenSpelled(version, `^\d+\.\d+\.\d+$`)),
		graph.And(whenSpelled(in.get(channel), `^(stable|rapid)$`), whenSpelled(version, `^\d[\d.]*$`))))
}

// upgraded returns the two sides of a version that a resource both pins and has upgraded.
func upgraded(in Instance, argument, by string, when *graph.Condition) []graph.Size {
	if when == graph.Never {
		return nil
	}
	keys := []string{"version/" + in.Name + "/" + by}
	sizes := fixedSize(in, argument, false, nil)
	for i := range sizes {
		sizes[i].Keys = keys
	}
	return append(sizes, graph.Size{Keys: keys, IsUpgrade: true, When: graph.And(in.When, when), At: in.argument(by).At})
}
