package drift_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/engine/drift"
)

func TestSpellingsOfAPlan(t *testing.T) {
	t.Parallel()
	const plan = "{\r\n\"format_version\": \"1.2\", \"resource_drift\": [], \"é\": 1}\r\n"
	inputs := []string{plan, "\uFEFF" + plan, "[command]terraform show -json tfplan\n" + plan}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plan)
		if err != nil {
			t.Fatal(err)
		}
		inputs = append(inputs, wide)
	}
	for _, input := range inputs {
		if tool, text, err := drift.Recognize([]byte(input)); tool != graph.Terraform || string(text) != strings.TrimSpace(plan) || err != nil {
			t.Errorf("%q: %s, %q, %v", input, tool, text, err)
		}
	}
}

func TestWrongInputs(t *testing.T) {
	t.Parallel()
	for input, cause := range map[string]string{
		"PK\x03\x04canary":              "binary plan",
		" \n":                           "empty",
		"\xff\x00canary":                "not a JSON object",
		"Terraform will perform canary": "not a JSON object",
		`{"format_version":"1.2","variables":{"a":"canary`:  "cut off",
		"{\"format_version\":\"1.2\",\n\"a\":canary}":       "line 2 is not valid JSON",
		`{"@level":"info","@message":"canary"}` + "\n{}":    "events of plan -json",
		`{"format_version":"1.0","values":{"a":"canary"}}`:  "a state",
		`{"version":4,"lineage":"canary","resources":null}`: "a state",
		`{"canary":1}`: "neither",
	} {
		_, _, err := drift.Recognize([]byte(input))
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "terraform show -json tfplan") || strings.Contains(err.Error(), "canary") {
			t.Errorf("%q: %v", input, err)
		}
	}
}
