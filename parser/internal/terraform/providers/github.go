package providers

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

const gitHubArguments = `
	app_auth base_url cache_path insecure legacy_client max_per_page max_retries organization owner parallel_requests read_delay_ms
	retry_delay_ms retryable_errors token write_delay_ms`

var gitHub = provider{source: "integrations/github 6.13", scope: inGitHubOwner, arguments: gitHubArguments, records: []record{
	{types: "github_repository", name: "name", unique: true, second: graph.Fails, owns: []ownedSet{{argument: "topics"}, {argument: "default_branch", noun: "branch settings"}}},
	{types: "github_repository_topics", link: "repository", adds: []addition{{to: "github_repository.topics", agrees: sameAs("topics")}}},
	{types: "github_branch_default", link: "repository", adds: []addition{{to: "github_repository.default_branch", agrees: sameAs("branch")}}},
	{types: "github_repository_collaborators", parent: "github_repository", link: "repository", owns: []ownedSet{
		{argument: "user", noun: "collaborators", resets: true}, {argument: "team", noun: "teams", resets: true, unless: "ignore_team"},
	}},
	{types: "github_repository_collaborator", link: "repository", adds: []addition{{to: "github_repository_collaborators.user", agrees: listedWith("username", "permission=push")}}},
	{types: "github_team_repository", link: "repository", adds: []addition{{to: "github_repository_collaborators.team", agrees: listedWith("team_id", "permission=push|pull")}}},
	{types: "github_issue_labels", parent: "github_repository", link: "repository", owns: []ownedSet{{argument: "label", noun: "labels", resets: true}}},
	{types: "github_issue_label", link: "repository", adds: []addition{{to: "github_issue_labels.label", agrees: listedWith("name", "color", "description")}}},
	{types: "github_team", name: "slug", derive: teamSlug},
	{types: "github_team_members", parent: "github_team", link: "team_id|team_slug", owns: []ownedSet{{argument: "members"}}},
	{types: "github_team_membership", link: "team_id", adds: []addition{{to: "github_team_members.members", agrees: listedWith("username", "role=member")}}},
}}

var plainWords = lazy.Regexp(`^[[:alnum:]]+([ -][[:alnum:]]+)*$`)

func teamSlug(in Instance) string {
	if name := in.text("name"); plainWords().MatchString(name) {
		return strings.ToLower(strings.ReplaceAll(name, " ", "-"))
	}
	return ""
}
