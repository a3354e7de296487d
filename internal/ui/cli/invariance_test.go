package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

// A sample is one case on disk, with the findings of every rule as it is written.
type sample struct {
	*testing.T
	dir    string
	files  map[string]string
	flags  []string
	report jsonReport
	// change names what is being tried, and random is seeded for it.
	change string
	random *rand.Rand
}

type jsonReport struct {
	Findings []struct {
		Rule, Level, Message, Fingerprint string
		Location                          jsonPlace
		Related                           []jsonPlace
	}
	Summary struct{ Read map[string]int }
}

type jsonPlace struct {
	Path  string
	Start struct{ Line int }
}

// A change must leave the findings alone. It reports whether it made any difference to the check's input, and must do
// so for at least this many cases that have findings.
type change struct {
	name  string
	least int
	try   func(*sample) bool
}

var (
	coreChange = change{"cores", 10, (*sample).onOtherCores}
	changes    = []change{
		{"CRLF", 200, rewriting(withCRLF, sameLine)},
		{"byte order mark", 200, rewriting(withByteOrderMark, sameLine)},
		{"comments", 200, rewriting(withComments, lineWithoutRemarks)},
		{"short module names", 50, renaming(inTasks(shortName))},
		{"full module names", 90, renaming(inTasks(fullName))},
		{"key=value arguments", 100, rewriting(inTasks(asKeyValue), nil)},
		{"mapping arguments", 20, rewriting(inTasks(asMapping), nil)},
		{"from a subfolder", 70, (*sample).fromSubfolder},
		{"from outside", 200, (*sample).fromOutside},
	}
)

func TestFindingsAreInvariant(t *testing.T) {
	var counting sync.Mutex
	cases, ran, changed := glob(t, "cases/*/*.txtar"), 0, map[string]int{}
	try := func(s *sample, c change) {
		s.change, s.random = c.name, rand.New(rand.NewPCG(1, uint64(crc32.ChecksumIEEE([]byte(s.Name()+c.name)))))
		if c.try(s) && len(s.report.Findings) > 0 {
			counting.Lock()
			defer counting.Unlock()
			changed[c.name]++
		}
	}
	for _, file := range cases {
		t.Run(filepath.Base(filepath.Dir(file))+"/"+strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			ran++
			s := newSample(t, file)
			try(s, coreChange) // it holds for the whole process, so nothing may run beside it
			t.Parallel()
			for _, c := range changes {
				try(s, c)
			}
		})
	}
	t.Cleanup(func() {
		t.Logf("cases with findings that were changed: %v", changed)
		for _, c := range append(changes, coreChange) {
			if ran == len(cases) && changed[c.name] < c.least {
				t.Errorf("%s must change at least %d cases", c.name, c.least)
			}
		}
	})
}

func newSample(t *testing.T, file string) *sample {
	t.Helper()
	s := &sample{T: t, files: readCase(t, file).files}
	s.dir = repository(t, s.files)
	s.flags = append(commitBefore(t, s.dir), "--select", "all", "--possible", "--format", "json")
	s.report = s.check(s.dir)
	return s
}

func (s *sample) check(dir string, paths ...string) jsonReport {
	var stdout, stderr bytes.Buffer
	code := cli.Run(s.Context(), slices.Concat([]string{"check"}, s.flags, paths), cli.Env{Dir: dir, Stdout: &stdout, Stderr: &stderr})
	var report jsonReport
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil || code > 1 {
		s.Fatalf("exit %d (%v): %s", code, err, &stderr)
	}
	return report
}

// A lineMap takes a line of a rewritten text to the line that it was. It is nil where lines cannot be compared.
type lineMap func(text string, line int) int

func sameLine(_ string, line int) int { return line }

func (r jsonReport) describe(files map[string]string, original lineMap) string {
	var lines []string
	for _, f := range r.Findings {
		line := fmt.Sprintf("%s %s %s %s", f.Level, f.Rule, f.Fingerprint, f.Message)
		for _, at := range append([]jsonPlace{f.Location}, f.Related...) {
			if original != nil {
				line += fmt.Sprintf(" %s:%d", at.Path, original(files[at.Path], at.Start.Line))
			}
		}
		lines = append(lines, line)
	}
	if original == nil {
		slices.Sort(lines)
	}
	return strings.Join(lines, "\n")
}

func (s *sample) expect(report jsonReport, files map[string]string, original lineMap) {
	if got, want := report.describe(files, original), s.report.describe(s.files, original); got != want {
		s.Errorf("%s: the findings are\n%s\nand were\n%s", s.change, got, want)
	}
}

// renaming passes over a project with modules of its own, where a short name may mean another module.
func renaming(rewrite rewriter) func(*sample) bool {
	return func(s *sample) bool {
		for name := range s.files {
			if strings.Contains(name, "library/") || strings.Contains(name, "plugins/modules/") {
				return false
			}
		}
		return rewriting(rewrite, sameLine)(s)
	}
}

func rewriting(rewrite rewriter, original lineMap) func(*sample) bool {
	return func(s *sample) bool {
		rewritten, seed := maps.Clone(s.files), s.random.Uint64()
		for name, text := range s.files {
			// A file that is the same in the previous commit must stay so, and gets the same seed.
			if !payload.MatchString(name) {
				rewritten[name] = rewrite(name, text, rand.New(rand.NewPCG(seed, uint64(len(text)))))
			}
		}
		if maps.Equal(rewritten, s.files) {
			return false
		}
		dir, lines := repository(s.T, rewritten), original
		if commitBefore(s.T, dir) != nil {
			lines = nil // a place may lie in either commit
		}
		if s.expect(s.check(dir), rewritten, lines); s.Failed() {
			for name, text := range rewritten {
				s.Logf("-- %s --\n%s", name, text)
			}
		}
		return true
	}
}

func (s *sample) fromSubfolder() bool {
	nested := slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(name string) bool {
		return path.Dir(name) == "." || strings.HasPrefix(name, before)
	})
	if len(nested) == 0 {
		return false
	}
	s.expect(s.check(filepath.Join(s.dir, path.Dir(nested[s.random.IntN(len(nested))]))), nil, sameLine)
	return true
}

func (s *sample) fromOutside() bool {
	s.expect(s.check(filepath.Dir(s.dir), filepath.Base(s.dir)), nil, sameLine)
	return true
}

// onOtherCores leaves out the cases with one entry point, which have no work to share out.
func (s *sample) onOtherCores() bool {
	if read := s.report.Summary.Read; read["playbook"]+read["root module"] < 2 {
		return false
	}
	defer runtime.SetDefaultGOMAXPROCS()
	for _, cores := range []int{1, 3, 8} {
		runtime.GOMAXPROCS(cores)
		s.expect(s.check(s.dir), nil, sameLine)
	}
	return true
}
