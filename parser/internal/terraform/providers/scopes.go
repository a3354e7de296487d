package providers

import (
	"cmp"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/cloud"
)

// A scope returns where a name is unique. setting gives the arguments of the resource, or the parts of a path.
type scope func(in Instance, setting func(string) string) string

// worldwide is the scope of names that are unique across all accounts.
func worldwide(Instance, func(string) string) string { return graph.Worldwide }

// configured returns a symbol that is equal, within one root module, for providers that agree in these arguments.
func configured(in Instance, name string, arguments ...string) string {
	identity := []string{in.Run.Entry}
	for _, argument := range arguments {
		identity = append(identity, fingerprint(in.Provider(argument)))
	}
	return graph.Symbol(graph.Input, name, identity...)
}

var accountInARN = lazy.Regexp(`^arn:[^:]+:iam::([^:]+):`)

func inAWSAccount(in Instance, setting func(string) string) string {
	if own := setting("account"); own != "" {
		return own
	}
	role := cloud.Dig(in.Provider("assume_role"), "role_arn")
	if match := accountInARN().FindStringSubmatch(keyText(role)); match != nil {
		return match[1]
	}
	// Providers without credentials of their own share an account, whichever of them names it.
	hasCredentials := role.IsSet() || in.Provider("profile").IsSet() || in.Provider("access_key").IsSet()
	if allowed, _ := in.Provider("allowed_account_ids").Items(); hasCredentials && len(allowed) == 1 {
		return keyText(allowed[0])
	}
	return configured(in, "account", "profile", "access_key", "assume_role", "assume_role_with_web_identity",
		"shared_credentials_files", "shared_config_files")
}

func inAWSRegion(in Instance, setting func(string) string) string {
	return inAWSAccount(in, setting) + "/" + cmp.Or(setting("region"), defaultOf(in, "region"))
}

func inAzureSubscription(in Instance, setting func(string) string) string {
	return cmp.Or(setting("subscription_id"), defaultOf(in, "subscription_id"))
}

func inGoogleProject(in Instance, setting func(string) string) string {
	project := cmp.Or(setting("project"), defaultOf(in, "project"))
	if other, attribute, ok := in.Referent(project); ok && other.Type == "google_project" && (attribute == "id" || attribute == "number") {
		project = keyText(other.Attribute("project_id"))
	}
	return strings.TrimPrefix(project, "projects/")
}

func inGitHubOwner(in Instance, _ func(string) string) string {
	return cmp.Or(keyText(in.Provider("owner")), keyText(in.Provider("organization")), configured(in, "owner", "token", "app_auth")) +
		keyText(in.Provider("base_url"))
}

// inKubeCluster is always a symbol: a context's name or a path means another cluster on another machine.
func inKubeCluster(in Instance, _ func(string) string) string {
	return configured(in, "cluster", "host", "config_path", "config_paths", "config_context", "config_context_cluster", "kubernetes")
}
