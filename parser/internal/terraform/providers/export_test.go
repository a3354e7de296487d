package providers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Sample is a configuration in which a fact of a record makes a finding, and others in which it must not.
type Sample struct {
	Name, Rule, Fires string
	// Mentions is a part of the message, where another fact could make the same finding.
	Mentions string
	Quiet    []string
}

// records returns each record once, by the order of its type.
func records() []*record {
	var all []*record
	for _, name := range slices.Sorted(maps.Keys(table())) {
		if r := recordOf(name); r.kind == name {
			all = append(all, r)
		}
	}
	return all
}

// Samples returns one for each fact that makes a finding.
func Samples() []Sample {
	samples := slices.Concat(writtenSamples(), namingSamples(), patchSamples(), iamSamples("google_spanner_database", "instance database"))
	for _, r := range records() {
		samples = slices.Concat(samples, r.setSamples(), r.onePerParentSamples(), r.settingSamples(), r.lifecycleSamples())
		if r.iamLink != "" {
			samples = append(samples, iamSamples(r.kind, r.iamLink)...)
		}
	}
	return samples
}

// A ReplacingEdit changes one argument that cannot change in place.
type ReplacingEdit struct{ Name, Then, Now string }

// ReplacingEdits returns one for each such argument.
func ReplacingEdits() (edits []ReplacingEdit) {
	for _, r := range records() {
		for _, argument := range r.facts.Replacing {
			block := func(value string) string { return sampleBlock(r.kind, "a", nested(argument.Path, value)) }
			edits = append(edits, ReplacingEdit{r.kind + "." + argument.Path, block("2"), block("1")})
		}
	}
	return edits
}

// conflictSample takes two resources that fight, the first with the argument ignored, and the second on another parent.
func conflictSample(name, first, second, ignored, elsewhere string) Sample {
	return Sample{Name: name, Rule: "ownership-conflict", Fires: first + second, Quiet: []string{first + elsewhere, ignored + second}}
}

// pairSample gives two resources of the type one name, and an argument that differs.
func (r *record) pairSample(resourceType, path, first, second string) Sample {
	link := cmp.Or(r.link, r.name)
	block := func(label, name string, lines ...string) string {
		return sampleBlock(resourceType, label, append(lines, sampleNames(link+" "+r.per, name))...)
	}
	return conflictSample(resourceType+"."+path, block("a", "one", nested(path, first)), block("b", "one", nested(path, second)),
		block("a", "one", nested(path, first), ignoring(strings.Split(path, ".")[0])), block("b", "two", nested(path, second), elsewhere(link)))
}

func (r *record) onePerParentSamples() (samples []Sample) {
	for _, version := range append(strings.Fields(r.versions), "") {
		if r.unique || r.onePerParent != "" {
			samples = append(samples, r.pairSample(r.kind+version, "setting", "1", "2"))
		}
	}
	return samples
}

// sampleValues holds pairs of values, of which each spelling accepts one.
var sampleValues = [][2]string{{"1", "0"}, {"1.2.3", "1.2.4"}, {"ssh-rsa A", "ssh-rsa B"}, {"10.0.0.0/16", "10.1.0.0/16"}}

func (r *record) settingSamples() (samples []Sample) {
	for _, s := range slices.Concat(r.settings, r.lists) {
		values := sampleValues[slices.IndexFunc(sampleValues, func(pair [2]string) bool { return s.spell == nil || s.spell(pair[0]) != "" })]
		sample := r.pairSample(r.kind, s.argument, strconv.Quote(values[0]), strconv.Quote(values[1]))
		sample.Mentions = " " + cmp.Or(s.aspect, s.argument) + " "
		samples = append(samples, sample)
	}
	if r.tagged && r.unique {
		sample := r.pairSample(r.kind, "tags", "{ A = 1 }", "{ A = 2 }")
		sample.Mentions = " tag A "
		samples = append(samples, sample)
	}
	return samples
}

