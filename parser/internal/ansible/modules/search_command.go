package modules

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// newSearch returns a search for entries of any kind, in a folder that an argument names.
func (c *call) newSearch(argument string, folders ...string) *Search {
	return &Search{Scope: c.Scope, Folders: folders, FolderOrigins: c.Owner.Args[argument].Origins, kind: "any", IsHidden: len(c.HiddenWords) > 0}
}

var searchWords = []string{"ls", "find"}

// commandSearch reads a line that is one ls or one find.
func (c *call) commandSearch() *Search {
	if line := c.text("cmd"); !c.has("argv") && !mentions(line, searchWords) {
		return nil
	}
	commands := c.simpleCommands()
	if len(commands) == 2 && commands[1].program == "true" {
		commands = commands[:1]
	}
	if len(commands) != 1 || commands[0].when != graph.Always {
		return nil
	}
	switch command := commands[0]; command.program {
	case "ls":
		return c.lsCommand(command)
	case "find":
		if search, deletes := c.findCommand(command); !deletes {
			return search
		}
	}
	return nil
}

// lsCommand reads "ls [-1aA] FOLDER", and in a shell "ls FOLDER/PATTERN".
func (c *call) lsCommand(command simpleCommand) *Search {
	options, operands := command.split()
	if strings.Trim(options, " -1aA") != "" || len(operands) > 1 {
		return nil
	}
	operand := append(operands, shellWord{text: "."})[0]
	s := c.newSearch("cmd", CleanPath(command.resolve(operand.text), c.User))
	s.printsNames, s.hidden = true, strings.ContainsAny(options, "aA")
	if operand.isGlob {
		folder, pattern := path.Split(s.Folders[0])
		s.Folders[0], s.patterns, s.printsNames, s.kind = path.Clean(folder), []string{pattern}, !strings.Contains(operand.text, "/"), isFile
	}
	return s
}

var findTypes = map[string]string{"f": isFile, "d": isDirectory, "l": isLink}

// findCommand reads the tests of find(1) that go by name, type and depth. Any other limits the search in an unknown way.
func (c *call) findCommand(command simpleCommand) (s *Search, deletes bool) {
	s = c.newSearch("cmd")
	s.Recurse, s.hidden = true, true
	args := command.args
	for ; len(args) > 0 && args[0].text != "" && !strings.ContainsAny(args[0].text[:1], `-!(\`); args = args[1:] {
		s.Folders = append(s.Folders, CleanPath(command.resolve(args[0].text), c.User))
	}
	for i := 0; i < len(args); i++ {
		word := func(ahead int) string {
			if i+ahead >= len(args) {
				return ""
			}
			return args[i+ahead].text
		}
		switch test, value := strings.TrimPrefix(word(0), `\`), strings.ReplaceAll(word(1), `\`, ""); {
		case test == "-print":
		case test == "-delete":
			deletes = true
		case (test == "-exec" || test == "-execdir") && path.Base(value) == "rm":
			return s, true
		case test == "-type" && findTypes[value] != "":
			s.kind, i = findTypes[value], i+1
		case test == "-name" && s.patterns == nil:
			s.patterns, i = []string{value}, i+1
		case (test == "!" || test == "-not") && value == "-name":
			s.excludes, i = append(s.excludes, word(2)), i+2
		case (test == "-maxdepth" || test == "-mindepth") && value == "1":
			s.Recurse, i = s.Recurse && test == "-mindepth", i+1
		default:
			s.isLimited = true
		}
	}
	return s, deletes
}
