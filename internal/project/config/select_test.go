package config_test

import (
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/rules"
)

func TestSelect(t *testing.T) {
	known := []rules.Rule{{ID: "state-latest"}, {ID: "shared-ownership", OffByDefault: true}, {ID: "parse-error"}}
	for _, test := range []struct{ selected, ignored, want string }{
		{"", "", "state-latest parse-error"},
		{"", "state-latest", "parse-error"},
		{"shared-ownership", "", "shared-ownership parse-error"},
		{"all", "parse-error", "state-latest shared-ownership"},
		{"state-latest", "state-latest", "every selected rule is also ignored, so there is nothing to run"},
		{"State_Lates", "", `unknown rule "State_Lates"; did you mean "state-latest"?`},
		{"", "ownership", `unknown rule "ownership"; did you mean "shared-ownership"?`},
		{"xyz", "", `unknown rule "xyz"; "driftvet rules" lists them`},
	} {
		chosen, err := config.Select(known, strings.Fields(test.selected), strings.Fields(test.ignored))
		var got []string
		for _, rule := range chosen {
			got = append(got, rule.ID)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
