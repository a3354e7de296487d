package pipeline

import (
	"slices"
	"strings"
)

// terragruntValued are the flags that take a word, from run --help of Terragrunt 1.0, and then those of older releases.
var terragruntValued = strings.Fields(`auth-provider-cmd cas-clone-depth config download-dir experiment feature filter filters-file
	graph-root iam-assume-role iam-assume-role-duration iam-assume-role-session-name iam-assume-role-web-identity-token
	json-out-dir log-custom-format log-format log-level no-tip out-dir provider-cache-dir provider-cache-hostname
	provider-cache-port provider-cache-registry-names provider-cache-token report-file report-format report-schema-file source
	source-map strict-control tf-path version-manager-file-name working-dir
	exclude-dir iam-role include-dir queue-exclude-dir queue-excludes-file queue-include-dir queue-include-units-reading tfpath`)

// terragruntFlags adds the flags that variables set. Those on the line win.
func (s *shell) terragruntFlags(line commandLine) {
	for _, flag := range []string{"all", "graph", "filter", "filter-affected", "out-dir", "no-auto-approve", "working-dir"} {
		for _, prefix := range []string{"TG_", "TERRAGRUNT_"} {
			text := joined(s.vars[prefix+strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))]).text
			if line.flags[flag] == "" && text != "" {
				line.flags[flag] = text
			}
		}
	}
	// Older releases have this variable the other way round.
	if v, ok := s.vars["TERRAGRUNT_AUTO_APPROVE"]; ok && joined(v).text != "true" {
		line.flags["no-auto-approve"] = "true"
	}
}

// queueFlag returns the flag by which terragrunt runs a queue of units, each with -auto-approve, or "".
func (c *commandLine) queueFlag() string {
	switch {
	case c.flags["no-auto-approve"] != "" && !c.is("no-auto-approve", false):
	case c.is("all", true) || c.is("a", true):
		return "--all"
	case c.is("graph", true):
		return "--graph"
	case c.flags["filter"] != "" || c.is("filter-affected", true):
		return "--filter"
	}
	return ""
}

// unitsName reports whether a Terragrunt file names a flag, which its extra_arguments may then add.
func (l *loader) unitsName(flag string) bool {
	return slices.ContainsFunc(l.tree.Files(), func(name string) bool {
		return strings.HasSuffix(name, ".hcl") && strings.Contains(l.tree.Peek(name), flag)
	})
}
