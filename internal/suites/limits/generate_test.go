package limits

import (
	"maps"
	"strconv"
	"strings"
)

// files maps a path to its text. A text that starts with "-> " makes a symlink.
type files map[string]string

// A project is hostile input, and a pattern for what the output must say about it.
type project struct {
	name, want string
	files      func() files
}

var rep = strings.Repeat

// numbered repeats a text with @ as 0, 1, 2 and so on, and ^ as the number after it.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(number(i, text))
	}
	return all.String()
}

func number(i int, text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "@", strconv.Itoa(i)), "^", strconv.Itoa(i+1))
}

// series adds numbered files.
func (f files) series(count int, name, text string) files {
	for i := range count {
		f[number(i, name)] = number(i, text)
	}
	return f
}

func (f files) with(more files) files {
	maps.Copy(f, more)
	return f
}

func nest(depth int, open, inner, end string) string {
	return rep(open, depth) + inner + rep(end, depth)
}

func play(tasks string) files { return files{"bad.yml": "- hosts: all\n  tasks:\n" + tasks} }

// variables gives a playbook that writes v0 of these.
func variables(text string) files {
	return play("  - copy: {dest: /etc/a, content: '{{ v0 }}'}\n").with(files{"group_vars/all.yml": text})
}

func expression(text string) files { return variables("v0: >-\n  " + text + "\n") }

// locals gives a root module that writes local.v0 of these.
func locals(text string) files {
	return files{"tf/main.tf": "locals {\n" + text + "\n}\nresource \"local_file\" \"a\" {\n  filename = \"a\"\n  content = local.v0\n}\n"}
}

func script(text string) files {
	return files{"bad.sh": "#!/bin/bash\n" + text + "\nterraform plan -detailed-exitcode\n"}
}

func workflow(step string) files {
	return files{".github/workflows/bad.yml": "on: push\njobs:\n  a:\n    steps:\n    - run: terraform plan -detailed-exitcode\n    - " + step + "\n"}
}
