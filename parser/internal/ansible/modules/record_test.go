package modules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func TestResolve(t *testing.T) {
	for _, row := range []struct{ written, collections, want string }{
		{"copy", "", "ansible.builtin.copy"},
		{"ansible.legacy.copy", "", "ansible.builtin.copy"},
		{"copy", "community.general", "ansible.builtin.copy"},
		{"yum", "", "ansible.builtin.dnf"},
		{"ansible.builtin.ufw", "", "community.general.ufw"},
		{"ec2_group", "", "amazon.aws.ec2_security_group"},
		{"community.general.docker_container", "", "community.docker.docker_container"},
		{"podman_container", "acme.tools containers.podman", "containers.podman.podman_container"},
		{"iam_role", "community.aws", "amazon.aws.iam_role"},
		{"reboot", "", "ansible.builtin.reboot, no record"},
		{"ansible.legacy.uri", "", "ansible.builtin.uri, no record"},
		{"podman_container", "", "podman_container, no record"},
		{"ansible.legacy.pipx", "community.general", "ansible.legacy.pipx, no record"},
		{"acme.tools.copy", "", "acme.tools.copy, no record"},
	} {
		got, record := Resolve(row.written, strings.Fields(row.collections))
		if record == nil {
			got += ", no record"
		}
		if got != row.want {
			t.Errorf("%s in [%s] is %s, want %s", row.written, row.collections, got, row.want)
		}
	}
}

func TestADuplicateNameIsRefused(t *testing.T) {
	defer func() {
		if got, want := recover(), "ansible.builtin.user names both ansible.builtin.user and acme.tools.user"; got != want {
			t.Errorf("got %v, want %q", got, want)
		}
	}()
	index([]*Module{{Name: "ansible.builtin.user"}, {Name: "acme.tools.user"}})
}

func TestRecordsAreConsistent(t *testing.T) {
	for _, m := range records {
		if m.source == "" {
			t.Errorf("%s: its collection has no source", m.Name)
		}
		for _, argument := range strings.Fields(m.shows + " " + m.secrets) {
			if m.Canonical(argument) != argument || m.Shows(argument) && m.Hides(argument) {
				t.Errorf("%s: %s is an alias, or both shown and secret", m.Name, argument)
			}
		}
		for argument := range strings.FieldsSeq(m.identity) {
			if m.canonical[argument] != argument {
				t.Errorf("%s: a removal repeats %s, which is an alias or none of its arguments", m.Name, argument)
			}
		}
	}
}

func (m *Module) listsArguments() bool { return m.manages != nil && !m.Facts.Has(graph.RunsCommand) }

func ListedArguments(module string) []string { return strings.Fields(argumentsOf[module]) }

func TestRecordsSelectByRealArguments(t *testing.T) {
	for _, m := range records {
		if m.listsArguments() != (argumentsOf[m.Name] != "") {
			t.Errorf("%s: arguments.txt is out of date; run the integration test with -update", m.Name)
		}
		for _, s := range m.selects {
			for word := range strings.FieldsSeq(s.by) {
				if name, _, _ := strings.Cut(word, "="); name[0] != '$' && m.canonical[name] != name {
					t.Errorf("%s selects by %s, which is an alias or none of its arguments", m.Name, name)
				}
			}
		}
	}
}

func TestShapesReadRealArguments(t *testing.T) {
	for _, m := range records {
		var read string
		var settings []setting
		switch shape := m.manages.(type) {
		case entry:
			read, settings = strings.Join([]string{shape.name, shape.file, shape.qualifiers, shape.forcedBy, shape.unless}, " "), shape.settings
		case madeFile:
			read, settings = shape.path+" "+shape.forcedBy, shape.settings
		case packages:
			read = shape.upgradesAll + " " + shape.upgradesNamed
		}
		for _, s := range settings {
			read += " " + s.argument
		}
		for word := range strings.FieldsSeq(read) {
			if name, _, _ := strings.Cut(word, "="); m.canonical[name] != name {
				t.Errorf("%s reads %s, which is an alias or none of its arguments", m.Name, name)
			}
		}
	}
}

