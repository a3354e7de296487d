package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
	"github.com/driftvet/driftvet/internal/base/yaml"
)

// given returns nil where an unknown word may stand for any arguments.
func (s *shell) given(c *PlaybookCall) *graph.PlaybookInput {
	config := s.settings.For(c.ConfigDir)
	orElse := func(own, configured []string) []string {
		if len(own) == 0 {
			return configured
		}
		return own
	}
	var searched []string
	for dir := range strings.SplitSeq(joined(s.vars["ANSIBLE_COLLECTIONS_PATH"]).text+":"+joined(s.vars["ANSIBLE_COLLECTIONS_PATHS"]).text, ":") {
		if dir != "" {
			searched = append(searched, withSymbols(path.Clean(dir)))
		}
	}
	given := &graph.PlaybookInput{
		Playbooks: digests(c.Playbooks), Inventory: digests(s.inventoryFolders(orElse(c.Inventories, config.Inventories))),
		Variables: variableDigests(c.ExtraVars), SkipTags: digests(orElse(c.SkipTags, config.Tags.Skip)),
		Tags:            digests(orElse(orElse(c.Tags, config.Tags.Run), []string{"all"})),
		CollectionsPath: digests(orElse(searched, config.CollectionsPaths)), Installed: digests(s.installed[s.job.name]),
	}
	if given.Playbooks == nil {
		return nil
	}
	return given
}

// inventoryFolders spells the only inventory of a folder as that folder.
func (s *shell) inventoryFolders(names []string) (spelled []string) {
	for _, name := range names {
		if dir := path.Dir(name); s.tree.IsFile(name) && !slices.ContainsFunc(s.tree.List(dir), func(entry string) bool {
			return entry != path.Base(name) && entry != "group_vars" && entry != "host_vars"
		}) {
			name = dir
		}
		spelled = append(spelled, name)
	}
	return spelled
}

func digest(text string) string {
	if !graph.Known(text) {
		return ""
	}
	return derived(value{text: text}).text
}

func digests(names []string) graph.Digests {
	found := graph.Digests{}
	for _, name := range names {
		if !graph.Known(name) {
			return nil
		}
		found[digest(name)] = ""
	}
	return found
}

var (
	assignment = lazy.Regexp(`([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?`)
	// A rehearsal may well log in with an account that can only read.
	credential = lazy.Regexp(`^ansible_(ssh_|become_)?(user|pass|password|private_key_file)$`)
)

func variableDigests(extraVars []string) graph.Digests {
	found := graph.Digests{}
	set := func(name, text string) {
		if !credential().MatchString(name) {
			found[digest(name)] = digest(text)
		}
	}
	for _, text := range extraVars {
		switch text = strings.ReplaceAll(text, shellValue, placeholder); {
		case strings.HasPrefix(text, "@"):
			set(unmasked(text), "")
		case strings.HasPrefix(text, "{"):
			docs, err := yaml.Parse(text)
			if err != nil || len(docs) != 1 {
				return nil
			}
			for _, pair := range docs[0].Pairs {
				if pair.Value == nil || pair.Value.Kind != yaml.Scalar {
					set(unmasked(pair.Key.String()), shellValue)
				} else {
					set(unmasked(pair.Key.String()), unmasked(pair.Value.String()))
				}
			}
		default:
			for _, parts := range assignment().FindAllStringSubmatch(text, -1) {
				set(unmasked(parts[1]), unmasked(parts[2]+parts[3]+parts[4]))
			}
		}
	}
	if _, hasUnknownName := found[""]; hasUnknownName {
		return nil
	}
	return found
}

func unmasked(text string) string { return strings.ReplaceAll(text, placeholder, shellValue) }

// galaxy notes the collections and requirements files that a job installs.
func (s *shell) galaxy(args []value) {
	start := slices.IndexFunc(args, func(v value) bool { return v.text == "install" })
	if start < 0 || args[0].text == "role" {
		return
	}
	for i := start + 1; i < len(args); i++ {
		switch word := args[i].text; {
		case slices.Contains([]string{"-p", "--collections-path", "--roles-path", "-s", "--server", "--token", "--api-key", "--timeout"}, word):
			i++
		case slices.Contains([]string{"-r", "--requirements-file", "--role-file"}, word) && i+1 < len(args):
			i++
			s.installed[s.job.name] = append(s.installed[s.job.name], s.inTree(s.dir, args[i].text))
		case !strings.HasPrefix(word, "-") && args[0].text == "collection":
			s.installed[s.job.name] = append(s.installed[s.job.name], withSymbols(word))
		}
	}
}
