package terraform

import (
	"maps"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// Code returns graph.Graph.Code for some runs. A resource block has an owner even if it is never applied.
func Code(runs []*graph.Run) []*graph.CodeFile {
	blocks := map[string]map[int]*graph.Owner{}
	for _, run := range runs {
		for _, owner := range run.Owners {
			if owner.Installed || owner.Type == graph.ModuleCall {
				continue
			}
			name := owner.At.File.Path
			if blocks[name] == nil {
				blocks[name] = map[int]*graph.Owner{}
			}
			blocks[name][owner.At.Start] = owner
		}
	}
	var files []*graph.CodeFile
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		file := &graph.CodeFile{Tool: graph.Terraform, Path: name, Walked: true}
		for _, start := range slices.Sorted(maps.Keys(blocks[name])) {
			owner := blocks[name][start]
			file.Statements = append(file.Statements, graph.Statement{At: owner.At, Body: owner.Body, Type: owner.Type})
		}
		files = append(files, file)
	}
	return files
}
