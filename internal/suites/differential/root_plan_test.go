//go:build integration

package differential

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

var (
	rootPairs   = flag.Int("root-pairs", 25, "how many pairs of revisions to plan with OpenTofu")
	rootProgram = flag.String("root-program", "tofu", "the program that plans them")
)

// pairsInRoot keeps each state small, since an apply writes all of it again and again.
const pairsInRoot = 25

// TestPlanAgreesWithOpenTofu applies many modules in one root, edits each, and holds the real plan against ours. Then it lets
// --fix write moved blocks, which OpenTofu must accept, and which must save objects.
func TestPlanAgreesWithOpenTofu(t *testing.T) {
	var total planTally
	saved := 0
	for first := *firstSeed; first < *firstSeed+*rootPairs; first += pairsInRoot {
		r := realRoot{t, t.TempDir(), t.TempDir()}
		stacks := map[string]*stack{}
		for seed := first; seed < min(first+pairsInRoot, *firstSeed+*rootPairs); seed++ {
			stacks[fmt.Sprint("seed", seed)] = newStack(rand.New(rand.NewPCG(uint64(seed), 0)), new(int), 0)
		}
		r.lay(stacks)
		r.run("apply", "-auto-approve", "-state="+r.state())
		commitAll(t, r.dir)
		for _, s := range stacks {
			for range 1 + s.IntN(4) {
				s.edit()
			}
		}
		r.lay(stacks)
		edited := r.compare(&total)
		var output bytes.Buffer
		if cli.Run(t.Context(), []string{"check", "--since", "HEAD", "--select", "unintended-destroy", "--fix"}, cli.Env{Dir: r.dir, Stdout: &output, Stderr: &output}) > 1 {
			t.Fatal(&output)
		}
		saved += deletionsIn(edited) - deletionsIn(r.compare(&planTally{}))
	}
	t.Logf("%d pairs: %d instances really change; the plans have %d certain changes, and %d others of which %d came true; --fix saved %d objects",
		*rootPairs, total.changed, total.certain, total.unsure, total.unsureAndTrue, saved)
	if saved <= 0 {
		t.Error("--fix saved no object")
	}
}

// A realRoot is a repository, and a folder for what OpenTofu keeps.
type realRoot struct {
	*testing.T
	dir, data string
}

func (r realRoot) state() string { return filepath.Join(r.data, "state") }

func (r realRoot) lay(stacks map[string]*stack) {
	files := map[string]string{}
	if *rootProgram == "tofu" {
		files["versions.tofu"] = "terraform {}\n"
	}
	for name, s := range stacks {
		files[name+".tf"] = fmt.Sprintf("module %q {\n  source = \"./%[1]s\"\n  given  = \"g\"\n}\n", name)
		s.write(files, name)
	}
	layFiles(r.T, r.dir, files)
	r.run("get")
}

func (r realRoot) run(arguments ...string) []byte {
	var complaints bytes.Buffer
	command := exec.CommandContext(r.Context(), *rootProgram, arguments...)
	command.Dir, command.Stderr = r.dir, &complaints
	command.Env = append(os.Environ(), "TF_DATA_DIR="+r.data, "CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=-no-color")
	output, err := command.Output()
	if err != nil {
		r.Fatalf("%s: %v\n%s", command, err, &complaints)
	}
	return output
}

// An instanceChange is an action in the words of our plan. From is set if the instance moves.
type instanceChange struct{ action, from string }

func (r realRoot) realPlan() map[string]instanceChange {
	file := filepath.Join(r.data, "plan")
	r.run("plan", "-refresh=false", "-state="+r.state(), "-out="+file)
	var plan struct {
		Changes []struct {
			Address  string
			Previous string `json:"previous_address"`
			Change   struct{ Actions []string }
		} `json:"resource_changes"`
	}
	must(r.T, json.Unmarshal(r.run("show", "-json", file), &plan))
	words := map[string]string{"create": "create", "update": "update", "delete": "delete", "forget": "abandon", "delete create": "replace"}
	changes := map[string]instanceChange{}
	for _, c := range plan.Changes {
		switch action := words[strings.Join(c.Change.Actions, " ")]; {
		case (action == "delete" || action == "abandon") && c.Previous != "":
			changes[c.Previous] = instanceChange{action: action}
		case action != "":
			changes[c.Address] = instanceChange{action, c.Previous}
		case c.Previous != "":
			changes[c.Address] = instanceChange{"move", c.Previous}
		}
	}
	return changes
}

func deletionsIn(changes map[string]instanceChange) (n int) {
	for _, c := range changes {
		if c.action == "delete" {
			n++
		}
	}
	return n
}

// compare returns the real plan.
func (r realRoot) compare(tally *planTally) map[string]instanceChange {
	var stdout, stderr bytes.Buffer
	if cli.Run(r.Context(), []string{"plan", "--format", "json"}, cli.Env{Dir: r.dir, Stdout: &stdout, Stderr: &stderr}) != 0 {
		r.Fatal(&stderr)
	}
	var ours struct {
		Changes []struct {
			hostChange
			From string
		}
	}
	must(r.T, json.Unmarshal(stdout.Bytes(), &ours))
	truth, faults, isListed := r.realPlan(), map[string][]string{}, map[string]bool{}
	fault := func(address, what string) {
		seed := strings.Split(address, ".")[1]
		faults[seed] = append(faults[seed], fmt.Sprint(address, ": ", what, "; the real plan has ", truth[address]))
	}
	for _, c := range ours.Changes {
		actual := truth[c.Resource]
		isTrue := actual == instanceChange{c.Action, c.From}
		// What may be replaced may as well be updated, or only moved.
		isMilder := slices.Index([]string{"replace", "update", "move"}, actual.action) >= slices.Index([]string{"replace", "update"}, c.Action)
		isListed[c.Resource] = isTrue || !c.Certain && actual.from == c.From && (c.Action == "replace" || c.Action == "update") && isMilder
		switch {
		case c.Certain && !isTrue:
			fault(c.Resource, "we are certain of "+c.Action)
		case len(c.Causes) == 0:
			fault(c.Resource, "no edit causes our "+c.Action)
		case c.Certain:
			tally.certain++
		case isTrue:
			tally.unsureAndTrue++
			fallthrough
		default:
			tally.unsure++
		}
	}
	for address := range truth {
		if tally.changed++; !isListed[address] {
			fault(address, "our plan lacks it")
		}
	}
	for seed, found := range faults {
		r.Errorf("%s\n%s", strings.Join(found, "\n"), gitIn(r.T, r.dir, "diff", "-U100", "HEAD", "--", seed))
	}
	return truth
}
