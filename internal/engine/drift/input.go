package drift

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// The commands that make a right input.
const (
	MakePlan     = "terraform plan -out=tfplan && terraform show -json tfplan > plan.json"
	MakeCheckRun = "ANSIBLE_STDOUT_CALLBACK=ansible.posix.json ansible-playbook site.yml --check --diff > check.json"
)

var (
	ansibleText   = lazy.Regexp(`(?m)^(\x1b\[[0-9;]*m)?(PLAY|TASK) (\[|RECAP)|"(plays|_event|custom_stats)":`)
	terraformText = lazy.Regexp(`Terraform|OpenTofu|No changes\.|"(format_version|terraform_version)":`)
	// Ansible prints a line about its configuration under -v, and the wrapper of setup-terraform echoes the command.
	jsonStart = lazy.Regexp(`(?m)^[ \t]*\{\s*("|$)`)
)

// Recognize tells which tool wrote an input, and returns it as UTF-8 from the start of its JSON. No error quotes the
// input, which may hold secrets.
func Recognize(raw []byte) (graph.Tool, []byte, error) {
	if bytes.HasPrefix(raw, []byte("PK\x03\x04")) {
		return "", nil, errors.New("it is a binary plan; convert it with: terraform show -json tfplan > plan.json")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return "", nil, wrongInput("it is not text", nil)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return "", nil, wrongInput("it is empty", nil)
	}
	start := jsonStart().FindIndex(text)
	if start == nil {
		return "", nil, wrongInput("it is not a JSON object", text)
	}
	data := text[start[0]:]
	var fields map[string]json.RawMessage
	decoder := json.NewDecoder(bytes.NewReader(data))
	err = decoder.Decode(&fields)
	has := func(name string) bool { return fields[name] != nil }
	switch syntax, isSyntax := errors.AsType[*json.SyntaxError](err); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "", nil, wrongInput("it is cut off", text)
	case isSyntax:
		line := 1 + bytes.Count(text[:start[0]+int(syntax.Offset)-1], []byte("\n"))
		return "", nil, wrongInput(fmt.Sprintf("line %d is not valid JSON", line), text)
	case has("plays") || has("_event"):
		return graph.Ansible, data, nil
	case has("format_version") && (has("planned_values") || has("resource_changes") || has("resource_drift") || has("configuration") || has("errored")):
		// The wrapper of setup-terraform also prints lines after the plan.
		if jsonStart().Match(data[decoder.InputOffset():]) {
			return "", nil, errors.New("more JSON follows the plan; give one plan at a time")
		}
		return graph.Terraform, data[:decoder.InputOffset()], nil
	case has("@level"):
		return "", nil, errors.New("it holds the events of plan -json, which have no values; make a plan with: " + MakePlan)
	case has("format_version") || has("lineage") || has("encrypted_data"):
		return "", nil, errors.New("it is a state or another file of Terraform's, not a plan in JSON; make one with: " + MakePlan)
	}
	return "", nil, wrongInput("it is neither a plan nor a check run in JSON", text)
}

func wrongInput(cause string, text []byte) error {
	switch isAnsible, isTerraform := ansibleText().Match(text), terraformText().Match(text); {
	case isAnsible && !isTerraform:
		return fmt.Errorf("%s; make a check run with: %s", cause, MakeCheckRun)
	case isTerraform && !isAnsible:
		return fmt.Errorf("%s; make a plan with: %s", cause, MakePlan)
	}
	return fmt.Errorf("%s; make a plan with `%s`, or a check run with `%s`", cause, MakePlan, MakeCheckRun)
}
