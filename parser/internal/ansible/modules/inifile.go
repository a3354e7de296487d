package modules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/pyregexp"
)

type iniArguments struct {
	section, option, separator string
	values                     []string
	isPresent, isExclusive     bool
	allowsNoValue              bool
	ignoresSpaces              bool
	modifiesInactive           bool
	// sectionFilter identifies section_has_values, whose choice of section is not followed.
	sectionFilter string
}

type iniEdit struct {
	iniArguments
	isHeader, isOption lineTest
}

func iniClaims(c *call) {
	file, isPresent, ok := c.editedFile(func(c *call) bool { return c.flag("create", true) })
	if !ok {
		return
	}
	a := iniArguments{
		section: c.str("section"), option: c.str("option"), separator: " = ", isPresent: isPresent,
		isExclusive: c.flag("exclusive", true), allowsNoValue: c.flag("allow_no_value", false),
		ignoresSpaces: c.flag("ignore_spaces", false), modifiesInactive: isPresent && c.flag("modify_inactive_option", true),
		sectionFilter: c.str("section_has_values"),
	}
	if c.flag("no_extra_spaces", false) {
		a.separator = "="
	}
	argument := "value"
	if c.has(argument) {
		a.values = []string{c.str(argument)}
	} else if argument = "option"; c.has("values") {
		argument, a.values = "values", c.iniValues()
	}
	if isPresent && len(a.values) == 0 && !a.allowsNoValue {
		return // the module fails
	}
	what := "has option " + graph.Display(a.option)
	if a.option == "" {
		what = strings.TrimSpace("has section " + graph.Display(a.section))
	}
	if !isPresent {
		c.edit("state", file, a, a.editor(), what+" removed")
		return
	}
	e := a.editor()
	if option := c.Owner.Args["option"].Value; option.IsSecret() {
		e.entry = c.entryNoun("a line", "section", "option")
	} else if option.IsSet() {
		e.entry = c.entryNoun("option "+graph.Display(c.text("option")), "section", "option")
	}
	c.edit(argument, file, a, e, what+" set")
	if a.option != "" && !c.churnIfVolatile(argument, file, a.values...) && strings.Contains(strings.Join(a.values, ""), "\n") && e.keepsChanging() {
		c.churn(graph.MultilineOption, argument, file)
	}
}

// iniValues returns the distinct values. An unknown list is one value that may hold any lines.
func (c *call) iniValues() []string {
	if text := c.text("values"); !graph.Known(text) {
		return []string{"\n" + text}
	}
	var values []string
	for i, item := range c.items("values") {
		text := pythonText(c.choose("values "+strconv.Itoa(i), item), c.Owner.Args["values"])
		if !slices.Contains(values, text) {
			values = append(values, text)
		}
	}
	return values
}

func (a iniArguments) editor() editor {
	comment := ""
	if a.modifiesInactive {
		comment = `[#;]?[ \t]*`
	}
	e := &iniEdit{
		iniArguments: a,
		isHeader:     matching(pyregexp.NewPattern(`^\[\s*`+quoted(strings.TrimSpace(a.section))+`\s*]`, 0)),
		isOption:     matching(pyregexp.NewPattern(`^[ \t]*`+comment+quoted(a.option)+`[ \t]*(?:=|$)`, 0)),
	}
	made := editor{apply: asPythonReads(e.apply), naming: "option"}
	if a.isPresent && a.option != "" && a.sectionFilter == "" {
		made.changes = needing(e.isOwnLine)
	}
	made.reach = graph.Reach{Rewrites: holding(a.option), Follows: &graph.Clues{}}
	if section := strings.TrimSpace(a.section); section != "" {
		made.reach.Follows = holding(section)
	}
	if names := a.section + a.option; a.option != "" && graph.Known(names) && !strings.ContainsAny(names, "#;[] \t") {
		made.part = a.section + "]" + a.option + "="
	}
	return made
}

// isOwnLine tells whether a line is the option with its first value.
func (e *iniEdit) isOwnLine(line string) pyregexp.Verdict {
	verdict := e.isOption(line)
	if verdict != pyregexp.Yes || len(e.values) == 0 || strings.Contains(e.values[0], "\n") {
		return verdict
	}
	return sameText(e.valueOf(line), strings.TrimLeft(e.values[0], " \t"))
}

