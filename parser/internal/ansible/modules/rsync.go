package modules

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// rsyncOptions is what a task's rsync_opts mean for which files are sent and deleted, by the manual of rsync 3.2.
type rsyncOptions struct {
	rules                    []rsyncRule
	deletes, deletesExcluded bool
	// keepsFiles tells that a file which is there, or one that is not, may be left as it is.
	keepsFiles bool
	// isUnclear tells that something which is not read here may spare any path.
	isUnclear bool
}

type rsyncRule struct {
	pattern                string
	compiled               *regexp.Regexp
	isInclude, needsFolder bool
}

var (
	deleteOption  = lazy.Regexp(`^--del(ete(-(before|during|delay|after|excluded))?)?$`)
	keepingOption = lazy.Regexp(`^--(ignore-existing|existing|ignore-non-existing|update|size-only|max-size|min-size|append)|^-[a-zA-Z]*u`)
	unclearOption = lazy.Regexp(`^--((ex|in)clude-from|files-from|cvs-exclude|relative|max-delete|dry-run|list-only|no-r)|^-[a-zA-Z]*[CFRnf]`)
	filterRule    = lazy.Regexp(`^(?:([-+])|(exclude|include))[ _](.+)$`)
)

// rsyncOptions reads the options. The module joins them and splits them again as a shell would.
func (c *call) rsyncOptions() (o rsyncOptions) {
	words, isClosed := quotedWords(strings.Join(c.texts("rsync_opts", "option"), " "))
	o.isUnclear = !isClosed
	for i := 0; i < len(words); i++ {
		option, value, hasValue := strings.Cut(words[i], "=")
		if !hasValue && slices.Contains([]string{"--exclude", "--include", "--filter", "-f"}, option) && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch {
		case option == "--exclude" || option == "--include":
			o.add(value, option == "--include")
			o.isUnclear = o.isUnclear || filterRule().MatchString(value)
		case option == "--filter" || option == "-f":
			if rule := filterRule().FindStringSubmatch(value); rule != nil {
				o.add(rule[3], rule[1] == "+" || rule[2] == "include")
			} else {
				o.isUnclear = true
			}
		case deleteOption().MatchString(option):
			o.deletes, o.deletesExcluded = true, o.deletesExcluded || option == "--delete-excluded"
		case !graph.Known(option) || unclearOption().MatchString(option):
			o.isUnclear = true
		case keepingOption().MatchString(option):
			o.keepsFiles = true
		}
	}
	return o
}

var quotedWord = lazy.Regexp(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)

func quotedWords(line string) (words []string, isClosed bool) {
	for _, word := range quotedWord().FindAllString(line, -1) {
		words = append(words, strings.NewReplacer(`"`, "", "'", "").Replace(word))
	}
	return words, strings.TrimSpace(quotedWord().ReplaceAllString(line, "")) == ""
}

// excludes reports whether the rules leave out a path below the root of the transfer, or a folder on the way to it.
func (o rsyncOptions) excludes(name string, isFolder bool) bool {
	if parent := path.Dir(name); parent != "." && o.excludes(parent, true) {
		return true
	}
	first := slices.IndexFunc(o.rules, func(rule rsyncRule) bool { return rule.matches(name, isFolder) })
	return first >= 0 && !o.rules[first].isInclude
}

// mayExcludeBelow reports whether a rule may spare something in a folder, which then stays too.
func (o rsyncOptions) mayExcludeBelow(folder string) bool {
	return slices.ContainsFunc(o.rules, func(rule rsyncRule) bool {
		anchored, isAnchored := strings.CutPrefix(rule.pattern, "/")
		return !rule.isInclude && (!isAnchored || strings.ContainsAny(anchored, "*?[") || strings.HasPrefix(anchored, folder+"/"))
	})
}

var wildcard = lazy.Regexp(`(?s)/\*\*\*$|\*+|\?|\[[^]]+\]|\\?.`)

// add reads a pattern. One star stays within a name, two cross folders, and /*** is a folder with all that is in it.
func (o *rsyncOptions) add(pattern string, isInclude bool) {
	rest, needsFolder := strings.CutSuffix(pattern, "/")
	rest, isAnchored := strings.CutPrefix(rest, "/")
	start := "/"
	if isAnchored {
		start = "^/"
	} else if strings.HasPrefix(rest, "**") {
		start = ""
	}
	compiled, err := regexp.Compile(start + wildcard().ReplaceAllStringFunc(rest, func(piece string) string {
		switch {
		case piece == "/***":
			return "/.*"
		case strings.HasPrefix(piece, "**"):
			return ".*"
		case piece == "*":
			return "[^/]*"
		case piece == "?":
			return "[^/]"
		case len(piece) > 2 && piece[0] == '[':
			return strings.Replace(piece, "[!", "[^/", 1)
		}
		return regexp.QuoteMeta(strings.TrimPrefix(piece, `\`))
	}) + "$")
	if err != nil || !graph.Known(pattern) {
		o.isUnclear = true
		return
	}
	o.rules = append(o.rules, rsyncRule{pattern, compiled, isInclude, needsFolder})
}

func (r rsyncRule) matches(name string, isFolder bool) bool {
	if isFolder && strings.HasSuffix(r.pattern, "/***") {
		name += "/"
	}
	return (isFolder || !r.needsFolder) && r.compiled.MatchString("/"+name)
}