func (r *record) lifecycleSamples() (samples []Sample) {
	block := func(lines ...string) string { return sampleBlock(r.kind, "a", lines...) }
	if r.holdsData {
		sample := Sample{Name: r.kind + " data", Rule: "missing-prevent-destroy", Fires: block(), Quiet: []string{block("lifecycle { prevent_destroy = true }")}}
		if r.guard != "" {
			sample.Fires, sample.Quiet = block(r.guard+" = false"), []string{block(r.guard + " = true")}
		}
		if r.guardedByDefault {
			sample.Quiet = append(sample.Quiet, block())
		}
		samples = append(samples, sample)
	}
	if path := strings.ReplaceAll(r.facts.AdvisedIgnore, "[0]", ""); path != "" {
		samples = append(samples, Sample{
			Name: r.kind + " advised", Rule: "broad-ignore-changes",
			Fires: block("labels = { a = 1 }", ignoring("labels")), Quiet: []string{block(nested(path, "{ a = 1 }"), ignoring(path))},
		})
	}
	for _, argument := range r.facts.Security {
		if r.facts.Standalone[argument] == nil {
			continue
		}
		sample := Sample{Name: r.kind + " standalone " + argument, Rule: "broad-ignore-changes", Fires: block(ignoring(argument))}
		for _, other := range r.facts.Standalone[argument] {
			sample.Quiet = append(sample.Quiet, sample.Fires+sampleBlock(other, "b", "parent = "+r.kind+".a.id"))
		}
		samples = append(samples, sample)
	}
	return samples
}

func iamSamples(family, link string) (samples []Sample) {
	for _, pair := range [][3]string{
		{"policy", "policy", "policy_data"}, {"policy", "binding", "policy_data"}, {"policy", "member", "policy_data"},
		{"policy", "audit_config", "policy_data"}, {"binding", "binding", "members"}, {"binding", "member", "members"},
	} {
		block := func(level, label, name string, more ...string) string {
			grant := fmt.Sprintf("role = \"r\"\npolicy_data = jsonencode({ bindings = [{ role = \"r\", members = [%q] }] })\nmembers = [%[1]q]\nmember = %[1]q", label)
			return sampleBlock(family+"_iam_"+level, label, append(more, sampleNames(link, name), grant)...)
		}
		sample := conflictSample(family+"_iam_"+pair[0]+"+"+pair[1], block(pair[0], "a", "one"), block(pair[1], "b", "one"),
			block(pair[0], "a", "one", ignoring(pair[2])), block(pair[1], "b", "two"))
		if pair[1] != "audit_config" {
			sample.Quiet = append(sample.Quiet, block(pair[0], "a", "one")+strings.Replace(block(pair[1], "a", "one"), `"a"`, `"b"`, 1))
		}
		samples = append(samples, sample)
	}
	return samples
}

