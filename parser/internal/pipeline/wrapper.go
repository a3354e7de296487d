package pipeline

import (
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A wrapper is what a setup action puts in place of the program.
type wrapper struct {
	// onDrift is the status that it gives for exit code 2. It is empty where there is no wrapper.
	onDrift value
	at      graph.Span
}

var (
	commitPattern  = lazy.Regexp(`^[0-9a-f]{7,40}$`)
	commentPattern = lazy.Regexp(`#.*?\bv?(\d+(?:\.\d+)*)\b`)
	// firstLenient is the release of setup-terraform from which the wrapper exits with 0 on code 2 (its pull 125).
	firstLenient = version.Must(version.NewVersion("2.0.1"))
)

// setUp notes the wrapper that an action installs, if it is one that does.
func (r *stepRun) setUp(uses string, at graph.Span, inputs map[string]value) {
	action, ref, _ := strings.Cut(strings.ToLower(uses), "@")
	var program string
	w := wrapper{success, at}
	switch action {
	case "hashicorp/setup-terraform":
		program, w.onDrift = "terraform", terraformWrapper(ref, at)
	case "opentofu/setup-opentofu":
		program = "tofu"
	default:
		if strings.Contains(action, "setup") && (strings.Contains(action, "terraform") || strings.Contains(action, "tofu")) {
			r.wrappers["terraform"], r.wrappers["tofu"] = wrapper{unknown, at}, wrapper{unknown, at}
		}
		return
	}
	if enabled, ok := inputs[program+"_wrapper"]; ok && !enabled.known() {
		w.onDrift = unknown
	} else if ok && enabled.text != "true" {
		w = wrapper{}
	}
	r.wrappers[program] = w
}

func terraformWrapper(ref string, at graph.Span) value {
	if commitPattern().MatchString(ref) {
		_, line := at.File.Line(at.End)
		comment := commentPattern().FindStringSubmatch(at.File.Text[at.End:max(at.End, line.End)])
		if comment == nil {
			return unknown
		}
		ref = comment[1]
	}
	// A short tag follows the newest release under it.
	if short := strings.TrimPrefix(ref, "v"); short == "main" || short == "2" || short == "2.0" {
		return success
	}
	release, err := version.NewVersion(ref)
	if err != nil {
		return unknown
	}
	return statusOf(release.GreaterThanOrEqual(firstLenient))
}

// throughWrapper returns the status that the shell sees, and sets the step's exitcode output as each wrapped call does.
func (r *stepRun) throughWrapper(program string, status value) value {
	w := r.wrappers[program]
	if program == "terragrunt" && (r.wrappers["terraform"].onDrift.text != "" || r.wrappers["tofu"].onDrift.text != "") {
		// Which program it calls is set elsewhere.
		w.onDrift = unknown
	}
	if !status.fromPlan {
		if earlier := r.outputs["exitcode"]; w.onDrift.text != "" && earlier.fromPlan {
			// A call under a condition of its own may never happen.
			r.unsure = r.unsure || r.guessing > r.planGuesses
			r.loss = &graph.Masking{Kind: graph.LaterWrappedCall}
			r.outputs["exitcode"] = value{text: success.text, fromPlan: true}
		}
		return status
	}
	r.planGuesses = r.guessing
	if w.onDrift.text == "" {
		r.outputs["exitcode"] = value{fromPlan: true}
		return status
	}
	r.unsure = r.unsure || !w.onDrift.known()
	r.outputs["exitcode"] = status
	if status.failed() {
		r.lose(status, graph.Wrapper, w.at)
		status.text = w.onDrift.text
	}
	return status
}
