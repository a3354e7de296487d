package modules

import (
	"io/fs"
	"path"
	"slices"

	"github.com/driftvet/driftvet/graph"
)

// A Task is one instance of a task whose module is in the table.
type Task struct {
	Owner  *graph.Owner
	Module *Module
	// Scope is the host that the task acts on, where that is not the run's own.
	Scope string
	// User is the account that the task runs as. It may be a symbol.
	User  string
	Files Files
	// Precedents is shared by the instances of the task that have the same arguments.
	Precedents *Precedents
	// HasWhen and HasChangedWhen tell that the author has said when the task runs, or when it counts as a change.
	HasWhen, HasChangedWhen bool
	// MayFail tells that the run goes on if the task fails.
	MayFail bool
	// HiddenWords are the words of its arguments that no name or setting may show.
	HiddenWords []string
	// Unjudged marks a task with arguments that cannot be told, which makes no claim.
	Unjudged bool

	// contents holds the claims whose content is yet to be read or rendered.
	contents []content
	seeds    []seed
}

// Applies returns the condition under which the task acts. One under check_mode: true only asks what it would change.
func (t *Task) Applies() *graph.Condition { return graph.And(t.Owner.When, graph.Not(t.Rehearses())) }

// Rehearses returns the condition under which the task's own check_mode is true.
func (t *Task) Rehearses() *graph.Condition {
	when := graph.Never
	for _, c := range t.Owner.CheckMode.Cases() {
		if c.Value.Is("true") {
			when = graph.Or(when, c.When)
		}
	}
	return when
}

// Files is the controller's files as one task sees them.
type Files interface {
	// Find returns the path in the project of a name under "files" or "templates".
	Find(kind, name string) (string, bool)
	// List returns the names in a folder, or false for a file.
	List(name string) ([]string, bool)
	Perm(name string) (fs.FileMode, bool)
	// Read returns a file's bytes, and Render a template's output. Either may hold symbols.
	Read(name string) graph.Value
	Render(name string) graph.Value
	// MayVary reports whether a template's output may differ on every run.
	MayVary(name string) bool
	// Exceed tells the summary of a limit.
	Exceed(at graph.Span, limit string)
}

// content is costly to compute, and matters only where it meets another claim or may be volatile.
type content struct {
	claim   *graph.Claim
	compute func(Files) graph.Value
	mayVary bool
}

// A Run is the tasks that are applied to one host.
type Run struct {
	folders map[graph.Resource]bool
	copied  int
}

// MakeClaims gives each task's owner its claims. Contents stay unknown until FillContents.
func MakeClaims(tasks []*Task) {
	run := &Run{folders: map[graph.Resource]bool{}}
	// What copy does with a dest depends on whether it is a folder, which the other modules tell.
	for _, isWriter := range []bool{false, true} {
		for _, task := range tasks {
			if task.Module.claims != nil && !task.Unjudged && writesIntoFolders(task.Module) == isWriter {
				task.adopt(task.outcomeOf(task.Module.claims, run, task.Applies(), &task.Precedents.claims))
			}
		}
	}
	dropTemporary(tasks)
	dropOutages(tasks)
	followLinks(tasks)
}

func writesIntoFolders(m *Module) bool {
	return m.Name == "ansible.builtin.copy" || m.Name == "ansible.builtin.template" || m.Name == "ansible.builtin.get_url"
}

// FillContents reads and renders the contents that rules will need.
func FillContents(tasks []*Task) {
	writers := map[graph.Resource][]*graph.Claim{}
	for _, task := range tasks {
		for _, claim := range task.Owner.Claims {
			if claim.Aspect == graph.Content {
				writers[claim.Resource] = append(writers[claim.Resource], claim)
			}
		}
	}
	seedEdits(tasks, writers)
	for _, task := range tasks {
		for _, c := range task.contents {
			if c.matters(writers[c.claim.Resource]) {
				c.claim.Demand = c.compute(task.Files).AsSecret()
			}
		}
		task.contents = nil
		noteVolatileDemands(task)
	}
}

func (c content) matters(writers []*graph.Claim) bool {
	// A file on the controller may meet a Terraform resource.
	if c.mayVary || c.claim.Resource.Scope == Controller {
		return true
	}
	// Two rounds of a loop over a list that cannot be computed only seem to write one file.
	isNamedAtRunTime := graph.VariabilityOf(c.claim.Resource.Key) >= graph.Observed
	return slices.ContainsFunc(writers, func(other *graph.Claim) bool {
		isSameTask := other.Owner == c.claim.Owner || isNamedAtRunTime && other.Owner.At == c.claim.Owner.At
		return !isSameTask && graph.And(other.When, c.claim.When) != graph.Never
	})
}

// Controller is the scope of the machine that runs Ansible and Terraform.
const Controller = "localhost"

// systemFolders are folders wherever they exist, so a dest that names one takes the file inside it.
var systemFolders = []string{
	"/", "/bin", "/boot", "/etc", "/home", "/lib", "/mnt", "/opt", "/root", "/run", "/sbin", "/srv", "/tmp", "/usr", "/var",
	"/usr/bin", "/usr/lib", "/usr/sbin", "/usr/share", "/usr/src", "/usr/local", "/usr/local/bin", "/usr/local/etc",
	"/usr/local/lib", "/usr/local/sbin", "/usr/local/share", "/usr/local/src", "/var/lib", "/var/log", "/var/tmp", "/var/www",
	"/etc/default", "/etc/sysconfig", "/etc/ssh", "/etc/ssl", "/etc/ssl/certs", "/etc/ssl/private", "/etc/security",
	"/etc/cron.hourly", "/etc/cron.daily", "/etc/cron.weekly", "/etc/cron.monthly", "/etc/apt", "/etc/systemd",
	"/etc/systemd/system", "/lib/systemd/system", "/usr/lib/systemd/system", "/usr/local/share/ca-certificates",
	"/etc/pki", "/etc/pki/rpm-gpg", "/etc/pki/tls/certs", "/etc/pki/tls/private", "/etc/pki/ca-trust/source/anchors",
	"/etc/apt/keyrings", "/usr/share/keyrings", "/etc/init", "/etc/skel", "/etc/systemd/network", "/etc/systemd/user",
	"/etc/sysconfig/network-scripts", "/etc/httpd/conf", "/var/www/html", "/usr/libexec", "/usr/local/libexec",
	"/etc/nginx/sites-available", "/etc/nginx/sites-enabled", "/etc/nginx/snippets",
	"/etc/apache2/sites-available", "/etc/apache2/sites-enabled", "/etc/apache2/conf-available", "/etc/apache2/mods-available",
}

func (r *Run) isFolder(file graph.Resource) bool {
	return r.folders[file] || path.Ext(file.Key) == ".d" || slices.Contains(systemFolders, file.Key)
}

// noteParents records the folders that must exist for a path to.
func (r *Run) noteParents(file graph.Resource) {
	for file.Key = path.Dir(file.Key); !r.folders[file]; file.Key = path.Dir(file.Key) {
		r.folders[file] = true
	}
}
