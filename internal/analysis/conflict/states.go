package conflict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A SharedState is two root modules that keep one state. Each owner is of one of them, and the other root lacks Lost.
type SharedState struct{ Lost, Other *graph.Owner }

// A DoubleImport is two resources into which one object is imported.
type DoubleImport struct{ Later, Earlier Imported }

// Imported is an import block and its resource.
type Imported struct {
	*graph.Owner
	graph.Import
}

// sharedStates leaves out roots with the same addresses, which take turns at one set of objects and destroy none.
func sharedStates(runs []*graph.Run) (shared []SharedState) {
	first := map[string]*graph.Run{}
	for _, run := range appliedRoots(runs) {
		if run.Hypothetical || run.Backend == nil || run.Backend.State == "" || onlyIn(run, &graph.Run{}) == nil {
			continue
		}
		switch other := first[run.Backend.State]; {
		case other == nil:
			first[run.Backend.State] = run
		case other.Entry == run.Entry:
		case onlyIn(run, other) != nil:
			shared = append(shared, SharedState{onlyIn(run, other), onlyIn(other, &graph.Run{})})
		case onlyIn(other, run) != nil:
			shared = append(shared, SharedState{onlyIn(other, run), onlyIn(run, &graph.Run{})})
		}
	}
	return shared
}

// onlyIn returns a resource that a run certainly makes, and for which the other has no block.
func onlyIn(run, other *graph.Run) *graph.Owner {
	declared := map[string]bool{}
	for _, owner := range other.Owners {
		declared[owner.Address.WithoutKeys().String()] = true
	}
	for _, owner := range run.Owners {
		address := owner.Address.WithoutKeys().String()
		if owner.When == graph.Always && !declared[address] && !slices.ContainsFunc(other.Moved, func(m graph.Moved) bool {
			return strings.HasPrefix(address, m.From.WithoutKeys().String())
		}) {
			return owner
		}
	}
	return nil
}

// doubleImports compares two roots, or two provider configurations, only by an id that names its account.
func doubleImports(runs []*graph.Run) (found []DoubleImport) {
	first := map[[3]string]Imported{}
	for _, run := range appliedRoots(runs) {
		if run.Hypothetical || len(run.Imports) == 0 {
			continue
		}
		owners := map[string]*graph.Owner{}
		for _, owner := range run.Owners {
			owners[owner.Address.String()] = owner
		}
		for _, block := range run.Imports {
			id, _ := block.ID.Text()
			owner := owners[block.To.String()]
			if owner == nil || id == "" || graph.VariabilityOf(id) > graph.Input || graph.And(block.When, owner.When) != graph.Always {
				continue
			}
			place := strings.Join([]string{run.Entry, run.Target, block.Provider, owner.Args["region"].Value.String(), owner.Args["project"].Value.String()}, "\n")
			if graph.Known(id) && (strings.HasPrefix(id, "arn:") || strings.HasPrefix(id, "/subscriptions/") || strings.HasPrefix(id, "projects/")) {
				place = ""
			} else if block.Provider == "" {
				continue
			}
			key := [3]string{owner.Type, id, place}
			if earlier, isSeen := first[key]; !isSeen {
				first[key] = Imported{owner, block}
			} else if earlier.Owner != owner && (earlier.Run == run || earlier.Run.Entry != run.Entry) {
				found = append(found, DoubleImport{Imported{owner, block}, earlier})
			}
		}
	}
	return found
}

// throughIDs finds the conflicts on an object that several roots know by its id. Only a followed output or data source
// gives two roots one symbol, and the id tells the account too.
func throughIDs(runs []*graph.Run) search {
	runs = slices.DeleteFunc(appliedRoots(runs), func(run *graph.Run) bool { return run.Hypothetical })
	ids := newSharedIDs(runs)
	var claims []*graph.Claim
	firstRoot, isShared := map[graph.Resource]string{}, map[graph.Resource]bool{}
	for _, run := range runs {
		for _, claim := range objectClaims(nil, run) {
			if object := ids.object(claim); isOwnID(object) || holdsSharedID(object.Key) {
				if claims = append(claims, claim); firstRoot[object] == "" {
					firstRoot[object] = run.Entry
				}
				isShared[object] = isShared[object] || firstRoot[object] != run.Entry
			}
		}
	}
	claims = slices.DeleteFunc(claims, func(claim *graph.Claim) bool { return !isShared[ids.object(claim)] })
	found := amongResources(claims, ids.object, Likely, func(a, b *graph.Claim) bool { return a.Owner.Run.Entry != b.Owner.Run.Entry })
	found.spansStates = true
	return found
}

// pairDeclarations gives a declaration without a rival the first one of the same object in another state. Their arguments
// may agree, but an object belongs in one state.
func (s *search) pairDeclarations(found pairings) {
	earlier := map[graph.Resource][]indexedClaim{} // one for each run
	for order, claim := range s.claims {
		// An unknown condition, such as on the workspace, may well pick one of the states.
		if claim.Aspect != graph.Declaration || claim.When != graph.Always {
			continue
		}
		later, object := indexedClaim{claim, order}, s.key(claim)
		others := earlier[object]
		for i := 0; i < len(others) && found.count(later, Likely) == 0; i++ {
			if rival := s.judge(later, others[i], []clash{{}}); rival.Grade == Likely && !keepOneState(claim.Owner.Run, rival.Owner.Run) {
				rival.MayAgree = true
				found[order] = []Rival{rival}
			}
		}
		if len(others) == 0 || others[len(others)-1].Owner.Run != claim.Owner.Run {
			earlier[object] = append(others, later)
		}
	}
}

func keepOneState(a, b *graph.Run) bool {
	return a.Backend != nil && b.Backend != nil && a.Backend.State != "" && a.Backend.State == b.Backend.State
}

func isOwnID(object graph.Resource) bool {
	for piece, variability := range graph.Pieces(object.Key) {
		if variability == graph.Input && strings.HasPrefix(graph.NameOf(piece), object.Kind+".") {
			return true
		}
	}
	return false
}

// placed returns a claim's object with the account that its root's provider is restricted to.
func placed(claim *graph.Claim) graph.Resource {
	object := claim.Object()
	object.Scope = inAccount(claim.Owner.Run, object.Scope)
	return object
}

func inAccount(run *graph.Run, scope string) string {
	if len(run.Accounts) == 0 {
		return scope
	}
	return graph.MapSymbols(scope, func(symbol string) string { return cmp.Or(run.Accounts[symbol], symbol) })
}

// environments holds, for each run with variable files, the known names of its objects by their owners.
type environments map[*graph.Run]map[string]string

func (e environments) add(claim *graph.Claim) {
	if run := claim.Owner.Run; len(run.VarFiles) > 0 && claim.Aspect == graph.Declaration {
		if e[run] == nil {
			e[run] = map[string]string{}
		}
		if slices.ContainsFunc(claim.Origins, func(o graph.Origin) bool { return o.At.File != nil && slices.Contains(run.VarFiles, o.At.File.Path) }) {
			e[run][claim.Owner.Name] = claim.Object().Key
		}
	}
}

// standSideBySide reports whether the variable files of two runs each give one resource a name of its own. Other files
// may be layers of one environment, or two sizes of it.
func (e environments) standSideBySide(a, b *graph.Run) bool {
	for owner := range e[a] {
		if name, ok := e[b][owner]; ok && name != e[a][owner] {
			return true
		}
	}
	return false
}
