package graph

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// A symbol is named after the variable that it comes from and the steps since, as in "users|map|flatten". Where there is
// no variable, the name is the evaluator's own. Fingerprints and baselines hold these names, so they stay, and are
// reworded for people.

// NoFailure names the symbol for a host that gets past a task at which it should fail.
const NoFailure = "no earlier failure"

// elided stands for what has no name in the source.
const elided = "..."

var (
	// wordings are for the evaluator's names that tell the reader something.
	wordings = map[string]string{
		"vault_value": "vault value", temporaryName: "temporary path", "working_folder": "working folder", "private_zone": "private zone",
		"no_earlier_failure": NoFailure,
	}
	// operations are the evaluator's other names, and the filters that start a name when their input has none.
	operations = strings.Fields(`arguments call changed_value choice condition element equal first_found for ignored
		import in include index initial invalid_template is_null less listed long_path loop not_yet_created number
		one_of_many one_of_several oversized_value policy_document quotient remainder recursive_fact recursive_variable repr shell_branch
		shell_expansion splat text_as_a_condition too_large type_debug value
		b64decode b64encode basename batch combine dict2items dictsort difference dirname extract first flatten flattened format
		from_json from_yaml groupby hash indexed_items intersect items items2dict join json_query last length map max min nested
		product random regex_findall regex_replace regex_search reject rejectattr replace select selectattr sequence sort split
		subelements sum ternary to_json to_yaml together union unique zip`)
	// wholeFilters take no argument, so their name is all of their source.
	wholeFilters = strings.Fields(`b64decode b64encode basename bool capitalize dirname expanduser first float int last length list
		lower quote realpath string title trim upper`)
	shownSymbol = lazy.Regexp(`\{\{ [\w.|\[\]():+*%<=-]* \}\}`)
	// innerSymbol matches an unknown instance key within a name.
	innerSymbol = lazy.Regexp(`\["?\{\{_[^ \]]*\]?`)
	// reference matches a variable or a Terraform call, and its attributes.
	reference = lazy.Regexp(`^([A-Za-z_][\w-]*)(\(\.*\))?(\.[\w-]+|\[\.\.\.\])*`)
)

// Readable rewords the symbols in a text that Display gave. What is left of each is written in the source.
func Readable(text string) string {
	if !strings.Contains(text, "{{ ") {
		return text
	}
	return shownSymbol().ReplaceAllStringFunc(innerSymbol().ReplaceAllString(text, "[...]"), func(symbol string) string {
		return "{{ " + readableName(symbol[len("{{ "):len(symbol)-len(" }}")]) + " }}"
	})
}

func readableName(name string) string {
	match := reference().FindStringSubmatch(name)
	if match == nil || match[2] == "" && slices.Contains(operations, match[1]) {
		return elided
	}
	shown, rest := match[0], name[len(match[0]):]
	if plugin, isLookup := strings.CutPrefix(match[1], "lookup_"); isLookup {
		return "lookup('" + plugin + "', ...)"
	}
	if wording, ok := wordings[match[1]]; ok {
		return wording
	}
	for strings.Trim(rest, ".") != "" {
		filter := reference().FindString(rest[1:])
		if rest[0] != '|' || !slices.Contains(wholeFilters, filter) {
			return shown + "|" + elided
		}
		shown, rest = shown+"|"+filter, rest[1+len(filter):]
	}
	return shown + rest
}

// VariableOf returns the variable that a symbol stands for or is derived from, or "".
func VariableOf(symbol string) string {
	name := NameOf(symbol)
	if end := strings.IndexAny(name, ".|[+-*%"); end >= 0 {
		return name[:end]
	}
	if symbol != Symbol(Input, name) {
		return ""
	}
	return name
}

const secondGroup = "membership_of_"

// SecondGroup returns the symbol for whether a host, which is only assumed for one group, is in another as well.
func SecondGroup(name string) string { return Symbol(Uncomputed, secondGroup+name, secondGroup) }

// IsSecondGroup reports whether a subject is such a symbol.
func IsSecondGroup(subject string) bool {
	_, name, isNamed := strings.Cut(strings.TrimSuffix(subject, symbolClose), secondGroup)
	return isNamed && subject == SecondGroup(name)
}
