package settings

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/source"
)

type files map[string]string

func (f files) open(t *testing.T) *source.Tree {
	t.Helper()
	fsys := fstest.MapFS{"ops/plays/site.yml": {}}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree, err := source.Open(fsys, ".", nil)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestFor(t *testing.T) {
	both := Settings{RolesPaths: []string{"ops/r"}, Inventories: []string{"ops/i"}}
	for text, want := range map[string]Settings{
		"": {},
		"[defaults]\nroles_path = r:../s:~/t:/u:../../v:$HOME/w:$PWD/x\n":                {RolesPaths: []string{"ops/r", "s", "ops/x"}},
		"[defaults]\ncollections_paths = c\nhash_behaviour=merge\nprivate_role_vars=Yes": {CollectionsPaths: []string{"ops/c"}, MergeHashes: true, PrivateRoleVars: true},
		"[defaults]\ninventory = a,\n  b\n":                                              {Inventories: []string{"ops/a", "ops/b"}},
		"[defaults]\ninventory = a,\n# old\n\n  b\n":                                     {Inventories: []string{"ops/a", "ops/b"}},
		"[other]\nroles_path = r\n":                                                      {},
		"[defaults]\nRoles_Path: r ; why\ninventory=./i/\n":                              both,
		"\uFEFF[defaults]\r\nroles_path = r\r\n\r\ninventory = i\r\n":                    both,
		"[defaults]\n  roles_path = r\n  inventory = i\n":                                both,
		"[defaults] # main\nroles_path = r\n  # note\ninventory = i\n":                   both,
		"[defaults]\nlog_path =\nroles_path = r\nx = `a\ny = \"\"\"\ninventory = i\n":    both,
		"[defaults]\nlog_filter = a\n\n  b c\nroles_path = r\ninventory = i\n":           both,
		"[defaults]\nroles_path = \"r\"\ninventory = 'i'\n":                              both,
	} {
		tree := files{"ops/ansible.cfg": text, "ansible.cfg": "[defaults]\nroles_path = outer\n"}.open(t)
		want.Dir = "ops"
		if got := NewReader(tree).For("ops/plays"); !reflect.DeepEqual(*got, want) {
			t.Errorf("%q gives %+v", text, *got)
		}
		var g graph.Graph
		if tree.Fill(&g); len(g.Problems) > 0 {
			t.Errorf("%q gives %v", text, g.Problems)
		}
	}
}

func TestBrokenConfigurationNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"[defaults]\nforks = 5\nnonsense\n": "nonsense",
		"# note\n[defaults\n":               "[defaults",
	} {
		tree := files{"ansible.cfg": text}.open(t)
		NewReader(tree).For(".")
		var g graph.Graph
		if tree.Fill(&g); len(g.Problems) != 1 || g.Problems[0].At.Text() != want {
			t.Errorf("%q gives %v", text, g.Problems)
		}
	}
}

func TestPins(t *testing.T) {
	const core = "/ansible_collections/kubernetes/core/"
	requiring := func(item string) files { return files{"requirements.yml": "collections:\n  - " + item} }
	for _, test := range []struct {
		project files
		want    string
	}{
		{requiring("kubernetes.core"), "required *"},
		{requiring("{name: kubernetes.core, version: '>= 5.0.0, < 6'}"), "required >=5.0.0,<6"},
		{requiring("kubernetes.core:==5.1.0"), "required ==5.1.0"},
		{requiring("{name: kubernetes.core, source: 'https://hub.example.com', version: 3.10}"), "required 3.10"},
		{requiring("git+https://example.com/x/kubernetes.core.git,v3.3.1"), "required 3.3.1"},
		{requiring("{name: 'git@example.com:x/kubernetes.core.git', version: main}"), "required *"},
		{requiring("dist/kubernetes-core-2.4.0.tar.gz"), "required 2.4.0"},
		{requiring("{name: community.okd, version: 5.0.0}"), "required >=6.0.0"},
		{requiring("{name: community.okd, version: '<5.0.0'}"), ""},
		{files{"requirements.yml": "- src: some.role\n"}, ""},
		{files{"ops/galaxy.yml": "dependencies: {kubernetes.core: '>=5.3.0'}", "collections/requirements.yaml": "collections: [kubernetes.core]"}, "required >=5.3.0, required *"},
		{files{"execution-environment.yml": "dependencies: {galaxy: ee.yml}", "ee.yml": "collections: [kubernetes.core]"}, "required *"},
		{files{"collections" + core + "galaxy.yml": "version: 5.1.0"}, ""},
		{files{
			"ansible.cfg":                                    "[defaults]\ncollections_path = vendor\n",
			"vendor" + core + "galaxy.yml":                   "version: 6.0.0",
			"ops/plays/collections" + core + "MANIFEST.json": `{"collection_info": {"version": "5.1.0"}}`,
		}, "vendored 5.1.0"},
		{files{"requirements.txt": "ansible==9.10\n"}, "bundled 2.4.2"},
		{files{"requirements.txt": "ansible==9.5.1 \\\n  --hash=sha256:00\n"}, "bundled 2.4.2"},
		{files{"requirements.txt": "ansible-core==2.16\n# ansible==9\nmolecule-ansible==9\nansible\n"}, ""},
		{files{"requirements-dev.txt": "ansible >= 10, < 11\r\n"}, "bundled >=3.1.0,<=3.2.0"},
		{files{"requirements.txt": "ansible~=11.6"}, "bundled >=5.3.0,<=5.4.1"},
		{files{"requirements.txt": "ansible==8.*"}, "bundled 2.4.0"},
		{files{"requirements.txt": "ansible>=12"}, "bundled >=6.1.0"},
		{files{"requirements.txt": "ansible==15.0.0"}, "bundled >=6.5.0"},
		{files{"requirements.txt": "ansible>11.5.0,<12"}, "bundled >=5.3.0,<=5.4.1"},
		{files{"pyproject.toml": `dependencies = ["jinja2", "ansible==10.1.0"]`}, "bundled 3.2.0"},
		{files{"pyproject.toml": `ansible = "^9.4"`}, "bundled 2.4.2"},
		{files{"Pipfile": `ansible = {version = "==11.0.0"}`}, "bundled 5.0.0"},
	} {
		tree := test.project.open(t)
		var got []string
		for _, pin := range NewReader(tree).Pins("ops/plays") {
			if pin.Collection == kubernetesCore && pin.At.Text() != "" {
				got = append(got, fmt.Sprint([]string{"vendored", "required", "bundled"}[pin.Source], " ", pin.Versions))
			}
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%v gives %q, want %q", test.project, got, test.want)
		}
	}
}
