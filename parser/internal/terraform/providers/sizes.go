package providers

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A sizeRow tells which counts a type fixes or scales.
type sizeRow struct {
	types  []string
	source string
	sizes  func(Instance) []graph.Size
}

var sizeRows = []sizeRow{
	{[]string{"aws_ecs_service"}, "aws, r/ecs_service", ecsServiceSize},
	{[]string{"aws_dynamodb_table"}, "aws, r/dynamodb_table", tableSizes},
	{[]string{"aws_appautoscaling_target"}, "aws, r/appautoscaling_target", scalingTarget},
	{[]string{"aws_autoscaling_group"}, "aws, r/autoscaling_policy", func(in Instance) []graph.Size {
		return fixedSize(in, "desired_capacity", false, sizeKeys("group", ownTexts(in, "name", "id")))
	}},
	{[]string{"aws_autoscaling_policy"}, "aws, r/autoscaling_policy", func(in Instance) []graph.Size {
		return scaledSize(in, "autoscaling_group_name", switchedOn(in, "enabled", true), sizeKeys("group", textsAt(in, "autoscaling_group_name")))
	}},
	{[]string{"kubernetes_deployment", "kubernetes_deployment_v1"}, "kubernetes, issue 584", workloadSize("Deployment")},
	{[]string{"kubernetes_stateful_set", "kubernetes_stateful_set_v1"}, "kubernetes, issue 584", workloadSize("StatefulSet")},
	{[]string{
		"kubernetes_horizontal_pod_autoscaler", "kubernetes_horizontal_pod_autoscaler_v1",
		"kubernetes_horizontal_pod_autoscaler_v2", "kubernetes_horizontal_pod_autoscaler_v2beta2",
	}, "kubernetes, issue 584", podAutoscaler},
	{[]string{"google_container_node_pool"}, "google 7.45, r/container_node_pool", func(in Instance) []graph.Size {
		scales := graph.And(isWritten(in, "autoscaling[0]"), graph.Not(switchedOn(in, "ignore_node_count_changes", false)))
		return selfScaled(in, "node_count", "autoscaling", scales)
	}},
	{
		[]string{"google_compute_instance_group_manager", "google_compute_region_instance_group_manager"},
		"google 7.45, r/compute_instance_group_manager", func(in Instance) []graph.Size {
			return fixedSize(in, "target_size", false, sizeKeys("manager", ownTexts(in, "id", "self_link", "name")))
		},
	},
	{[]string{"google_compute_autoscaler", "google_compute_region_autoscaler"}, "google 7.45, r/compute_autoscaler", func(in Instance) []graph.Size {
		isOn := holdsAt(in, "autoscaling_policy[0].mode", func(mode graph.Value) bool { return !mode.Is("OFF") })
		return scaledSize(in, "target", isOn, sizeKeys("manager", textsAt(in, "target")))
	}},
	{[]string{"google_sql_database_instance"}, "google 7.45, r/sql_database_instance", func(in Instance) []graph.Size {
		return selfScaled(in, "settings[0].disk_size", "settings", switchedOn(in, "settings[0].disk_autoresize", true))
	}},
	{[]string{"azurerm_kubernetes_cluster_node_pool"}, "azurerm 5.2, r/kubernetes_cluster_node_pool", nodePoolSize("")},
	{[]string{"azurerm_kubernetes_cluster"}, "azurerm 5.2, r/kubernetes_cluster", nodePoolSize("default_node_pool[0].")},
	{
		[]string{"azurerm_linux_virtual_machine_scale_set", "azurerm_windows_virtual_machine_scale_set"},
		"azurerm 5.2, r/linux_virtual_machine_scale_set", func(in Instance) []graph.Size {
			return fixedSize(in, "instances", true, sizeKeys("scale set", ownTexts(in, "id")))
		},
	},
	{[]string{"azurerm_monitor_autoscale_setting"}, "azurerm 5.2, r/monitor_autoscale_setting", func(in Instance) []graph.Size {
		return scaledSize(in, "target_resource_id", switchedOn(in, "enabled", true), sizeKeys("scale set", textsAt(in, "target_resource_id")))
	}},
}

// Sizes returns the counts that an instance fixes, without handing them over, and those that it scales.
func Sizes(in Instance) []graph.Size {
	i := slices.IndexFunc(sizeRows, func(r sizeRow) bool { return slices.Contains(r.types, in.Type) })
	if i < 0 || in.When == graph.Never {
		return nil
	}
	return slices.DeleteFunc(sizeRows[i].sizes(in), func(size graph.Size) bool { return size.When == graph.Never })
}

const desiredCount = "ecs:service:DesiredCount"

