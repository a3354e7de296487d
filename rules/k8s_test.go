package rules

import (
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

var k8sFile = &graph.File{Path: "site.yml", Text: "- k8s: {}\n"}

func k8sTask(pins ...graph.Pin) *graph.Owner {
	task := &graph.Owner{Module: &graph.Module{Traits: graph.TakesDeleteOptions}, At: graph.Span{File: k8sFile, End: 5}, Args: map[string]graph.Arg{
		"state":       {Value: graph.Text("absent")},
		deleteOptions: {Value: graph.Map(nil), At: graph.Span{File: k8sFile, Start: 7, End: 9}},
	}}
	task.Run = &graph.Run{Owners: []*graph.Owner{task}, Pins: pins}
	return task
}

func corePin(source graph.PinSource, versions string) graph.Pin {
	return graph.Pin{Collection: "kubernetes.core", Source: source, Versions: versions, At: graph.Span{File: k8sFile}}
}

func k8sVerdict(t *testing.T, task *graph.Owner) string {
	t.Helper()
	findings, err := Run(&graph.Graph{Runs: []*graph.Run{task.Run}}, []Rule{k8sCheckModeDelete, k8sUnsupportedDryRun})
	if err != nil {
		t.Fatal(err)
	}
	var verdicts []string
	for _, f := range findings {
		verdicts = append(verdicts, f.Rule[strings.LastIndex(f.Rule, "-")+1:]+":"+string(f.Level))
	}
	return strings.Join(verdicts, " ")
}

func TestK8sVersions(t *testing.T) {
	for _, test := range []struct{ vendored, required, bundled, want string }{
		{want: "delete:warning"},
		{required: "*", want: "delete:warning"},
		{required: "2.2.3"},
		{required: "<2.3.0"},
		{required: "2.3.0", want: "delete:error"},
		{required: "==5.2.0", want: "delete:error"},
		{required: "<5.3.0", want: "delete:error"},
		{required: ">=3.0.0,<4.0.0", want: "delete:error"},
		{required: ">=5.0.0", want: "delete:warning"},
		{required: ">=5.2.0,!=5.2.0"},
		{required: ">5.2.0"},
		{required: "7.1.2"},
		{required: ">7.1.0,<7.2.0"},
		{required: ">=5.3.0", bundled: "2.4.2"},
		{required: ">=2.0.0", bundled: "2.4.2", want: "delete:error"},
		{required: ">=2.0.0", bundled: "6.1.0"},
		{required: "3.2.0", bundled: "6.1.0", want: "delete:error"},
		{bundled: ">=5.0.0,<=5.4.1", want: "delete:warning"},
		{vendored: "5.1.0", required: "6.5.0", want: "delete:error"},
		{vendored: "6.0.0-dev0", required: "5.1.0"},
		{vendored: "*", required: "6.5.0", want: "delete:warning"},
	} {
		pins := []graph.Pin{{Collection: "community.general", Versions: "3.0.0"}}
		for source, versions := range []string{test.vendored, test.required, test.bundled} {
			if versions != "" {
				pins = append(pins, corePin(graph.PinSource(source), versions))
			}
		}
		if got := k8sVerdict(t, k8sTask(pins...)); got != test.want {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}

func TestK8sConditions(t *testing.T) {
	check, seen := graph.Truthy(graph.CheckMode), graph.Truthy(graph.Symbol(graph.Observed, "jobs"))
	either := func(when *graph.Condition, a, b graph.Value) graph.Value {
		return graph.Choice([]graph.Case{{When: when, Value: a}, {When: graph.Not(when), Value: b}})
	}
	with := func(key string, value graph.Value) graph.Value { return graph.Map(map[string]graph.Value{key: value}) }
	empty, omit, all := graph.Map(nil), graph.Value{}, graph.Text("All")
	for name, test := range map[string]struct {
		when             *graph.Condition
		options, keyword graph.Value
		want             string
	}{
		"skipped":              {when: graph.Not(check), options: empty},
		"omitted":              {options: either(check, omit, empty)},
		"omitted in real runs": {options: either(check, empty, omit), want: "delete:error"},
		"unknown options":      {options: graph.Text(graph.Symbol(graph.Input, "options"))},
		"rejected key":         {options: with("dry_run", all)},
		"after a lookup":       {when: seen, options: empty, want: "delete:warning"},
		"observed options":     {options: either(seen, empty, omit), want: "delete:note"},
		"keyword off":          {options: empty, keyword: graph.Text("false")},
		"keyword on":           {when: graph.Not(check), options: empty, keyword: graph.Text("true"), want: "delete:error"},
		"keyword follows flag": {when: graph.Not(check), options: empty, keyword: graph.Text(graph.CheckMode)},
		"dry run":              {options: with("dryRun", all), want: "run:warning"},
		"dry run in check":     {options: with("dryRun", either(check, all, omit)), want: "run:warning"},
		"dry run in real runs": {options: with("dryRun", either(check, omit, all)), want: "delete:error run:warning"},
		"dry run skipped":      {when: graph.Not(check), options: either(check, with("dryRun", all), empty)},
	} {
		task := k8sTask(corePin(graph.Required, "5.2.0"))
		task.When, task.CheckMode = test.when, test.keyword
		task.Args[deleteOptions] = graph.Arg{Value: test.options, At: task.At}
		if got := k8sVerdict(t, task); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
