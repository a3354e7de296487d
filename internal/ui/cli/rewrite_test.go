package cli_test

import (
	"cmp"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/driftvet/driftvet/internal/base/yaml"
)

// A rewriter spells a file another way that means the same to the tool that reads it.
type rewriter func(name, text string, random *rand.Rand) string

func isSource(name, text string) bool {
	return (sourceFile.MatchString(name) || path.Ext(name) == ".json") && !strings.HasPrefix(text, "#!")
}

func isYAML(name string) bool { return path.Ext(name) == ".yml" || path.Ext(name) == ".yaml" }

func withCRLF(name, text string, _ *rand.Rand) string {
	if !isSource(name, text) {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(text)
}

func withByteOrderMark(name, text string, _ *rand.Rand) string {
	if !isSource(name, text) {
		return text
	}
	return "\ufeff" + strings.TrimPrefix(text, "\ufeff")
}

const remark = "# remark"

// The remarks look like code, which a careless reader would take them for.
var remarks = []string{"", ": state: latest", " it's", ` "open`, " {{ x", " [web]", " ${x} é", " terraform apply -auto-approve"}

// withComments puts runs of comment lines before some lines that no value runs through.
func withComments(name, text string, random *rand.Rand) string {
	mayComment := commentPlaces(name, text)
	var out strings.Builder
	at, previous := 0, ""
	for line := range strings.Lines(text) {
		// An ignore comment speaks of the line below it.
		if mayComment(at) && strings.TrimSpace(line) != "" && !strings.Contains(previous, "driftvet:") && random.IntN(2) == 0 {
			for range 1 + random.IntN(3) {
				out.WriteString(remark + remarks[random.IntN(len(remarks))] + "\n")
			}
		}
		out.WriteString(line)
		at, previous = at+len(line), line
	}
	return out.String()
}

func lineWithoutRemarks(text string, line int) int {
	above := strings.SplitAfterN(text, "\n", line+1)
	return line - strings.Count(strings.Join(above[:min(line-1, len(above))], ""), remark)
}

// commentPlaces tells whether a comment may stand before the line that starts at an offset.
func commentPlaces(name, text string) func(int) bool {
	switch ext := path.Ext(name); {
	case strings.HasPrefix(text, "\ufeff"), strings.HasPrefix(text, "$ANSIBLE_VAULT"):
	case ext == ".sh" && !strings.Contains(text, "<<"):
		return func(at int) bool { return at > 0 && !strings.HasSuffix(text[:at], "\\\n") }
	case !isSource(name, text) || ext == ".json":
	case ext == ".tf", ext == ".tofu", ext == ".tfvars", ext == ".hcl":
		tokens, _ := hclsyntax.LexConfig([]byte(text), name, hcl.InitialPos)
		return func(at int) bool {
			return slices.ContainsFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenNewline && t.Range.End.Byte == at })
		}
	case isYAML(name):
		if nodes := nodesOf(text); nodes != nil {
			return func(at int) bool {
				return !slices.ContainsFunc(nodes, func(n *yaml.Node) bool { return n.Kind == yaml.Scalar && n.Start < at && at < n.End })
			}
		}
	default:
		return func(int) bool { return true }
	}
	return func(int) bool { return false }
}

// nodesOf returns every value once, and none for broken YAML.
func nodesOf(text string) []*yaml.Node {
	nodes, _ := yaml.Parse(text)
	for i := 0; i < len(nodes); i++ {
		children := slices.Clone(nodes[i].Items)
		for _, pair := range nodes[i].Pairs {
			children = append(children, pair.Value)
		}
		nodes = append(nodes, slices.DeleteFunc(children, func(n *yaml.Node) bool { return slices.Contains(nodes, n) })...)
	}
	return nodes
}

// A call is a module's name and arguments in a task.
type call struct {
	yaml.Pair
	module string
}