func ecsServiceSize(in Instance) []graph.Size {
	clusters := textsAt(in, "cluster")
	if clusters == nil {
		clusters = []string{"default"}
	}
	var keys []string
	for _, cluster := range clusters {
		keys = append(keys, serviceKeys(in, path.Base(cluster), ownTexts(in, "name"), "service", "target")...)
	}
	return fixedSize(in, "desired_count", true, keys)
}

// serviceKeys spells an ECS service for one side. One side may have the cluster's ARN and the other its name, so where
// either is unknown, a service and a target in one module instance meet on the service's name alone.
func serviceKeys(in Instance, cluster string, names []string, side, otherSide string) []string {
	module, _, _ := strings.Cut(in.Name, in.Type+".")
	spellings := []string{cluster, module + " unknown to the " + otherSide}
	if !graph.Known(cluster) {
		spellings = append(spellings, module+" unknown to the "+side)
	}
	return sizeKeys(desiredCount, spellings, names)
}

// EndsInName reports whether an attribute is an ARN whose last part is the resource's name (aws, r/ecs_cluster).
func EndsInName(resourceType, attribute string) bool {
	return resourceType == "aws_ecs_cluster" && (attribute == "id" || attribute == "arn")
}

func tableSizes(in Instance) []graph.Size {
	names, table := ownTexts(in, "name", "id"), []string{"table"}
	return slices.Concat(
		fixedSize(in, "read_capacity", true, sizeKeys("dynamodb:table:ReadCapacityUnits", table, names)),
		fixedSize(in, "write_capacity", true, sizeKeys("dynamodb:table:WriteCapacityUnits", table, names)),
		indexSizes(in, names),
	)
}

// indexSizes treats any ignored part of the indexes as a hand-over: they are a set, which has no positions.
func indexSizes(in Instance, tables []string) []graph.Size {
	const argument = "global_secondary_index"
	var sizes []graph.Size
	indexes, _ := in.Args[argument].Value.Items()
	for _, index := range indexes {
		fields, _ := index.Fields()
		name, _ := fields["name"].Text()
		for _, unit := range []string{"Read", "Write"} {
			if fields[strings.ToLower(unit)+"_capacity"].IsSet() {
				keys := sizeKeys("dynamodb:index:"+unit+"CapacityUnits", []string{"table"}, tables, []string{"index/" + name})
				sizes = append(sizes, fixedSize(in, argument, true, keys)...)
			}
		}
	}
	return sizes
}

func scalingTarget(in Instance) []graph.Size {
	var keys []string
	for _, id := range textsAt(in, "resource_id") {
		for _, dimension := range textsAt(in, "scalable_dimension") {
			if dimension == desiredCount {
				keys = append(keys, serviceKeys(in, path.Base(path.Dir(id)), []string{path.Base(id)}, "target", "service")...)
			} else {
				keys = append(keys, dimension+"/"+id)
			}
		}
	}
	return scaledSize(in, "resource_id", nil, keys)
}

func workloadSize(kind string) func(Instance) []graph.Size {
	return func(in Instance) []graph.Size {
		// A reference to a nested block is a symbol, so the autoscaler may hold either that or the text.
		keys := slices.Concat(
			sizeKeys(kind, namespacesOf(in), textsAt(in, "metadata[0].name")),
			sizeKeys(kind, nestedSymbol(in, "metadata", "0", "namespace"), textsAt(in, "metadata[0].name")),
			sizeKeys(kind, nestedSymbol(in, "metadata", "0", "name")),
		)
		return fixedSize(in, "spec[0].replicas", false, keys)
	}
}

func podAutoscaler(in Instance) []graph.Size {
	var keys []string
	names := textsAt(in, "spec[0].scale_target_ref[0].name")
	for _, kind := range textsAt(in, "spec[0].scale_target_ref[0].kind") {
		keys = slices.Concat(keys, sizeKeys(kind, namespacesOf(in), names), sizeKeys(kind, names))
	}
	return scaledSize(in, "spec", nil, keys)
}

func namespacesOf(in Instance) []string {
	if namespaces := textsAt(in, "metadata[0].namespace"); namespaces != nil {
		return namespaces
	}
	return []string{"default"}
}

func nestedSymbol(in Instance, steps ...string) []string {
	text, _ := in.Reference(steps...).Text()
	return []string{text}
}

// nodePoolSize reads the switch under both names: it was enable_auto_scaling before azurerm 4.0.
func nodePoolSize(prefix string) func(Instance) []graph.Size {
	return func(in Instance) []graph.Size {
		return slices.Concat(
			selfScaled(in, prefix+"node_count", prefix+"auto_scaling_enabled", switchedOn(in, prefix+"auto_scaling_enabled", false)),
			selfScaled(in, prefix+"node_count", prefix+"enable_auto_scaling", switchedOn(in, prefix+"enable_auto_scaling", false)),
		)
	}
}
