package lsp

import (
	"net/url"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

const onWindows = runtime.GOOS == "windows"

var drivePrefix = lazy.Regexp(`^/[A-Za-z]:`)

// pathOf returns the path that a file URI names. VS Code writes a drive as c%3A, and Neovim as C:.
func pathOf(uri string, windows bool) (string, bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || !strings.HasPrefix(u.Path, "/") {
		return "", false
	}
	name, isLocal := path.Clean(u.Path), u.Host == "" || u.Host == "localhost"
	switch {
	case !windows:
		return name, isLocal
	case !isLocal:
		name = "//" + u.Host + name
	case drivePrefix().MatchString(name):
		name = strings.ToUpper(name[1:3]) + path.Clean("/"+name[3:])
	}
	return strings.ReplaceAll(name, "/", `\`), true
}

func uriOf(name string, windows bool) string {
	u := url.URL{Scheme: "file", Path: name}
	if windows {
		name = strings.ReplaceAll(name, `\`, "/")
		if share, isShare := strings.CutPrefix(name, "//"); isShare {
			u.Host, name, _ = strings.Cut(share, "/")
		}
		u.Path = "/" + name
	}
	return u.String()
}

// realPath resolves the links in as much of a path as exists.
func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if filepath.Dir(name) == name {
		return name
	}
	return filepath.Join(realPath(filepath.Dir(name)), filepath.Base(name))
}
