package providers

import (
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const contentArguments = "content sensitive_content content_base64"

var local = provider{source: "hashicorp/local 2.9", records: []record{
	{types: "local_file local_sensitive_file", claims: localFile, secrets: contentArguments, facts: graph.ResourceType{EditLooksDeleted: true}},
}}

// LocalPath returns the clean path that a file name means to a root module. A name that starts with a symbol may be
// absolute, so it stays as it is.
func LocalPath(root, name string) string {
	if graph.StartsWithSymbol(name) || path.IsAbs(name) {
		return path.Clean(name)
	}
	return graph.ProjectDir + "/" + path.Join(root, name)
}

func localFile(in Instance) []*graph.Claim {
	filename := in.Args["filename"]
	demands := slices.Concat([]graph.Claim{{
		Aspect: graph.Exists, Demand: graph.Text("file"), Says: "is a file", At: filename.At, Origins: filename.Origins,
	}}, contentClaims(in), modeClaims(in))
	var claims []*graph.Claim
	for _, c := range filename.Value.Cases() {
		name, ok := c.Value.Text()
		if !ok || name == "" {
			continue
		}
		key := LocalPath(in.Run.Entry, name)
		if c.Value.IsSecret() {
			key = graph.Symbol(max(graph.Input, graph.VariabilityOf(key)), "sensitive path", key)
		}
		for _, claim := range demands {
			claim.Resource = graph.Resource{Kind: graph.FileKind, Scope: graph.Controller, Key: key}
			claim.When = graph.And(c.When, claim.When)
			claims = append(claims, &claim)
		}
	}
	return claims
}

// contentClaims does not ask ignore_changes: the provider takes a file that was edited for one that is gone.
func contentClaims(in Instance) []graph.Claim {
	var claims []graph.Claim
	for name := range strings.FieldsSeq(contentArguments + " source") {
		arg := in.Args[name]
		for _, c := range arg.Value.Cases() {
			if text, ok := c.Value.Text(); ok {
				claims = append(claims, graph.Claim{
					Aspect: graph.Content, Demand: graph.Text(contentOf(in, name, text)).AsSecret(),
					When: c.When, Says: "gets its content", At: arg.At, Origins: arg.Origins,
				})
			}
		}
	}
	return claims
}

func contentOf(in Instance, argument, text string) string {
	switch argument {
	case "source":
		text = LocalPath(in.Run.Entry, text)
	case "content_base64":
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			return string(decoded)
		}
	default:
		return text
	}
	return graph.Symbol(max(graph.Input, graph.VariabilityOf(text)), argument, text)
}

// modeClaims leaves out the default mode: a block that names none demands none.
func modeClaims(in Instance) []graph.Claim {
	var claims []graph.Claim
	arg := in.Args["file_permission"]
	for _, c := range arg.Value.Cases() {
		mode, ok := c.Value.Text()
		if !ok || in.Lifecycle.Ignores("file_permission") {
			continue
		}
		if bits, err := strconv.ParseUint(mode, 8, 12); err == nil {
			mode = fmt.Sprintf("%04o", bits)
		}
		claim := graph.Claim{
			Aspect: "mode", Demand: graph.Text(mode), When: c.When,
			Says: "gets mode " + graph.Display(mode), At: arg.At, Origins: arg.Origins,
		}
		if c.Value.IsSecret() {
			claim.Demand, claim.Says = claim.Demand.AsSecret(), "gets a sensitive mode"
		}
		claims = append(claims, claim)
	}
	return claims
}
