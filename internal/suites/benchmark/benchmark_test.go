// Package benchmark times whole checks, on generated repositories and on one that the user names.
package benchmark

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

func BenchmarkFolder(b *testing.B) { measure(b, namedFolder(b)) }

func namedFolder(b *testing.B) string {
	b.Helper()
	dir := os.Getenv("DRIFTVET_BENCH")
	if dir == "" {
		b.Skip("set DRIFTVET_BENCH to the absolute path of a repository")
	}
	return dir
}

// sharedEdits are the ways in which every role touches one file. N is the role's number.
var sharedEdits = []struct{ name, task string }{
	{"none", `debug: {msg: N}`},
	{"anchored", `lineinfile: {path: /etc/shared/all.conf, regexp: "^key_N=", line: "key_N=1"}`},
	{"unanchored", `lineinfile: {path: /etc/shared/all.conf, regexp: "key_N\\s*=", line: "key_N = 1"}`},
	{"block", `blockinfile: {path: /etc/shared/all.conf, marker: "# {mark} role N", block: "key_N=1"}`},
	{"replace", `replace: {path: /etc/shared/all.conf, regexp: "old_N=", replace: "new_N="}`},
	{"option", `ini_file: {path: /etc/shared/all.conf, section: main, option: key_N, value: "1"}`},
	{"fight", `lineinfile: {path: /etc/shared/all.conf, regexp: "^key=", line: "key=N"}`},
}

func BenchmarkRoles(b *testing.B) {
	for _, edit := range sharedEdits {
		for _, roles := range []int{200, 2000} {
			b.Run(fmt.Sprintf("%s/%d", edit.name, roles), func(b *testing.B) { measure(b, generate(b, roles, 10, edit.task)) })
		}
	}
}

func BenchmarkHosts(b *testing.B) {
	for _, hosts := range []int{100, 10_000} {
		b.Run(fmt.Sprint(hosts), func(b *testing.B) { measure(b, generate(b, 200, hosts, sharedEdits[1].task)) })
	}
}

// BenchmarkPlaybooks runs the same 50 roles from each playbook, in another order.
func BenchmarkPlaybooks(b *testing.B) {
	for _, playbooks := range []int{20, 200} {
		b.Run(fmt.Sprint(playbooks), func(b *testing.B) {
			dir := generate(b, 50, 10, sharedEdits[1].task)
			for i := range playbooks - 1 {
				text := "- hosts: all\n  roles:\n"
				for role := range 50 {
					text += fmt.Sprintf("    - app_%d\n", (i+role)%50)
				}
				write(b, dir, fmt.Sprintf("site_%d.yml", i), text)
			}
			measure(b, dir)
		})
	}
}

// BenchmarkInventories gives each a value of its own, and ten groups.
func BenchmarkInventories(b *testing.B) {
	for _, inventories := range []int{20, 200} {
		b.Run(fmt.Sprint(inventories), func(b *testing.B) {
			dir := generate(b, 50, 10, sharedEdits[1].task)
			hosts, err := os.ReadFile(filepath.Join(dir, "inventory.ini"))
			if err != nil {
				b.Fatal(err)
			}
			for i := range inventories - 1 {
				write(b, dir, fmt.Sprintf("inventories/site_%d/hosts", i), fmt.Sprintf("%s[all:vars]\napp_0_package=app-0-%d\n", hosts, i))
			}
			measure(b, dir)
		})
	}
}

func measure(b *testing.B, dir string, args ...string) {
	b.Helper()
	for b.Loop() {
		var stderr bytes.Buffer
		if cli.Run(b.Context(), args, cli.Env{Dir: dir, Stdout: io.Discard, Stderr: &stderr}) > 1 {
			b.Fatal(&stderr)
		}
	}
}

const roleTasks = `- file: {path: /etc/shared, state: directory, mode: "0755"}
- package: {name: "{{ app_N_package }}"}
- template: {src: app.conf.j2, dest: /etc/shared/app_N.conf, mode: "0644"}
  notify: Restart app_N
- service: {name: app_N, state: started, enabled: true}
  when: app_N_enabled
`

// generate writes a project in which hosts of ten groups run every role, and returns its folder.
func generate(b *testing.B, roles, hosts int, sharedEdit string) string {
	b.Helper()
	dir := b.TempDir()
	var playbook, inventory strings.Builder
	playbook.WriteString("- hosts: all\n  roles:\n")
	for i := range roles {
		numbered := strings.NewReplacer("N", fmt.Sprint(i)).Replace
		playbook.WriteString(numbered("    - app_N\n"))
		write(b, dir, numbered("roles/app_N/tasks/main.yml"), numbered(roleTasks+"- "+sharedEdit+"\n"))
		write(b, dir, numbered("roles/app_N/defaults/main.yml"), numbered("app_N_package: app-N\napp_N_enabled: true\n"))
		write(b, dir, numbered("roles/app_N/handlers/main.yml"), numbered("- name: Restart app_N\n  service: {name: app_N, state: restarted}\n"))
		write(b, dir, numbered("roles/app_N/templates/app.conf.j2"), numbered("package={{ app_N_package }}\n"))
	}
	const groups = 10
	for group := range groups {
		fmt.Fprintf(&inventory, "[group_%d]\n", group)
		for host := group; host < hosts; host += groups {
			fmt.Fprintf(&inventory, "host-%d ansible_host=10.0.%d.%d\n", host, host/256, host%256)
		}
		write(b, dir, fmt.Sprintf("group_vars/group_%d.yml", group), fmt.Sprintf("zone: %d\n", group))
	}
	write(b, dir, "site.yml", playbook.String())
	write(b, dir, "inventory.ini", inventory.String())
	return dir
}

func write(b *testing.B, dir, name, text string) {
	b.Helper()
	name = filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
		b.Fatal(err)
	}
}