// writtenSamples is for the facts that are code. In each, the first resource ends the finding by ignoring a path.
func writtenSamples() (samples []Sample) {
	const (
		hpa    = `resource "kubernetes_horizontal_pod_autoscaler" "b" {;spec {;scale_target_ref {;name = "n";kind = "%s";};};}`
		target = `resource "aws_appautoscaling_target" "b" {;scalable_dimension = "%s";resource_id = "%s";}`
		policy = `data "%s" "%s" { statement = "%[2]s" };`
	)
	add := func(rule, resourceType, path, first, rest string) {
		first, rest = strings.ReplaceAll(first, ";", "\n"), strings.ReplaceAll(rest, ";", "\n")+"\n"
		samples = append(samples, Sample{
			Name: resourceType + " " + rule, Rule: rule, Fires: sampleBlock(resourceType, "a", first) + rest,
			Quiet: []string{sampleBlock(resourceType, "a", first, ignoring(path)) + rest},
		})
	}
	scaled := func(resourceType, path, more, scaler string) {
		add("autoscaler-conflict", resourceType, path, nested(path, "2"+more), strings.ReplaceAll(scaler, "ID", resourceType+".a.id"))
	}
	scaled("aws_autoscaling_group", "desired_capacity", "", `resource "aws_autoscaling_policy" "b" { autoscaling_group_name = ID }`)
	scaled("aws_dynamodb_table", "read_capacity", "", fmt.Sprintf(target, "dynamodb:table:ReadCapacityUnits", "table/${ID}"))
	scaled("aws_ecs_service", "desired_count", `;name = "s";cluster = aws_ecs_cluster.c.arn`,
		`resource "aws_ecs_cluster" "c" { name = "c" };`+fmt.Sprintf(target, desiredCount, "service/c/s"))
	scaled("azurerm_kubernetes_cluster", "default_node_pool.node_count", ";auto_scaling_enabled = true", "")
	scaled("azurerm_kubernetes_cluster_node_pool", "node_count", ";enable_auto_scaling = true", "")
	scaled("google_container_node_pool", "node_count", ";autoscaling {}", "")
	scaled("google_sql_database_instance", "settings.disk_size", "", `provider "google" { version = "~> 6" }`)
	for _, system := range []string{"linux", "windows"} {
		scaled("azurerm_"+system+"_virtual_machine_scale_set", "instances", "", `resource "azurerm_monitor_autoscale_setting" "b" { target_resource_id = ID }`)
	}
	for _, prefix := range []string{"google_compute_", "google_compute_region_"} {
		scaled(prefix+"instance_group_manager", "target_size", "", `resource "`+prefix+`autoscaler" "b" { target = ID }`)
	}
	for resourceType, kind := range map[string]string{"kubernetes_deployment": "Deployment", "kubernetes_stateful_set": "StatefulSet"} {
		add("autoscaler-conflict", resourceType, "spec.replicas", `metadata { name = "n" };spec { replicas = 2 }`, fmt.Sprintf(hpa, kind))
	}
	for _, file := range []string{"local_file", "local_sensitive_file"} {
		block := func(label string, lines ...string) string {
			return sampleBlock(file, label, append(lines, `filename = "f"`)...)
		}
		samples = append(samples, Sample{
			Name: file, Rule: "ownership-conflict", Fires: block("a", `content = "a"`) + block("b", `content = "b"`),
			Quiet: []string{block("a", `file_permission = "600"`) + block("b", `file_permission = "644"`)},
		})
	}
	add("never-converges", "terraform_data", "input", "input = timestamp()", "")
	for _, document := range []string{"aws_iam_policy_document", "google_iam_policy"} {
		// Two documents agree if their arguments do.
		uses := func(name string) string {
			return sampleBlock("aws_s3_bucket_policy", name, `bucket = "b"`, "policy = data."+document+"."+name+".json")
		}
		fires := strings.ReplaceAll(fmt.Sprintf(policy, document, "x")+fmt.Sprintf(policy, document, "y"), ";", "\n") + uses("x") + uses("y")
		samples = append(samples, Sample{Name: document, Rule: "ownership-conflict", Fires: fires, Quiet: []string{strings.Replace(fires, `= "y"`, `= "x"`, 1)}})
	}
	return samples
}