func (e *iniEdit) apply(text string) (string, bool) {
	if e.sectionFilter != "" {
		return "", false
	}
	var r reading
	read := strings.TrimPrefix(text, "\uFEFF")
	lines := splitLines(ended(read))
	start, end := e.bounds(&r, lines)
	switch {
	case start < 0 && e.isPresent:
		lines = slices.Concat(lines, []string{"[" + e.section + "]\n"}, e.optionLines(e.values, true))
	case start < 0:
	case e.option != "" && e.isPresent:
		lines = slices.Concat(lines[:start], e.set(&r, lines[start:end]), lines[end:])
	case e.option != "":
		lines = slices.Concat(lines[:start], e.remove(&r, lines[start:end]), lines[end:])
	case e.isPresent:
	case e.section == "":
		return "", false // the module drops the line after the options as well
	default:
		lines = slices.Delete(lines, start-1, end)
	}
	after := strings.Join(lines, "")
	if after == read || read == "" && after == "\n" {
		after = text
	}
	return after, !r.inDoubt
}

// bounds returns the range of the lines below the section's header, or -1. With no section they start the file.
func (e *iniEdit) bounds(r *reading, lines []string) (start, end int) {
	if e.section != "" {
		if start = r.first(lines, e.isHeader) + 1; start == 0 {
			return -1, -1
		}
	}
	length := r.first(lines[start:], startsSection)
	if length < 0 {
		return start, len(lines)
	}
	return start, start + length
}

var (
	startsSection = matching(pyregexp.NewPattern(`^\[`, 0))
	isSetting     = matching(pyregexp.NewPattern(`^[ \t]*[^ \t#;\n]`, 0))
)

func (e *iniEdit) optionLines(values []string, mayBeBare bool) []string {
	if e.option == "" {
		return nil
	}
	var lines []string
	for _, value := range values {
		lines = append(lines, e.option+e.separator+value+"\n")
	}
	if len(values) == 0 && e.allowsNoValue && mayBeBare {
		return []string{e.option + "\n"}
	}
	return lines
}

// valueOf returns the value in a line that is known to be the option's.
func (e *iniEdit) valueOf(line string) string {
	_, rest, _ := strings.Cut(line, e.option)
	_, rest, _ = strings.Cut(rest, "=")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimLeft(value, " \t")
}

// indexOf returns the index of a line's value among values, or -1.
func (e *iniEdit) indexOf(r *reading, line string, values []string) int {
	own := e.valueOf(line)
	if i := slices.Index(values, own); i >= 0 {
		return i
	}
	return r.first(values, func(value string) pyregexp.Verdict { return sameText(value, own) })
}

func (e *iniEdit) remove(r *reading, lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return r.holds(e.isOption(line)) && (e.isExclusive || e.indexOf(r, line, e.values) >= 0)
	})
}

// set gives each value the line that already has it, or else a spare line of the option, or else a new one.
func (e *iniEdit) set(r *reading, section []string) []string {
	lines, values := slices.Clone(section), slices.Clone(e.values)
	var own, spare []int
	for i, line := range lines {
		if r.holds(e.isOption(line)) {
			own = append(own, i)
		}
	}
	reusesLines, hasBare := e.isExclusive && !e.allowsNoValue, false
	comparing := r
	if reusesLines && len(own) == 1 && len(values) == 1 {
		comparing = &reading{} // the one line gets the one value, equal or not
	}
	for _, i := range own {
		if len(values) == 0 && e.allowsNoValue {
			lines[i], hasBare = e.rewritten(r, lines[i], e.option+"\n"), true
			break
		}
		found := e.indexOf(comparing, lines[i], values)
		if found < 0 {
			spare = append(spare, i)
			continue
		}
		line := e.optionLines(values[found:found+1], false)[0]
		if values[found] == "" && e.allowsNoValue {
			line, hasBare = e.option+"\n", true
		}
		lines[i], values = e.rewritten(r, lines[i], line), slices.Delete(values, found, found+1)
	}
	for _, i := range spare {
		if reusesLines && len(values) > 0 {
			lines[i], values = e.rewritten(r, lines[i], e.optionLines(values[:1], false)[0]), values[1:]
		} else if reusesLines {
			lines[i] = ""
		}
	}
	if added := e.optionLines(values, !hasBare); len(added) > 0 {
		return slices.Insert(lines, r.last(lines, isSetting)+1, added...)
	}
	return lines
}

// rewritten returns the new line, or under ignore_spaces the old one if it is active and has the same value.
func (e *iniEdit) rewritten(r *reading, old, line string) string {
	indent, _, _ := strings.Cut(old, e.option)
	if e.ignoresSpaces && !strings.ContainsAny(indent, "#;") && r.holds(sameText(e.valueOf(old), e.valueOf(line))) {
		return old
	}
	return line
}
