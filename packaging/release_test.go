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
	"strings"
	"testing"
)

func checksTheDemo(t *testing.T, binary string) {
	demo := newFolder(t)
	demo.must(os.CopyFS(demo.dir, os.DirFS("../testdata/demo")))
	demo.shows(demo.exits(1, binary), "error[ownership-conflict]: /etc/shop/shared.conf", "roles/app/tasks/main.yml")
	demo.shows(demo.exits(0, binary, "explain", "ownership-conflict"), "Why it matters")
}

func TestInstalledFromGit(t *testing.T) { checksTheDemo(t, install(t)) }

func TestRelease(t *testing.T) {
	clone := newFolder(t)
	clone.git("clone", "file://"+source, ".")
	clone.exits(0, "goreleaser", "check")
	// One target shows the archive's layout, and each further one costs a whole build.
	platform := runtime.GOOS + "_" + runtime.GOARCH
	config := clone.read(clone.path(".goreleaser.yaml"))
	clone.write(".goreleaser.yaml", regexp.MustCompile(`targets: .*`).ReplaceAllString(config, "targets: ["+platform+"]"))
	clone.exits(0, "goreleaser", "release", "--snapshot")

	built := func(pattern string) string {
		files, err := filepath.Glob(clone.path("dist/" + pattern))
		if err != nil || len(files) != 1 {
			t.Fatalf("%s: %q, %v", pattern, files, err)
		}
		sum := sha256.Sum256([]byte(clone.read(files[0])))
		clone.shows(clone.read(clone.path("dist/checksums.txt")), fmt.Sprintf("%x  %s", sum, filepath.Base(files[0])))
		return files[0]
	}
	t.Run("archive", func(t *testing.T) { testArchive(t, built("driftvet_0.1.0*_"+platform+".tar.gz")) })
	t.Run("wheel", func(t *testing.T) { testWheel(t, built("driftvet-0.1.0*.whl")) })
	t.Run("wheels of the other targets", func(t *testing.T) {
		targets := strings.Split(regexp.MustCompile(`targets: \[(.*)]`).FindStringSubmatch(config)[1], ", ")
		out := newFolder(t)
		for _, target := range targets {
			system, arch, _ := strings.Cut(target, "_")
			clone.exits(0, "python3", "-I", "packaging/wheel.py", "LICENSE", system, arch, "1.2.0-rc.1", out.dir)
		}
		for _, platform := range []string{"manylinux2014_aarch64", "musllinux_1_1_x86_64", "macosx_14_0_arm64", "macosx_13_0_x86_64", "win_amd64", "win_arm64"} {
			out.exits(0, "python3", "-m", "pip", "download", "--no-index", "--find-links", ".", "--only-binary", ":all:", "--platform", platform, "driftvet==1.2.0rc1")
		}
	})
	t.Run("extension", func(t *testing.T) {
		out := newFolder(t)
		out.exits(0, "python3", "-m", "zipfile", "--extract", built("driftvet-0.1.0*.vsix"), ".")
		out.shows(out.read(out.path("extension/package.json")), `"version": "0.1.0"`)
	})
}

func testWheel(t *testing.T, wheel string) {
	home := newFolder(t)
	home.exits(0, "python3", "-m", "venv", "env")
	home.exits(0, home.path("env/bin/pip"), "install", "--no-index", wheel)
	binary := home.path("env/bin/driftvet")
	checksTheDemo(t, binary)
	home.shows(home.exits(0, home.path("env/bin/pip"), "show", "--files", "driftvet"), "Apache-2.0", "licenses/THIRD_PARTY_NOTICES")
	home.exits(0, home.path("env/bin/pip"), "uninstall", "--yes", "driftvet")
	if _, err := os.Stat(binary); err == nil {
		t.Error("pip left the binary behind")
	}
}

func testArchive(t *testing.T, archive string) {
	unpacked := newFolder(t)
	unpacked.exits(0, "tar", "-xzf", archive)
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
