package terraform

import "testing"

// secondPlans gives bodies of a terraform_data, and whether the plan after an apply has changes. The integration test
// has OpenTofu confirm each row.
var secondPlans = []struct {
	input, ignored string
	changes        bool
}{
	{`timestamp()`, `[]`, true},
	{`"id-${uuid()}"`, `[]`, true},
	{`bcrypt("a", 4)`, `[]`, true},
	{`plantimestamp()`, `[]`, true},
	{`formatdate("YYYY", timestamp())`, `[]`, true},
	{`formatdate("hh:mm:ss", plantimestamp())`, `[]`, true},
	{`split("T", timestamp())[0]`, `[]`, true},
	{`formatdate("YYYY", timeadd(plantimestamp(), "1h"))`, `[]`, false},
	{`substr(plantimestamp(), 0, 4)`, `[]`, false},
	{`uuidv5("dns", "a")`, `[]`, false},
	{`false ? uuid() : "a"`, `[]`, false},
	{`keys({ a = uuid() })`, `[]`, false},
	{`uuid()`, `all`, false},
	{`uuid()`, `[input]`, false},
	{`uuid()`, `[triggers_replace]`, true},
	{`tomap({ a = uuid(), b = "b" })`, `[input["a"]]`, false},
	{`tomap({ a = uuid(), b = "b" })`, `[input["b"]]`, true},
	{`tomap({ a = uuid(), b = "b" })`, `[input.a]`, true},
	{`{ a = uuid(), b = "b" }`, `[input.a]`, false},
	{`{ a = uuid(), b = "b" }`, `[input.b]`, true},
	{`{ a = uuid(), b = "b" }`, `[input["b"]]`, false},
	{`[{ v = uuid() }, { v = "b" }]`, `[input[0].v]`, false},
	{`[{ v = uuid() }, { v = "b" }]`, `[input[1].v]`, true},
}

func dataResource(name, input, ignored string) string {
	return `resource "terraform_data" "` + name + "\" {\ninput = " + input + "\nlifecycle { ignore_changes = " + ignored + " }\n}\n"
}

func TestChurn(t *testing.T) {
	for _, row := range secondPlans {
		owner := loadClean(t, files{"main.tf": dataResource("r", row.input, row.ignored)}).Runs[0].Owners[0]
		if got := len(owner.Churn) > 0; got != row.changes {
			t.Errorf("%s ignoring %s: churn = %v", row.input, row.ignored, got)
		}
	}
}
