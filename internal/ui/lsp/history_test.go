package lsp

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func runGit(tb testing.TB, dir string, lines ...string) {
	tb.Helper()
	for _, line := range lines {
		cmd := exec.CommandContext(tb.Context(), "git", strings.Fields("-c user.name=t -c user.email=t@example.com "+line)...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GIT_COMMITTER_DATE=2020-01-02T12:00:00Z"}
		if out, err := cmd.CombinedOutput(); err != nil {
			tb.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
}

const (
	webVars    = "group_vars/web.yml"
	oldPath    = "port: 80\nconf: /etc/old.conf\n"
	newPath    = "port: 80\nconf: /etc/new.conf\n"
	copyTask   = "- name: Write\n  ansible.builtin.copy: {dest: \"{{ conf }}\", content: \"{{ port }}\"}\n"
	pathOrphan = webVars + ":2 orphaned-resource"
)

// branched returns a project on a branch of main, whose role app writes a file at a path from a variable.
func branched(t *testing.T, more ...string) string {
	t.Helper()
	dir := conflicting(t, append([]string{appTasks, copyTask, webVars, oldPath}, more...)...)
	runGit(t, dir, "init -q -b main", "add -A", "commit -qm first", "checkout -qb topic")
	return dir
}

func TestOrphanInAnUnsavedBuffer(t *testing.T) {
	c := start(t, branched(t))
	c.expect()
	c.open(webVars, oldPath)
	c.change(webVars, newPath)
	c.expect(pathOrphan)
	shown := c.shown[c.uri(webVars)][0]
	if !strings.HasPrefix(shown.Message, "/etc/old.conf is no longer managed and nothing removes it, so it stays behind on web1 after this change to conf") {
		t.Errorf("the message is %q", shown.Message)
	}
	if slices.ContainsFunc(shown.Related, func(info relatedInfo) bool { return strings.HasPrefix(info.Message, "at main") }) {
		t.Errorf("a line of the revision is linked as one of today's: %v", shown.Related)
	}
	c.change(webVars, "# moved\n"+newPath)
	c.expect(webVars + ":3 orphaned-resource")
	c.change(webVars, oldPath)
	c.expect()
}

func TestOrphanOfABranchLastsUntilItIsMerged(t *testing.T) {
	dir := branched(t)
	write(t, dir, webVars, newPath)
	runGit(t, dir, "commit -qam move", "checkout -q main")
	// What main has gained since is not the branch's doing.
	write(t, dir, baseTasks, modeTask("0600")+"- ansible.builtin.user: {name: sam}\n")
	runGit(t, dir, "commit -qam user", "checkout -q topic")
	c := start(t, dir)
	c.expect(pathOrphan)
	runGit(t, dir, "branch -f main topic")
	c.save()
	c.expect()
}

func TestTheComparisonIsPublishedLast(t *testing.T) {
	c := start(t, branched(t, appTasks, copyTask+"- ansible.builtin.user: {name: sam}\n"))
	c.open(appTasks, copyTask+latestTask)
	c.expect(appTasks+":3 orphaned-resource", appTasks+":6 state-latest")
	if first := c.history[0].Diagnostics; len(first) != 1 || first[0].Code != "state-latest" {
		t.Errorf("the first publish waited for the revision: %v", first)
	}
}

func TestOrphanFixEndsTheFinding(t *testing.T) {
	c := start(t, branched(t))
	c.open(webVars, newPath)
	var actions []codeAction
	c.call("textDocument/codeAction", c.at(webVars, 1), &actions)
	if len(actions) != 2 || !strings.HasPrefix(actions[0].Title, "Unsafe fix: add the tasks") {
		t.Fatalf("the actions are %v", actions)
	}
	edit := actions[0].Edit.Changes[c.uri(appTasks)][0]
	at := offsetAt(copyTask, edit.Range.Start)
	c.open(appTasks, copyTask[:at]+edit.NewText+copyTask[at:])
	c.expect()
}

func TestSinceOption(t *testing.T) {
	dir := branched(t)
	write(t, dir, webVars, newPath)
	runGit(t, dir, "commit -qam move")
	since := func(name string) *client {
		return start(t, dir, object{"initializationOptions": object{"debounceMs": 0, "pollMs": 0, "since": name}})
	}
	since("HEAD~").expect(pathOrphan)
	since("HEAD").expect()
	since("").expect()
	c := since("nosuch")
	if c.expect(); len(c.others) != 1 || !strings.Contains(string(c.others[0].Params), "unknown revision") {
		t.Errorf("the server said %s", c.others)
	}
}

func TestStaleRemovalInTheEditor(t *testing.T) {
	const removal = "- ansible.builtin.file: {path: /etc/gone.conf, state: absent}\n"
	c := start(t, branched(t, baseTasks, removal, ".driftvet.yaml", "rules: {stale-removal: \"on\"}\n"))
	c.expect(baseTasks + ":1 stale-removal")
	c.open(baseTasks, strings.Replace(removal, "gone", "other", 1))
	c.expect()
}

func TestUnintendedDestroyAgainstTheMergeBase(t *testing.T) {
	const old, renamed = "resource \"aws_s3_bucket\" \"logs\" {\n  bucket = \"logs\"\n}\n", "resource \"aws_s3_bucket\" \"audit\" {\n  bucket = \"logs\"\n}\n"
	dir := branched(t, "infra/main.tf", old)
	write(t, dir, "infra/main.tf", renamed)
	runGit(t, dir, "commit -qam rename")
	c := start(t, dir)
	c.expect("infra/main.tf:1 unintended-destroy")
	c.open("infra/main.tf", renamed+"moved {\n  from = aws_s3_bucket.logs\n  to = aws_s3_bucket.audit\n}\n")
	c.expect()
}

func TestDanglingReferenceAgainstTheMergeBase(t *testing.T) {
	const notifying, handlers = "- ansible.builtin.copy: {dest: /etc/a.conf, content: x}\n  notify: Reload\n", "roles/app/handlers/main.yml"
	handler := func(name string) string {
		return "- name: " + name + "\n  ansible.builtin.service: {name: app, state: reloaded}\n"
	}
	dir := branched(t, appTasks, notifying, handlers, handler("Reload"))
	write(t, dir, handlers, handler("Reload app"))
	runGit(t, dir, "commit -qam rename")
	c := start(t, dir)
	c.expect(appTasks + ":2 dangling-reference")
	c.open(appTasks, strings.Replace(notifying, "Reload", "Reload app", 1))
	c.expect()
}
