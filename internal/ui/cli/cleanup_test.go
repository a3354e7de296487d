package cli_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

type advice struct {
	Rule, Message, Help string
	Fixes               []struct{ Message string }
}

func adviceIn(t *testing.T, dir string, flags ...string) []advice {
	t.Helper()
	var stdout bytes.Buffer
	code := cli.Run(t.Context(), append([]string{"check", "--format", "json"}, flags...), cli.Env{Dir: dir, Stdout: &stdout, Stderr: io.Discard})
	var report struct{ Findings []advice }
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil || code > 1 {
		t.Fatalf("exit %d, %v", code, err)
	}
	return report.Findings
}

// unfixed lists the cases in which an orphan is left to a person.
var unfixed = strings.Fields(`bad-appended-grant-dropped bad-help-hides-a-value-from-outside bad-login-and-line-stay-hidden bad-playbook-deleted
	bad-module-that-only-reads-names-the-path bad-possible bad-folder-is-not-known bad-task-file-by-itself-has-no-step bad-package-needs-the-file
	bad-playbook-is-emptied`)

func TestFixesEndOrphansAndBringNoFinding(t *testing.T) {
	t.Parallel()
	for _, file := range glob(t, "cases/orphaned-resource/bad-*.txtar") {
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := readCase(t, file)
			for _, files := range []map[string]string{c.files, savedOnWindows(c.files)} {
				dir, flags := c.layOut(t, files)
				before := adviceIn(t, dir, flags...)
				adviceIn(t, dir, append(slices.Clone(flags), "--fix", "--unsafe-fixes", "--select", "orphaned-resource")...)
				isLeft := false
				for _, f := range adviceIn(t, dir, flags...) {
					isOrphan := f.Rule == "orphaned-resource"
					if isLeft = isLeft || isOrphan; isOrphan && len(f.Fixes) > 0 || !slices.ContainsFunc(before, func(old advice) bool { return old.Rule == f.Rule }) {
						t.Errorf("after the fix: %s", f.Message)
					}
				}
				if isLeft != slices.Contains(unfixed, name) {
					t.Errorf("an orphan is left: %t", isLeft)
				}
			}
		})
	}
}

func TestACheckoutWithCRLFIsNoEdit(t *testing.T) {
	t.Parallel()
	const play = "- hosts: all\n  tasks:\n    - ping:\n    - copy: {dest: '/etc/{{ app }}.conf', content: x}\n"
	dir, flags := testCase{}.layOut(t, map[string]string{
		"before/site.yml": play, "before/group_vars/all.yml": "port: 80\napp: shop\n",
		"site.yml": strings.ReplaceAll(play, "\n", "\r\n"), "group_vars/all.yml": "port: 80\r\napp: store\r\n",
	})
	found := adviceIn(t, dir, append(flags, "--select", "orphaned-resource")...)
	if len(found) != 1 || !strings.HasSuffix(found[0].Message, "after this change to app") {
		t.Errorf("got %v", found)
	}
}

func TestARemovalStaysOutOfARunOnceGuard(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"bad-behind-a-run-once-guard", "bad-made-on-the-first-run-only"} {
		c := readCase(t, glob(t, "cases/orphaned-resource/"+name+".txtar")[0])
		dir, flags := c.layOut(t, c.files)
		adviceIn(t, dir, append(flags, "--fix", "--unsafe-fixes", "--select", "orphaned-resource")...)
		text, err := os.ReadFile(filepath.Join(dir, "site.yml"))
		before, _, _ := strings.Cut(string(text), "block:")
		if err != nil || !strings.Contains(before, "absent") || strings.Count(string(text), "when:") != 1 {
			t.Errorf("%s became %v\n%s", name, err, text)
		}
	}
}

