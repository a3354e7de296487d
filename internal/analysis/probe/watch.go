package probe

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A watch is what one probe looks at.
type watch struct {
	*graph.Probe
	task *graph.Owner
	// symbol is the part of its result that a guard tests.
	symbol string
	// isThere tells that only a removal would change its answer.
	isThere bool
}

// isDisturbedBy reports whether a task may change what the probe sees.
func (w watch) isDisturbedBy(other *graph.Owner) bool {
	if other.ReadOnly || other.At == w.task.At {
		return false
	}
	mayChange := slices.ContainsFunc(w.Services, func(name string) bool { return w.mayChangeService(other, name) }) ||
		slices.ContainsFunc(w.Paths, func(file string) bool {
			if w.isThere {
				return w.mayRemove(other, file)
			}
			return mayChangePath(other, file)
		})
	return mayChange && other.Impact().Kind != graph.OnlyReads
}

// guards reports whether a task depends on the probe's result, and so may be there to change it.
func (w watch) guards(other *graph.Owner) bool {
	return slices.ContainsFunc(other.Reads, func(result graph.Result) bool { return result.At == w.task.At }) ||
		other.FirstRun.Tests(func(subject string) bool { return strings.Contains(subject, w.symbol) })
}

// onlyWritesFiles reports whether all that a command does is in the paths of its impact.
func onlyWritesFiles(impact graph.Impact) bool {
	return len(impact.Paths) > 0 && !impact.Elsewhere && !impact.IsPartial
}

func isOpaque(task *graph.Owner) bool { return task.Unmodelled || task.Module.Has(graph.RunsCommand) }

func (w watch) mayChangeService(other *graph.Owner, name string) bool {
	family, _, _ := strings.Cut(strings.ToLower(name), "@")
	switch {
	case other.Module.Has(graph.Installs):
		// A package starts its service, which often has another name.
		return w.guards(other) || other.Routine == w.task.Routine || mentions(other, family)
	case isOpaque(other):
		return (w.guards(other) || mentions(other, family)) && !onlyWritesFiles(other.Impact())
	}
	isService := func(r graph.Resource) bool {
		return r.Kind == "service" && graph.Compare(graph.Text(r.Key), graph.Text(name)) != graph.Different
	}
	return slices.ContainsFunc(other.Claims, func(claim *graph.Claim) bool { return isService(claim.Resource) }) ||
		slices.ContainsFunc(other.Churn, func(reason graph.Churn) bool { return isService(reason.Resource) })
}

// transient are the folders whose entries go by themselves, with a process or a boot.
var transient = []string{"/tmp", "/var/tmp", "/run", "/var/run", "/var/lock", "/proc", "/sys", "/dev"}

func (w watch) mayRemove(other *graph.Owner, file string) bool {
	if slices.ContainsFunc(transient, func(folder string) bool { return isWithin(file, folder) }) {
		return mayChangePath(other, file)
	}
	if isOpaque(other) {
		impact := other.Impact()
		if w.guards(other) && !onlyWritesFiles(impact) || mentions(other, strings.ToLower(path.Base(file))) ||
			slices.ContainsFunc(impact.Paths, func(written string) bool { return mayHold(beforeWildcard(written), file) }) {
			return true
		}
	}
	return slices.ContainsFunc(other.Claims, func(claim *graph.Claim) bool {
		if claim.Resource.Kind != graph.FileKind {
			return claim.Removes()
		}
		return (claim.Removes() || claim.Purge != nil) && mayHold(claim.Resource.Key, file)
	})
}

// mayChangePath trusts only the tasks that write single files. A package, a service or an account may bring any path.
func mayChangePath(other *graph.Owner, file string) bool {
	return isOpaque(other) || len(other.Claims) == 0 || slices.ContainsFunc(other.Claims, func(claim *graph.Claim) bool {
		key := claim.Resource.Key
		isPlainFolder := other.Type == "ansible.builtin.file" && other.Args["state"].Value.Is("directory") && !claim.Subtree
		return claim.Resource.Kind != graph.FileKind || !graph.Known(key) || isWithin(key, file) || !isPlainFolder && mayHold(key, file)
	})
}

// beforeWildcard returns the clean path that holds all that a pattern matches.
func beforeWildcard(pattern string) string {
	if at := strings.IndexAny(pattern, "*?["); at >= 0 && graph.Known(pattern) {
		return path.Dir(pattern[:at])
	}
	return path.Clean(pattern)
}

func isWithin(file, folder string) bool {
	return strings.HasPrefix(file+"/", strings.TrimSuffix(folder, "/")+"/")
}

// mayHold reports whether a part-known path may be a file or a folder above it.
func mayHold(key, file string) bool {
	for ; file != "/"; file = path.Dir(file) {
		if graph.Compare(graph.Text(key), graph.Text(file)) != graph.Different {
			return true
		}
	}
	return false
}

// mentions looks for a word in lower case among the arguments.
func mentions(task *graph.Owner, word string) bool {
	for _, arg := range task.Args {
		for text := range arg.Value.Texts() {
			if strings.Contains(strings.ToLower(text), word) {
				return true
			}
		}
	}
	return false
}