// sampleMembers holds the sets and the additions that a plain word cannot stand for.
var sampleMembers = map[string][2]string{
	"tags":                {`{ a = "b" }`, "value = \"v\""},
	"metadata":            {`{ a = "b" }`, "key = \"k\"\nvalue = \"v\""},
	"versioning":          {`[{ enabled = true }]`, `versioning_configuration { status = "Suspended" }`},
	"resource_record_set": {`[{ name = "a.example.com", type = "A" }]`, "name = \"b\"\ntype = \"A\""},
	"vpc":                 {`[{ vpc_id = "a" }]`, `vpc_id = "b"`},
	"logging":             {`[{ target_bucket = "a" }]`, `target_bucket = "b"`},
	"network_endpoints":   {`[{ port = 1 }]`, `port = 2`},
	"attached_disk":       {`[{ source = "a" }]`, `disk = "b"`},
	"roles":               {`["a"]`, `role = "b"`},
	"users":               {`["a"]`, `user = "b"`},
	"groups":              {`["a"]`, `group = "b"`},
	"policy_arns":         {`["a"]`, `policy_arn = "b"`},
	"policy_names":        {`["a"]`, `name = "b"`},
	"cidrs":               {`["a"]`, `cidr = "b"`},
	"status.resources":    {`["a"]`, `resource = "b"`},
	"access":              {`[{ role = "a" }]`, "role = \"b\"\nmember = \"m\"\nmembers = [\"m\"]"},
	"policy_data":         {`"{}"`, `role = "b"`},
	"replica":             {`[{ region_name = "a" }]`, `region = "b"`},
	"entry":               {`[{ cidr = "a" }]`, `cidr = "b"`},
	"endpoint":            {`[{ name = "a" }]`, `name = "b"`},
	"label":               {`[{ name = "a" }]`, `name = "b"`},
	"storage_data_disk":   {`[{ lun = 1 }]`, `lun = 2`},
	"gallery_application": {`[{ version_id = "a" }]`, `gallery_application_version_id = "b"`},
	"user":                {`[{ username = "a" }]`, `username = "b"`},
	"members":             {`[{ username = "a" }]`, `username = "b"`},
	"team":                {`[{ team_id = "a" }]`, `team_id = "b"`},

	"virtual_network_subnet_id": {`"a"`, `subnet_id = "b"`},
}

func (r *record) setSamples() (samples []Sample) {
	for _, a := range r.adds {
		a.link = cmp.Or(a.link, r.link)
		for name := range strings.FieldsSeq(a.to) {
			samples = append(samples, a.sample(r.kind, setNamed(name)))
		}
	}
	return samples
}

func (a addition) sample(part string, s ownedSet) Sample {
	members := sampleMembers[s.argument]
	set := nested(s.argument, cmp.Or(members[0], `["a"]`))
	var only string
	if name, value, _ := strings.Cut(a.only, "="); name != "" {
		only = fmt.Sprintf("%s = %q", name, cmp.Or(value, "x"))
	}
	whole, names, link := s.owner.kind, sampleNames(s.owner.link, "one"), sampleNames(a.link, "one")
	if s.isInline() {
		// The part refers to the parent, whose names are all generated.
		names, link = "", fmt.Sprintf("%s = %s.a.%s", lastWord(a.link), whole, lastWord(s.owner.name))
	}
	return conflictSample(whole+"."+s.argument+"+"+part, sampleBlock(whole, "a", names, set), sampleBlock(part, "b", link, only, members[1]),
		sampleBlock(whole, "a", names, set, ignoring(s.argument)), sampleBlock(part, "b", sampleNames(a.link, "two"), only, members[1], elsewhere(a.link)))
}

// elsewhere moves a resource that names no parent into another account or project.
func elsewhere(link string) string {
	if link != "" {
		return ""
	}
	return "provider = other.one"
}

func ignoring(path string) string {
	return "lifecycle { ignore_changes = [" + strings.ReplaceAll(path, ".", "[0].") + "] }"
}

func nested(path, value string) string {
	if name, rest, ok := strings.Cut(path, "."); ok {
		return name + " {\n" + nested(rest, value) + "\n}"
	}
	return path + " = " + value
}

func sampleNames(link, name string) string {
	switch {
	case strings.HasPrefix(link, "manifest."):
		return fmt.Sprintf(`manifest = { kind = "Widget", metadata = { name = %q } }`, name)
	case strings.HasPrefix(link, "metadata."):
		return fmt.Sprintf(`metadata { name = %q }`, name)
	}
	var lines []string
	for argument := range strings.FieldsSeq(link) {
		argument, _, _ = strings.Cut(argument, "|")
		lines = append(lines, fmt.Sprintf("%s = %q", argument, name))
	}
	return strings.Join(lines, "\n")
}

func sampleBlock(resourceType, label string, lines ...string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", resourceType, label, strings.Join(lines, "\n"))
}
