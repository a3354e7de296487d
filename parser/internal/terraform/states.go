package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/parser/internal/terraform/syntax"
)

// stateArguments gives the arguments that place a state, for each backend. The others may be left to init.
var stateArguments = map[string][]string{
	"s3": {"bucket", "key"}, "gcs": {"bucket", "prefix"}, "azurerm": {"storage_account_name", "container_name", "key"},
	"local": {"path"},
}

// stateAt returns text that is equal for two settings of one state, or "" if they do not tell which that is.
func stateAt(backend, dir string, settings object) string {
	if stateArguments[backend] == nil || settings["workspace_key_prefix"] != nil || settings["workspace_dir"] != nil {
		return ""
	}
	parts := []string{backend}
	for _, name := range stateArguments[backend] {
		text, ok := knownText(settings[name])
		if backend == "local" && text != "" && !path.IsAbs(text) {
			text, ok = path.Join(graph.ProjectDir, dir, text), ok && dir != ""
		}
		if !ok || text == "" {
			return ""
		}
		parts = append(parts, strings.TrimSuffix(text, "/"))
	}
	if server := (list{settings["endpoint"], settings["endpoints"]}); server[0] != nil || server[1] != nil {
		parts = append(parts, string(derive("endpoint", server)))
	}
	return strings.Join(parts, "\n")
}

// state returns where a root module keeps its state, or "" if init or a workspace may decide that.
func (s *scope) state() string {
	dir, block := s.out.Entry, s.module.Backend
	if s.unit != nil {
		dir = ""
	} else if len(s.loader.varFiles[dir])+len(s.loader.apart[dir]) > 0 || slices.ContainsFunc(s.loader.tree.List(dir), isBackendFile) {
		return ""
	}
	if slices.ContainsFunc(s.module.Files, func(file *graph.File) bool {
		return strings.Contains(file.Text, "terraform.workspace") || strings.Contains(file.Text, "tofu.workspace")
	}) {
		return ""
	}
	if block == nil {
		return stateAt("local", dir, object{"path": "terraform.tfstate"})
	}
	settings, _ := fieldsOf(s.fill(&slot{}, func() value { return env{scope: s}.body(block) }).value)
	return stateAt(strings.Join(block.Labels, "."), dir, settings)
}

func isBackendFile(name string) bool {
	return strings.Contains(name, "backend") && !syntax.IsConfig(name)
}

// keeperOf returns the one root that keeps a state, or "". It parses only the roots whose text names the state.
func (r *run) keeperOf(state string) string {
	l := r.loader
	r.dependencies[anyFile] = true
	return l.keepers.Get(state, func() string {
		var found []string
		name := state[strings.LastIndexAny(state, "\n/")+1:]
		for _, dir := range l.roots {
			isNamed := l.units[dir] != "" || state == stateAt("local", dir, object{"path": "terraform.tfstate"}) ||
				slices.ContainsFunc(l.backendTexts(dir), func(text string) bool { return strings.Contains(text, name) })
			if isNamed && l.states.Get(dir, func() string { return l.stateOf(r, dir) }) == state {
				found = append(found, dir)
			}
		}
		if len(found) != 1 {
			return ""
		}
		return found[0]
	})
}

// backendTexts returns the text of a root's files that may declare its backend.
func (l *Loader) backendTexts(dir string) []string {
	return l.backends.Get(dir, func() (texts []string) {
		for _, name := range syntax.ConfigFiles(l.tree, dir) {
			if file, err := l.tree.Read(name); err == nil && strings.Contains(file.Text, "backend") {
				texts = append(texts, file.Text)
			}
		}
		return texts
	})
}

func (l *Loader) stateOf(asking *run, dir string) string {
	r := l.scratchRun(asking.ctx, dir)
	r.isAlone = true
	root := r.enterRoot()
	if backend := root.backend(); backend != nil {
		return backend.State
	}
	return root.state()
}

