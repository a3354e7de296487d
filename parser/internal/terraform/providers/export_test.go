package providers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Sample is the configuration for one catalog row: two resources that fight, and the second on another parent.
type Sample struct {
	Name, First, Second, Elsewhere string
	// HandedOver is First with the contested attribute ignored.
	HandedOver string
}

// Samples returns one for each row of the catalog.
func Samples() []Sample {
	var samples []Sample
	for _, r := range slices.Concat(awsRivalries, azureRivalries, googleRivalries, gitHubRivalries) {
		samples = append(samples, r.sample())
	}
	for _, s := range slices.Concat(awsSingles, azureSingles, googleSingles, gitHubSingles, kubernetesSingles, helmSingles) {
		names := s.link + " " + s.per
		samples = append(samples, Sample{
			Name:       s.resourceType,
			First:      sampleBlock(s.resourceType, "a", sampleNames(names, "one"), `setting = 1`),
			HandedOver: sampleBlock(s.resourceType, "a", sampleNames(names, "one"), `setting = 1`, ignoring("setting")),
			Second:     sampleBlock(s.resourceType, "b", sampleNames(names, "one"), `setting = 2`),
			Elsewhere:  sampleBlock(s.resourceType, "b", sampleNames(names, "two"), `setting = 2`, elsewhere(s.link)),
		})
	}
	links := map[string]string{"google_spanner_database": "instance database"}
	for family, known := range iamParents {
		links[family] = known.link
	}
	for _, family := range slices.Sorted(maps.Keys(links)) {
		for _, pair := range [][3]string{
			{"policy", "policy", "policy_data"}, {"policy", "binding", "policy_data"}, {"policy", "member", "policy_data"},
			{"policy", "audit_config", "policy_data"}, {"binding", "binding", "members"}, {"binding", "member", "members"},
		} {
			block := func(level, label, name string, more ...string) string {
				grant := fmt.Sprintf("role = \"r\"\npolicy_data = %q\nmembers = [%[1]q]\nmember = %[1]q", label)
				return sampleBlock(family+"_iam_"+level, label, append(more, sampleNames(links[family], name), grant)...)
			}
			samples = append(samples, Sample{
				Name:  family + "_iam_" + pair[0] + "+" + pair[1],
				First: block(pair[0], "a", "one"), HandedOver: block(pair[0], "a", "one", ignoring(pair[2])),
				Second: block(pair[1], "b", "one"), Elsewhere: block(pair[1], "b", "two"),
			})
		}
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

	"virtual_network_subnet_id": {`"a"`, `subnet_id = "b"`},
}

func (r rivalry) sample() Sample {
	members := sampleMembers[r.attribute]
	set := nested(r.attribute, cmp.Or(members[0], `["a"]`))
	var only string
	if name, value, _ := strings.Cut(r.only, "="); name != "" {
		only = fmt.Sprintf("%s = %q", name, cmp.Or(value, "x"))
	}
	whole, names := r.whole, sampleNames(r.wholeLink, "one")
	link, other := sampleNames(r.link, "one"), sampleNames(r.link, "two")
	if r.isInline() {
		// The part refers to the parent, whose names are all generated.
		whole, names = r.of.kind, ""
		last := strings.Fields(r.link)[len(strings.Fields(r.link))-1]
		link = fmt.Sprintf("%s = %s.a.%s", last, whole, r.of.name[len(r.of.name)-1])
	}
	return Sample{
		Name:       whole + "." + r.attribute + "+" + r.part,
		First:      sampleBlock(whole, "a", names, set),
		HandedOver: sampleBlock(whole, "a", names, set, ignoring(strings.ReplaceAll(r.attribute, ".", "[0]."))),
		Second:     sampleBlock(r.part, "b", link, only, members[1]),
		Elsewhere:  sampleBlock(r.part, "b", other, only, members[1], elsewhere(r.link)),
	}
}

// elsewhere moves a resource that names no parent into another account or project.
func elsewhere(link string) string {
	if link != "" {
		return ""
	}
	return "provider = other.one"
}

func ignoring(path string) string { return "lifecycle { ignore_changes = [" + path + "] }" }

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