// A respelling returns the text that replaces the source from the start of a call up to end, or nothing.
type respelling func(call) (text string, end int)

const builtin = "ansible.builtin."

var (
	commandModules = strings.Fields("command shell raw script")
	builtinModules = append(strings.Fields(`apt apt_repository blockinfile copy cron dnf file find get_url git group import_role
		import_tasks include_role include_tasks include_vars lineinfile package pip replace service set_fact stat systemd
		template unarchive user yum`), commandModules...)
	anchorOrTag = regexp.MustCompile(`[:-] [&!]`)
	taskFile    = regexp.MustCompile(`(^|/)(tasks|handlers)/`)
)

func inTasks(respell respelling) rewriter {
	return func(name, text string, _ *rand.Rand) string {
		documents, _ := yaml.Parse(text)
		// An anchor or a tag lies outside the span of its value, so it would be lost.
		if !isYAML(name) || len(documents) != 1 || anchorOrTag.MatchString(text) {
			return text
		}
		calls := callsIn(documents[0], taskFile.MatchString(name))
		slices.SortFunc(calls, func(a, b call) int { return cmp.Compare(b.Key.Start, a.Key.Start) })
		for _, c := range calls {
			if spelled, end := respell(c); spelled != "" {
				text = text[:c.Key.Start] + spelled + text[end:]
			}
		}
		return text
	}
}

func callsIn(list *yaml.Node, ofTasks bool) []call {
	var calls []call
	for _, item := range list.Items {
		for _, pair := range item.Pairs {
			switch module := strings.TrimPrefix(pair.Key.Text, builtin); {
			case slices.Contains(strings.Fields("tasks pre_tasks post_tasks handlers block rescue always"), module):
				calls = append(calls, callsIn(pair.Value, true)...)
			case ofTasks && slices.Contains(builtinModules, module):
				calls = append(calls, call{pair, module})
			}
		}
	}
	return calls
}

func shortName(c call) (string, int) { return c.module, c.Key.End }

func fullName(c call) (string, int) { return builtin + c.module, c.Key.End }

// asKeyValue leaves what has no such spelling: lists, escapes, and values whose type would change with their meaning.
func asKeyValue(c call) (string, int) {
	var words []string
	for _, arg := range c.Value.Pairs {
		_, isText := arg.Value.Value.(string)
		_, isFlag := arg.Value.Value.(bool)
		value := arg.Value.Text
		if !isText && !isFlag && !strings.HasPrefix(value, "0") || strings.ContainsAny(value, "\"\\\n") {
			return "", 0
		}
		if value == "" || strings.ContainsAny(value, " \t'") {
			value = `"` + value + `"`
		}
		words = append(words, arg.Key.Text+"="+value)
	}
	if len(words) == 0 || c.module == "set_fact" || slices.Contains(commandModules, c.module) {
		return "", 0
	}
	return c.Key.Text + ": " + strconv.Quote(strings.Join(words, " ")), c.Value.End
}

var keyValue = regexp.MustCompile(`(\w+)=(?:"([^"\\]*)"|'([^'\\]*)'|((?:\{\{.*?\}\}|[^\s"'\\])+))`)

func asMapping(c call) (string, int) {
	line := c.Value.String()
	if slices.Contains(commandModules, c.module) && c.module != "raw" && line != "" && !strings.ContainsAny(line, "=\n") {
		return c.Key.Text + ": {cmd: " + strconv.Quote(line) + "}", c.Value.End
	}
	if line == "" || strings.TrimSpace(keyValue.ReplaceAllString(line, "")) != "" || slices.Contains(commandModules, c.module) {
		return "", 0
	}
	var pairs []string
	for _, word := range keyValue.FindAllStringSubmatch(line, -1) {
		pairs = append(pairs, word[1]+": "+strconv.Quote(word[2]+word[3]+word[4]))
	}
	return c.Key.Text + ": {" + strings.Join(pairs, ", ") + "}", c.Value.End
}