// enterRoot returns the root module of a scratch run, with the values that it has without options.
func (r *run) enterRoot() *scope {
	l, dir := r.loader, r.out.Entry
	var module *syntax.Module
	if l.units[dir] != "" {
		module = r.enterUnit()
	} else {
		module = l.shelf.Read(l.tree, dir, syntax.ConfigFiles(l.tree, dir))
		given := readInputs(l.tree, nil, slices.Concat(defaultVarFiles(l.tree, dir), l.options.VarFiles)...)
		r.inputs = inputs{values: map[string]*syntax.Attribute{}}.overlaid(given, l.tree, module)
	}
	if r.naming == nil {
		r.installed = installedModules(l.tree, dir)
	}
	return r.newScope(module, graph.Always, &graph.Step{Kind: graph.RootStep, Name: dir})
}

// followState notes whose outputs a terraform_remote_state reads.
func (in *instance) followState(outputs unknown) {
	r := in.env.run
	if _, isSeen := r.outputsOf[outputs]; isSeen || r.isAlone {
		return
	}
	r.outputsOf[outputs] = ""
	backend, _ := knownText(in.argument("backend").value)
	settings, _ := fieldsOf(in.argument("config").value)
	if state := stateAt(backend, r.out.Entry, settings); state != "" && in.block.Attribute("workspace") == nil {
		r.outputsOf[outputs] = r.keeperOf(state)
	}
}

// outputOf returns an output of another root, with the symbols that it has there.
func (r *run) outputOf(dir, name string) (value, bool) {
	if dir == "" || dir == r.out.Entry || r.isAlone {
		return nil, false
	}
	other, isSeen := r.others[dir]
	if !isSeen {
		r.others[dir] = nil // what a cycle sees
		nested := r.loader.scratchRun(r.ctx, dir)
		nested.out.Target += r.out.Entry + r.out.Target
		nested.others, nested.referents, nested.naming, nested.referred = r.others, r.referents, r.naming, r.referred
		other = nested.enterRoot()
		r.others[dir] = other
	}
	address := "output." + name
	if other == nil || other.module.Declared[address] == nil {
		return nil, false
	}
	other.fill(&slot{}, func() value { return other.named(address) })
	return detached(r.read(other.slots[address])), true
}

// detached replaces the blocks in a value by their symbols, since reading them in another run would lose their secrecy.
func detached(v value) value {
	if symbol, ok := symbolOf(v); ok {
		return symbol
	}
	switch v := v.(type) {
	case object:
		fields := maps.Clone(v)
		for name, field := range v {
			fields[name] = detached(field)
		}
		return fields
	case list:
		items := slices.Clone(v)
		for i, item := range v {
			items[i] = detached(item)
		}
		return items
	case choice:
		options := slices.Clone(v)
		for i, o := range v {
			options[i].value = detached(o.value)
		}
		return options
	}
	return v
}

// stateChoice matches what gives a root another state than its backend block names.
var stateChoice = lazy.Regexp(`-backend-config[= ]+\\?["']?((key|prefix|path|bucket|container_name|storage_account_name)=|[^=\s]+(\s|$))` +
	`|workspace\s+(select|new)\b|TF_WORKSPACE|(?m:^[\s-]*(workspace|workspaceName|backend(AzureRmKey|AWSKey|AwsKey|GCPPrefix|GcsPrefix)):)`)

// doubtSharedStates forgets a state that two roots name, if anything in the project chooses states at init or by workspace.
func (l *Loader) doubtSharedStates(roots []*cachedRoot) {
	keepers := map[string][]*cachedRoot{}
	for _, root := range roots {
		if len(root.runs) > 0 && root.runs[0].Backend != nil && root.runs[0].Backend.State != "" {
			keepers[root.runs[0].Backend.State] = append(keepers[root.runs[0].Backend.State], root)
		}
	}
	isChosen := sync.OnceValue(func() bool {
		return slices.ContainsFunc(l.tree.Files(), func(name string) bool {
			if syntax.IsConfig(name) {
				return false
			}
			text := l.tree.Peek(name)
			return (strings.Contains(text, "backend") || strings.Contains(text, "workspace") || strings.Contains(text, "TF_WORKSPACE")) &&
				stateChoice().MatchString(text)
		})
	})
	for _, sharing := range keepers {
		if len(sharing) < 2 {
			continue
		}
		for _, root := range sharing {
			root.dependencies[anyFile] = true
			for _, run := range root.runs {
				if run.Backend != nil && isChosen() {
					run.Backend.State = ""
				}
			}
		}
	}
}
