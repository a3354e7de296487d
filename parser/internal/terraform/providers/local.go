package providers

import (
	"encoding/base64"
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

const contentArguments = "content sensitive_content content_base64"

var local = provider{source: "hashicorp/local 2.9", records: []record{
	{types: "local_file local_sensitive_file", claims: localFile, secrets: contentArguments, facts: graph.ResourceType{EditLooksDeleted: true}},
}}

// FileArguments returns those of a data source that name a file or a folder to read. The source is the docs of
// hashicorp/local and hashicorp/archive.
func FileArguments(dataType string) []string {
	switch dataType {
	case "local_file", "local_sensitive_file":
		return []string{"filename"}
	case "archive_file":
		return []string{"source_file", "source_dir"}
	}
	return nil
}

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
	demands := []graph.Claim{{Aspect: graph.Exists, Demand: graph.Text("file"), Says: "is a file", At: filename.At, Origins: filename.Origins}}
	for name := range strings.FieldsSeq(contentArguments + " source") {
		arg := in.Args[name]
		for _, c := range arg.Value.Cases() {
			// Ignoring the content does not give it up: the provider takes a file that was edited for one that is gone.
			if _, isText := c.Value.Text(); isText {
				claim := fileDemand(in, name, c.Value)
				claim.When, claim.At, claim.Origins = c.When, arg.At, arg.Origins
				demands = append(demands, claim)
			}
		}
	}
	var claims []*graph.Claim
	for _, c := range filename.Value.Cases() {
		name, ok := c.Value.Text()
		if !ok || name == "" {
			continue
		}
		key := LocalPath(in.Run.Entry, name)
		if c.Value.IsSecret() {
			key = unknownFrom("sensitive path", key)
		}
		for _, claim := range demands {
			claim.Resource = graph.Resource{Kind: graph.FileKind, Scope: graph.Controller, Key: key}
			claim.When = graph.And(c.When, claim.When)
			claims = append(claims, &claim)
		}
	}
	return claims
}

// fileDemand returns what one argument demands. The mode is no demand: the provider sets it once and never reads it.
func fileDemand(in Instance, argument string, value graph.Value) graph.Claim {
	text, _ := value.Text()
	switch argument {
	case "source":
		text = unknownFrom(argument, LocalPath(in.Run.Entry, text))
	case "content_base64":
		decoded, err := base64.StdEncoding.DecodeString(text)
		if text = unknownFrom(argument, text); err == nil {
			text = string(decoded)
		}
	}
	return graph.Claim{Aspect: graph.Content, Demand: graph.Text(text).AsSecret(), Says: "gets its content"}
}

func unknownFrom(name, text string) string {
	return graph.Symbol(max(graph.Input, graph.VariabilityOf(text)), name, text)
}
