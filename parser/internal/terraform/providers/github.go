package providers

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/lazy"
)

var gitHubRows = slices.Concat(
	rivalryRows("integrations/github 6.13", gitHubRivalries),
	singleRows("integrations/github 6.13", gitHubSingles),
)

var (
	gitHubRepository = &parent{kind: "github_repository", name: []string{"name"}, scope: inGitHubOwner}
	gitHubTeam       = &parent{kind: "github_team", name: []string{"slug"}, derive: teamSlug, scope: inGitHubOwner}
)

var gitHubRivalries = []rivalry{
	{of: gitHubRepository, attribute: "topics", part: "github_repository_topics", link: "repository", agrees: sameAs("topics"), page: "repository_topics"},
	{of: gitHubRepository, attribute: "default_branch", noun: "branch settings", part: "github_branch_default", link: "repository", agrees: sameAs("branch"), page: "branch_default"},
	{of: gitHubTeam, whole: "github_team_members", wholeLink: "team_id|team_slug", attribute: "members", part: "github_team_membership", link: "team_id", page: "team_members"},
	{of: gitHubRepository, whole: "github_repository_collaborators", wholeLink: "repository", attribute: "user", noun: "collaborators", always: true, part: "github_repository_collaborator", link: "repository", page: "repository_collaborators"},
	{of: gitHubRepository, whole: "github_repository_collaborators", wholeLink: "repository", attribute: "team", noun: "teams", always: true, part: "github_team_repository", link: "repository", unless: "ignore_team", page: "repository_collaborators"},
	{of: gitHubRepository, whole: "github_issue_labels", wholeLink: "repository", attribute: "label", noun: "labels", always: true, part: "github_issue_label", link: "repository", page: "issue_labels"},
}

var gitHubSingles = declarations(gitHubRepository)

var plainWords = lazy.Regexp(`^[[:alnum:]]+([ -][[:alnum:]]+)*$`)

func teamSlug(in Instance) string {
	if name := in.setting("name"); plainWords().MatchString(name) {
		return strings.ToLower(strings.ReplaceAll(name, " ", "-"))
	}
	return ""
}
