//go:build integration

package packaging

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
)

func checksTheDemo(t *testing.T, binary string) {
	demo := newFolder(t)
	demo.must(os.CopyFS(demo.dir, os.DirFS("../testdata/demo")))
	demo.shows(demo.exits(1, binary), "error[ownership-conflict]: /etc/shop/shared.conf", "roles/app/tasks/main.yml")
	demo.shows(demo.exits(0, binary, "explain", "ownership-conflict"), "Why it matters")
}

func TestInstalledFromGit(t *testing.T) { checksTheDemo(t, install(t)) }

func TestReleaseArchive(t *testing.T) {
	clone := newFolder(t)
	clone.git("clone", "file://"+source, ".")
	clone.exits(0, "goreleaser", "check")
	// One target shows the archive's layout, and each further one costs a whole build.
	platform := runtime.GOOS + "_" + runtime.GOARCH
	config := clone.read(clone.path(".goreleaser.yaml"))
	clone.write(".goreleaser.yaml", regexp.MustCompile(`targets: .*`).ReplaceAllString(config, "targets: ["+platform+"]"))
	clone.exits(0, "goreleaser", "release", "--snapshot")

	archives, err := filepath.Glob(clone.path("dist/driftvet_0.1.0*_" + platform + ".tar.gz"))
	if err != nil || len(archives) != 1 {
		t.Fatalf("archives: %q, %v", archives, err)
	}
	sum := sha256.Sum256([]byte(clone.read(archives[0])))
	clone.shows(clone.read(clone.path("dist/checksums.txt")), fmt.Sprintf("%x  %s", sum, filepath.Base(archives[0])))

	unpacked := newFolder(t)
	unpacked.exits(0, "tar", "-xzf", archives[0])
	binary := unpacked.path("driftvet")
	checksTheDemo(t, binary)
	unpacked.shows(unpacked.exits(0, binary, "version"), "driftvet 0.1.0-SNAPSHOT")
	unpacked.shows(unpacked.read(unpacked.path("LICENSE")), "Apache License")
	for _, name := range []string{"driftvet.bash", "_driftvet", "driftvet.fish", "driftvet.ps1"} {
		unpacked.shows(unpacked.read(unpacked.path("completions/"+name)), "driftvet")
	}

	info, err := buildinfo.ReadFile(binary)
	unpacked.must(err)
	unpacked.shows(info.String(), "CGO_ENABLED=0")
	linked := []string{"The Go standard library: LICENSE", "Mozilla Public License", "mousetrap"} // the last is Windows's alone
	for _, module := range info.Deps {
		linked = append(linked, module.Path+"@"+module.Version+": ")
	}
	unpacked.shows(unpacked.read(unpacked.path("THIRD_PARTY_NOTICES")), linked...)
}

// pre-commit builds and installs every main package.
func TestThereIsOneCommand(t *testing.T) {
	module := folder{T: t, dir: source}
	out := module.exits(0, "go", "list", "-f", `{{if eq .Name "main"}}{{.ImportPath}}{{end}}`, "./...")
	if out != "github.com/driftvet/driftvet/cmd/driftvet\n" {
		t.Errorf("main packages:\n%s", out)
	}
}
