package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An output is where a command's standard output goes, besides the job's log.
type output struct {
	// isRead tells that a program or a variable takes it, or a file that cannot be followed.
	isRead bool
	files  []string
}

func (s *shell) intoFile(to output, name string) output {
	switch {
	case strings.HasPrefix(name, "/dev/"):
	case name == "" || strings.Contains(name, hole) || s.job.keepsFiles:
		to.isRead = true
	default:
		to.files = append(slices.Clip(to.files), name)
	}
	return to
}

// redirected returns the output under a statement's redirections. It does not expand them, which could run commands again.
func (s *shell) redirected(stmt *syntax.Stmt) output {
	to := s.output
	for _, r := range stmt.Redirs {
		if strings.Contains(r.Op.String(), ">") && r.Op != syntax.DplOut && (r.N == nil || r.N.Value == "1") {
			to = s.intoFile(to, plainWord(r.Word))
		}
	}
	return to
}

// plainWord returns a word that needs no expansion, or "".
func plainWord(word *syntax.Word) string {
	if quoted, ok := word.Parts[0].(*syntax.DblQuoted); ok && len(word.Parts) == 1 {
		word = &syntax.Word{Parts: quoted.Parts}
	}
	if strings.Contains(word.Lit(), placeholder) {
		return ""
	}
	return word.Lit()
}

// isBareExec finds "exec >log", whose redirections hold for the rest of the script.
func isBareExec(stmt *syntax.Stmt) bool {
	c, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(c.Args) == 1 && c.Args[0].Lit() == "exec"
}

// piped returns the output of a command that these stages follow. Only tee passes it on unread.
func (s *shell) piped(later []*syntax.Stmt) output {
	to := s.output
	for _, stage := range later {
		c, ok := stage.Cmd.(*syntax.CallExpr)
		if !ok || len(c.Args) == 0 || c.Args[0].Lit() != "tee" || len(stage.Redirs) > 0 {
			return output{isRead: true}
		}
		for _, arg := range c.Args[1:] {
			if name := plainWord(arg); !strings.HasPrefix(name, "-") {
				to = s.intoFile(to, name)
			}
		}
	}
	return to
}

// recordsRuns reports whether Ansible itself hands the results on, to a log file or a callback that does more than time them.
func (s *shell) recordsRuns(c *PlaybookCall) bool {
	config := s.settings.For(c.ConfigDir)
	callbacks := slices.Clone(config.Callbacks)
	for _, name := range []string{"ANSIBLE_CALLBACKS_ENABLED", "ANSIBLE_CALLBACK_WHITELIST", "ANSIBLE_CALLBACK_PLUGINS"} {
		callbacks = append(callbacks, commaSeparated([]string{joined(s.vars[name]).text})...)
	}
	return config.LogPath != "" || joined(s.vars["ANSIBLE_LOG_PATH"]).text != "" || slices.ContainsFunc(callbacks, func(name string) bool {
		return !strings.HasSuffix(name, "timer") && !strings.Contains(name, "profile_")
	})
}

// reads reports whether a pipeline may read an output. For a file, a second mention, a glob or an artifact is enough.
func (l *loader) reads(e *entry, from output) bool {
	if from.isRead || len(from.files) == 0 {
		return from.isRead
	}
	names := map[string]bool{e.name: true}
	for at := range l.scripts {
		if at.File != nil && (e.survey.reached[at.File.Path] || strings.Contains(e.name, ".gitlab-ci")) {
			names[at.File.Path] = true
		}
	}
	return slices.ContainsFunc(from.files, func(file string) bool {
		base, mentions := path.Base(file), 0
		for name := range names {
			text := l.tree.Peek(name)
			mentions += strings.Count(text, base) + strings.Count(text, "*"+cmp.Or(path.Ext(base), base)) + strings.Count(text, "upload-artifact")
		}
		// A script that is not followed may read it too.
		return mentions > 1 || l.isNamedByScript(e, base)
	})
}

// isNamedByScript reports whether a script outside the pipeline's own files names a file.
func (l *loader) isNamedByScript(e *entry, base string) bool {
	return slices.ContainsFunc(l.tree.Files(), func(name string) bool {
		return (hasShellSuffix(name) || path.Ext(name) == ".py") && !e.survey.reached[name] && strings.Contains(l.tree.Peek(name), base)
	})
}

// isTest reports whether a command only tries a playbook out: on test material, or on the runner for every change.
func (s *shell) isTest(c *PlaybookCall, options map[string][]string) bool {
	isLocal := slices.Contains(options["connection"], "local") || slices.Contains(c.Inventories, "localhost,")
	return isLocal && s.job.testsChanges || slices.ContainsFunc(slices.Concat(c.Playbooks, c.Inventories), s.tree.IsInTestMaterial)
}