// A Sample is what the tests in package modules_test make of a record.
type Sample struct {
	Name, Source    string
	Redirects       []string
	NeedsCollection bool
	// IsSpecial marks a record that has code of its own, and ClaimsNothing one with no shape.
	IsSpecial, ClaimsNothing bool
	// ListsArguments marks a record that needs a line in arguments.txt.
	ListsArguments bool
	// Args are those of a task that sets all that the data describes. Each of Changes, in key=value form, conflicts with it.
	Args    map[string]string
	Changes [][]string
	// Sets names the aspects that are lists or maps, which Args leaves out.
	Sets []string
}

func Samples() (samples []Sample) {
	for _, m := range records {
		s := Sample{Name: m.Name, Source: m.source, Redirects: m.redirects, NeedsCollection: m.needsCollection, Args: map[string]string{}}
		s.ListsArguments = m.listsArguments()
		switch shape := m.manages.(type) {
		case nil:
			s.ClaimsNothing = true
		case custom:
			s.IsSpecial = true
		case packages:
			s.Args["name"], s.Changes = "name", [][]string{{"name=name", "state=absent"}}
			if shape.kind != "gem" { // it keeps versions side by side
				s.Args["name"], s.Changes = "name==1", append(s.Changes, []string{"name=name==2"})
			}
		case entry:
			s.addEntry(shape)
		case madeFile:
			s.addMadeFile(shape)
		case cloudObject:
			s.addCloudObject(shape)
		}
		samples = append(samples, s)
	}
	return samples
}

func (s *Sample) addEntry(e entry) {
	s.IsSpecial = e.more != nil
	for _, argument := range []string{e.name, e.place} {
		if argument != "" {
			s.Args[argument] = strings.ToUpper(argument)
		}
	}
	for word := range strings.FieldsSeq(e.qualifiers + " " + e.file) {
		if !strings.Contains(word, "=") {
			s.Args[word] = strings.ToUpper(word)
		}
	}
	s.addStates(e)
	for _, setting := range e.settings {
		s.vary(setting.argument, setting.normalise, setting.on != "")
	}
}

// addStates starts from the state that claims the most, and changes it to each opposite.
func (s *Sample) addStates(e entry) {
	if e.states == (states{}) {
		if e.created != "" {
			s.Changes = append(s.Changes, []string{"state=absent"})
		}
		return
	}
	state, _, _ := strings.Cut(cmp.Or(e.states.started, e.states.present), " ")
	s.Args["state"] = state
	opposites := e.states.stopped
	if hasWord(e.states.present, state) {
		opposites += " " + e.states.absent
	}
	for word := range strings.FieldsSeq(opposites) {
		s.Changes = append(s.Changes, []string{"state=" + word})
	}
}

func (s *Sample) addMadeFile(m madeFile) {
	s.Args[m.path], s.Changes = "/PATH", [][]string{{"file", "path=/PATH", "state=absent"}}
	if s.Source == collections["community.windows"].source {
		s.Changes[0][0] = "win_file"
		return
	}
	s.Args["mode"], s.Args["owner"], s.Args["group"] = "0600", "a", "a"
	s.Changes = append(s.Changes, []string{"mode=0644"}, []string{"file", "path=/PATH", "owner=b"})
	for _, setting := range m.settings {
		s.vary(setting.argument, setting.normalise, false)
	}
}

func (s *Sample) addCloudObject(o cloudObject) {
	s.Args[o.name], s.Changes = "NAME", [][]string{{cmp.Or(o.state, "state") + "=absent"}}
	if o.key != nil {
		s.Args["resource_group"] = "GROUP"
	}
	for _, f := range o.fields {
		if f.member != nil || f.isMap || f.isRules {
			s.Sets = append(s.Sets, cmp.Or(f.aspect, f.path))
		} else {
			s.vary(f.path, f.spell, false)
		}
	}
}

// vary gives an argument one value and a change another, of the first type that it takes.
func (s *Sample) vary(argument string, normalise func(string) string, isBoolean bool) {
	pairs := [][2]string{{"yes", "no"}, {"10", "20"}, {"1.0.0", "2.0.0"}, {"/a", "/b"}, {"ssh-rsa AAAA", "ssh-rsa BBBB"}}
	i := slices.IndexFunc(pairs, func(p [2]string) bool {
		return isBoolean || normalise == nil || normalise(p[0]) != "" && normalise(p[0]) != normalise(p[1])
	})
	if i < 0 {
		panic(fmt.Sprintf("%s: no sample value fits %s", s.Name, argument))
	}
	s.Args[argument], s.Changes = pairs[i][0], append(s.Changes, []string{argument + "=" + pairs[i][1]})
}
