package ownership

import (
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/printable"
)

// A Call is a module block, or a Terragrunt unit, as one root module reaches it.
type Call struct {
	// Address has no instance keys. It is empty for a Terragrunt unit.
	Address string
	// Root and Module are the folders of the root module and of the one that is called.
	Root, Module string
	At           graph.Span
}

// FolderOf returns the folder of the role or the Terraform module that holds an owner, or "".
func FolderOf(owner *graph.Owner) string {
	switch {
	case owner.Role != "":
		return printable.Line(owner.Routine)
	case owner.Run.Tool == graph.Terraform:
		return folderAt(owner.At)
	}
	return ""
}

func folderAt(at graph.Span) string { return printable.Line(path.Dir(placeOf(at).path)) }

// CallsOf returns the calls that lead to a Terraform resource, outermost first.
func (x *Index) CallsOf(owner *graph.Owner) []Call {
	if owner.Run.Tool != graph.Terraform {
		return nil
	}
	var calls []Call
	root, module := printable.Line(owner.Run.Entry), FolderOf(owner)
	for step := owner.Via; step != nil && step.Kind == graph.ModuleStep; step = step.Parent {
		calls = append(calls, Call{printable.Line(step.Address.WithoutKeys().String()), root, module, step.At})
		module = folderAt(step.At)
	}
	if unit := x.graph.Files[path.Join(owner.Run.Entry, "terragrunt.hcl")]; unit != nil && module != root {
		calls = append(calls, Call{Root: root, Module: module, At: graph.Span{File: unit}})
	}
	slices.Reverse(calls)
	return calls
}
