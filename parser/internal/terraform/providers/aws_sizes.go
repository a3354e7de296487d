package providers

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const desiredCount = "ecs:service:DesiredCount"

func ecsServiceSize(in Instance) []graph.Size {
	var keys []string
	for _, cluster := range textsOf(in.get("cluster"), "default") {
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

func tableSizes(in Instance) []graph.Size {
	names, table := ownTexts(in, "name", "id"), []string{"table"}
	return slices.Concat(
		fixedSize(in, "read_capacity", true, sizeKeys("dynamodb:table:ReadCapacityUnits", table, names)),
		fixedSize(in, "write_capacity", true, sizeKeys("dynamodb:table:WriteCapacityUnits", table, names)),
		indexSizes(in, names),
	)
}

// indexSizes treats any ignored part of the indexes as ignoring all: they are a set, which has no positions.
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
	for _, id := range textsOf(in.get("resource_id")) {
		for _, dimension := range textsOf(in.get("scalable_dimension")) {
			if dimension == desiredCount {
				keys = append(keys, serviceKeys(in, path.Base(path.Dir(id)), []string{path.Base(id)}, "target", "service")...)
			} else {
				keys = append(keys, dimension+"/"+id)
			}
		}
	}
	return []graph.Size{newSize(in, "resource_id", graph.Always, keys)}
}
