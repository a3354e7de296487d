package source

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// belongsToTool reports whether an entry is a tool's own store.
func belongsToTool(name string) bool {
	return name == gitEntry || name == ".terraform" || name == ".terragrunt-cache" || name == "node_modules"
}

var (
	environmentName = lazy.Regexp(`(?i)(^|[-_.])(prod|production|prd|preprod|nonprod|live|staging|stage|stg|dev|develop|development|` +
		`qa|uat|acc|accept|acceptance|sandbox)\d*($|[-_.])`)
	// holderName matches the folders that have a subfolder for each environment.
	holderName = lazy.Regexp(`(?i)(^|[-_.])(inventory|inventories|hosts|envs?|environments?|variables|vars|tfvars|stages|stacks|live|` +
		`accounts|workspaces|deployments|clusters|namespaces|tenants|overlays)$`)
	// testCode matches what a test framework runs or keeps.
	testCode = lazy.Regexp(`(_test\.(go|py|rb)|_spec\.rb|\.bats|\.t(f|ofu)test\.(hcl|json))$|^(test_.*\.py|conftest\.py|go\.mod|fixtures?|unit|sanity)$`)
	// deployedCode matches what two environments tend to have in common.
	deployedCode = lazy.Regexp(`\.(tf|tofu|tfvars)$|^(terragrunt\.hcl|group_vars|host_vars|hosts(\.\w+)?)$`)
)

// IsEnvironmentName reports whether a file or folder is called as environments are.
func IsEnvironmentName(name string) bool {
	return name == "test" || name == "testing" || environmentName().MatchString(name)
}

// isTestMaterial reports whether a folder holds tests, examples or documents, which are never applied to real hosts.
// An environment, a role or a group may have the same name.
func (t *Tree) isTestMaterial(dir string) bool {
	name, parent := path.Base(dir), path.Dir(dir)
	switch holder := path.Base(parent); {
	case !slices.Contains([]string{"molecule", "testdata", "test", "tests", "docs", "examples"}, name):
		return false
	case holder == "roles" || holder == "group_vars" || holder == "host_vars":
		return false
	case name == "test" && holderName().MatchString(holder) && t.holdsDeployedCode(dir):
		return false // an environment may have tests of its own
	case name == "molecule" || name == "testdata" || slices.ContainsFunc(t.List(dir), testCode().MatchString):
		return true
	case t.IsDir(join(parent, "tasks")) && t.IsDir(join(parent, "meta")), strings.Contains("/"+parent, "/roles/") && !holderName().MatchString(holder):
		return true
	case name != "examples" && name != "docs" && holderName().MatchString(holder):
		return false
	}
	return !slices.ContainsFunc(t.List(parent), func(other string) bool { return t.isPeer(dir, join(parent, other)) })
}

// IsInTestMaterial reports whether a path is, or lies in, a folder of test material, even one that is in focus.
func (t *Tree) IsInTestMaterial(name string) bool {
	for dir := name; dir != t.root && dir != path.Dir(dir); dir = path.Dir(dir) {
		if t.IsDir(dir) && t.isTestMaterial(dir) {
			return true
		}
	}
	return false
}

// isPeer reports whether a folder beside dir shows dir to be one of several environments or stacks.
func (t *Tree) isPeer(dir, other string) bool {
	name, otherName := path.Base(dir), path.Base(other)
	if other == dir || !t.IsDir(other) {
		return false
	}
	entries := t.List(other)
	shares := func(matches func(string) bool) bool {
		return slices.ContainsFunc(t.List(dir), func(entry string) bool {
			return matches(entry) && (slices.Contains(entries, entry) || slices.Contains(entries, strings.ReplaceAll(entry, name, otherName)))
		})
	}
	if environmentName().MatchString(otherName) {
		isCode := func(entry string) bool { return name == "test" && IsYAML(entry) || t.IsDir(join(dir, entry)) }
		return name != "examples" && (shares(deployedCode().MatchString) || name != "docs" && shares(isCode)) || name == "test" && t.holdsDeployedCode(other)
	}
	// Tests and examples look like the module that they call.
	isModule := slices.Contains([]string{"module", "modules", "src", "example", "examples", "tests", "docs"}, otherName) ||
		slices.ContainsFunc(t.List(path.Dir(dir)), isTerraform)
	return (name == "test" || name == "docs") && !isModule && !holderName().MatchString(otherName) && shares(deployedCode().MatchString)
}

func (t *Tree) holdsDeployedCode(dir string) bool {
	return slices.ContainsFunc(t.List(dir), deployedCode().MatchString)
}

// IsYAML reports whether a file is named as YAML is.
func IsYAML(name string) bool { return path.Ext(name) == ".yml" || path.Ext(name) == ".yaml" }

func isTerraform(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

var playStart = lazy.Regexp(`(?m)^(- +|  )(hosts|(ansible\.\w+\.)?import_playbook):`)

// holdsCode reports whether there is Ansible or Terraform in or below a folder.
func (t *Tree) holdsCode(dir string) bool {
	return slices.ContainsFunc(t.readFolder(dir).entries, func(entry fs.DirEntry) bool {
		name := join(dir, entry.Name())
		switch {
		case entry.IsDir():
			return !belongsToTool(entry.Name()) && (entry.Name() == "group_vars" || entry.Name() == "host_vars" || t.holdsCode(name))
		case !entry.Type().IsRegular() || !IsYAML(name):
			return isTerraform(name) || path.Ext(name) == ".tfvars"
		}
		text, _ := readText(t.fsys, name)
		mayHavePlay := strings.Contains(text, "hosts:") || strings.Contains(text, "import_playbook:") // spares the pattern
		return strings.Contains("\n"+text, "\n- ") && (path.Base(dir) == "tasks" || mayHavePlay && playStart().MatchString(text))
	})
}

// gitEntry is a folder in a clone, and a file in a linked work tree or a submodule.
const gitEntry = ".git"

const submodulesFile = ".gitmodules"

// isOtherProject reports whether a folder is a clone or a work tree inside the repository. A submodule is part of the
// project, and so is each clone in a folder that is no repository itself.
func (t *Tree) isOtherProject(dir string) bool {
	if !t.isRepository(dir) || t.tracked.HasFolder(dir) {
		return false
	}
	for outer := dir; outer != "."; {
		if outer = path.Dir(outer); t.isRepository(outer) {
			return !slices.Contains(t.submodulesOf(outer), dir)
		}
	}
	return false
}

func (t *Tree) isRepository(dir string) bool { return t.readFolder(dir).find(gitEntry) != nil }

func (t *Tree) submodulesOf(dir string) (paths []string) {
	settings := config.New()
	// What stands before a fault still counts.
	_ = config.NewDecoder(strings.NewReader(t.Peek(join(dir, submodulesFile)))).Decode(settings)
	for _, submodule := range settings.Section("submodule").Subsections {
		paths = append(paths, path.Join(dir, submodule.Option("path")))
	}
	return paths
}
