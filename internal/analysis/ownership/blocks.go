package ownership

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// A blockQuery is a query as users of Terraform mean it: an address, an ARN, TYPE:NAME or a bare name.
type blockQuery struct {
	text    string
	address graph.Address
	names   []string
	// fits tells the kinds and types that the names may be of.
	fits func(kind string) bool
}

func parseBlockQuery(text string) blockQuery {
	q := blockQuery{text, graph.ParseAddress(text), []string{text}, func(string) bool { return true }}
	const arnFields = 6
	if fields := strings.SplitN(text, ":", arnFields); len(fields) == arnFields && fields[0] == "arn" {
		service, noun, name := fields[2], fields[2], strings.TrimSuffix(fields[5], ":*")
		if i := strings.IndexAny(name, ":/"); i >= 0 && service != "s3" {
			noun, name = name[:i], name[i+1:]
		}
		// A parameter's ARN drops the slash that starts its name, and one of IAM has a path before it.
		if q.names = append(q.names, name, "/"+name); service == "iam" {
			q.names = append(q.names, path.Base(name))
		}
		noun = strings.ToLower(strings.ReplaceAll(noun, "-", ""))
		q.fits = func(kind string) bool {
			return strings.HasPrefix(kind, "aws_") && strings.Contains(strings.ReplaceAll(kind, "_", ""), noun)
		}
	} else if wanted, name, ok := strings.Cut(text, ":"); ok && strings.Contains(wanted, "_") {
		q.names, q.fits = []string{name}, func(kind string) bool { return kind == wanted }
	}
	return q
}

// addresses reports whether the query is the address of an instance, of its block or of a module above it.
func (q blockQuery) addresses(owner *graph.Owner) bool {
	return len(q.address) > 0 && len(q.address) <= len(owner.Address) &&
		slices.EqualFunc(q.address, owner.Address[:len(q.address)], func(asked, part graph.AddressPart) bool {
			return asked.Type == part.Type && asked.Name == part.Name && (asked.Key == "" || asked.Key == graph.Display(part.Key))
		})
}

// callsBy reports whether an owner's argument "name" is the one asked for.
func (q blockQuery) callsBy(owner *graph.Owner) bool {
	name := owner.Args["name"].Value
	return !name.IsSecret() && q.fits(owner.Type) && slices.ContainsFunc(q.names, name.Is)
}

func (q blockQuery) finds(r *Resource) bool {
	// The keys of Azure and Kubernetes start with a group or a namespace.
	isNamed := q.fits(r.identity.kind) && (slices.Contains(q.names, r.identity.key) || path.Base(r.identity.key) == q.text)
	return slices.ContainsFunc(r.claims, func(claim *graph.Claim) bool {
		owner := claim.Owner
		return owner.Address != nil && (q.addresses(owner) ||
			!r.Hidden && r.identity.kind != graph.FileKind && (isNamed || r.identity.kind == owner.Type && q.callsBy(owner)))
	})
}

// Unclaiming returns one owner for each Terraform block that a query means and that claims nothing. It is one that is
// applied, if there is any.
func (x *Index) Unclaiming(query string) (owners []*graph.Owner) {
	q, at, claims := parseBlockQuery(query), map[place]int{}, map[place]bool{}
	for owner := range x.graph.Owners() {
		if owner.Address == nil || !q.addresses(owner) && !q.callsBy(owner) && owner.Type != query {
			continue
		}
		block := placeOf(owner.At)
		claims[block] = claims[block] || len(owner.Claims) > 0
		if i, isListed := at[block]; !isListed {
			at[block], owners = len(owners), append(owners, owner)
		} else if owners[i].When == graph.Never {
			owners[i] = owner
		}
	}
	return slices.DeleteFunc(owners, func(owner *graph.Owner) bool { return claims[placeOf(owner.At)] })
}
