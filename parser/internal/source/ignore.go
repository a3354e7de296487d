package source

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

const ignoreFile = ".gitignore"

// ignores holds the .gitignore lines that apply in one folder. The last one that matches decides.
type ignores []ignore

type ignore struct {
	pattern gitignore.Pattern
	// base is the number of path elements above the .gitignore file.
	base int
	// byName marks a pattern without a slash, which looks at a file's name alone.
	byName bool
	// needle is text that every path that matches holds.
	needle string
	// letters is lettersOf the needle, which rules out most paths without a search.
	letters uint64
	// anyDepth marks a pattern with "**".
	anyDepth bool
}

// ignoresAbove returns the lines of the repository and of the folders above root. The user asked for root, so none of them may hide it.
func (t *Tree) ignoresAbove(root string) ignores {
	list := ignores(nil).with(t.tracked.Excludes, 0)
	if root == "." {
		return list
	}
	dir := "."
	for name := range strings.SplitSeq(root, "/") {
		list = t.withIgnoreFile(list, dir)
		if dir = join(dir, name); list.match(dir, true) {
			list = nil
		}
	}
	return list
}

// withIgnoreFile adds the lines of a folder's own file. As in git, one that cannot be read ignores nothing.
func (t *Tree) withIgnoreFile(list ignores, dir string) ignores {
	name := join(dir, ignoreFile)
	file, err := t.Read(name)
	if err != nil {
		return list
	}
	return list.with(file.Text, strings.Count(name, "/"))
}

// with adds the lines of a file that has base folders above it.
func (list ignores) with(text string, base int) ignores {
	list = slices.Clip(list)
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		list = append(list, ignore{
			// go-git matches with filepath.Match, which spells a negated class [^a].
			pattern:  gitignore.ParsePattern(strings.ReplaceAll(line, "[!", "[^"), nil),
			base:     base,
			byName:   !strings.Contains(strings.TrimRight(line, "/ "), "/"),
			needle:   needleOf(line),
			letters:  lettersOf(needleOf(line)),
			anyDepth: strings.Contains(line, "**"),
		})
	}
	return list
}

// needleOf returns the longest plain stretch of a line, up to its first class or escape.
func needleOf(line string) string {
	if special := strings.IndexAny(line, `[\`); special >= 0 {
		line = line[:special]
	}
	stretches := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("!*?/ ", r) })
	return slices.MaxFunc(append(stretches, ""), func(a, b string) int { return len(a) - len(b) })
}

// lettersOf returns a set with a bit for each byte of text. Bytes may share a bit.
func lettersOf(text string) (set uint64) {
	for i := range len(text) {
		set |= 1 << (text[i] % 64)
	}
	return set
}

func (list ignores) match(name string, isDir bool) bool {
	var elements []string
	inPath, inName := lettersOf(name), lettersOf(path.Base(name))
	for i := len(list) - 1; i >= 0; i-- {
		line := &list[i]
		if line.letters&^inPath != 0 || line.byName && line.letters&^inName != 0 || !strings.Contains(name, line.needle) {
			continue
		}
		if elements == nil {
			elements = strings.Split(name, "/")
		}
		if result := line.match(elements[line.base:], isDir); result != gitignore.NoMatch {
			return result == gitignore.Exclude
		}
	}
	return false
}

// match judges the path itself. go-git also matches the folders above it, so that "!roles/" would bring back every
// ignored file inside roles.
func (line ignore) match(elements []string, isDir bool) gitignore.MatchResult {
	last := len(elements) - 1
	if line.byName {
		return line.pattern.Match(elements[last:], isDir)
	}
	result := line.pattern.Match(elements, isDir)
	if result != gitignore.NoMatch && !line.anyDepth && line.pattern.Match(elements[:last], true) == result {
		return gitignore.NoMatch
	}
	return result
}