func TestNoAdviceLocksPeopleOut(t *testing.T) {
	t.Parallel()
	const key = `key: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIexample"`
	for _, row := range []struct {
		task, config string
		locksOut     bool
	}{
		{`ufw: {rule: allow, port: "22"}`, "", true},
		{`ufw: {rule: limit, name: OpenSSH}`, "", true},
		{`ufw: {rule: allow, from_ip: 192.0.2.0/24}`, "", true},
		{`ufw: {rule: allow, port: "2222"}`, "remote_port = 2222", true},
		{`ufw: {rule: allow, port: "2222"}`, "", false},
		{`ufw: {rule: deny, port: "22"}`, "", false},
		{`firewalld: {port: 20-25/tcp, permanent: true, state: enabled}`, "", true},
		{`firewalld: {service: ssh, permanent: true, state: enabled}`, "", true},
		{`firewalld: {service: http, permanent: true, state: enabled}`, "", false},
		{`firewalld: {rich_rule: 'rule family=ipv4 port port=22 protocol=tcp accept', permanent: true, state: enabled}`, "", true},
		{`iptables: {chain: INPUT, ctstate: ESTABLISHED, jump: ACCEPT}`, "", true},
		{`iptables: {chain: INPUT, protocol: tcp, destination_port: "443", jump: ACCEPT}`, "", false},
		{`user: {name: robot}`, "remote_user = robot", true},
		{`user: {name: ubuntu}`, "", true},
		{`user: {name: ubuntu}`, "remote_user = robot", false},
		{`authorized_key: {user: robot, ` + key + `}`, "remote_user = robot", true},
		{`authorized_key: {user: sam, ` + key + `}`, "", true},
		{`authorized_key: {user: sam, ` + key + `}`, "remote_user = robot", false},
		{`community.general.sudoers: {name: ops, user: robot, commands: ALL}`, "remote_user = robot", true},
		{`community.general.sudoers: {name: ops, user: sam, commands: ALL}`, "remote_user = robot", false},
		{`copy: {dest: /etc/sudoers.d/ops, content: "%ops ALL=(ALL) ALL"}`, "remote_user = robot", true},
		{`lineinfile: {path: /etc/sudoers, line: "robot ALL=(ALL) ALL"}`, "remote_user = robot", true},
		{`copy: {dest: /etc/ssh/sshd_config.d/port.conf, content: "Port 2222"}`, "", true},
		{`copy: {dest: /etc/netplan/10-lan.yaml, content: x}`, "", true},
		{`copy: {dest: /etc/site/nftables/tcp/22.nft, content: x}`, "", true},
		{`apt: {name: openssh-server}`, "", true},
	} {
		t.Run(row.task+" "+row.config, func(t *testing.T) {
			t.Parallel()
			const play = "- hosts: all\n  become: true\n  tasks:\n    - debug: {msg: start}\n"
			config := "[defaults]\n" + row.config + "\n"
			dir, flags := testCase{}.layOut(t, map[string]string{
				"before/site.yml": play + "    - " + row.task + "\n", "site.yml": play, "before/ansible.cfg": config, "ansible.cfg": config,
			})
			found := adviceIn(t, dir, append(flags, "--select", "orphaned-resource")...)
			if len(found) != 1 {
				t.Fatalf("got %v", found)
			}
			help := found[0].Help
			if strings.Contains(help, "can lock people out") != row.locksOut || row.locksOut && (len(found[0].Fixes) > 0 || strings.Contains(help, "add ")) {
				t.Errorf("the help is %q, with %d fixes", help, len(found[0].Fixes))
			}
		})
	}
}

func TestACommentOnTheReportedLineAcceptsAnEdit(t *testing.T) {
	t.Parallel()
	const comment = "# driftvet:ignore orphaned-resource -- by hand\n"
	for _, file := range glob(t, "cases/orphaned-resource/bad-*.txtar") {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			c := readCase(t, file)
			c.flags = append(c.flags, "--select", "orphaned-resource")
			results, _ := c.check(t, c.files)
			for _, r := range slices.Backward(results) {
				at := r.places[0]
				lines := slices.Collect(strings.Lines(c.files[at.path]))
				text := lines[at.line-1]
				c.files[at.path] = strings.Join(slices.Insert(lines, at.line-1, strings.TrimSuffix(text, strings.TrimLeft(text, " "))+comment), "")
			}
			if left, _ := c.check(t, c.files); len(left) > 0 {
				t.Errorf("still reported: %v", left)
			}
		})
	}
}
