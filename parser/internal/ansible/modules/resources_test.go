package modules_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser"
	"github.com/driftvet/driftvet/rules"
)

// A conflictCase is a task, one that conflicts with it, and a look-alike that does not.
type conflictCase struct{ task, conflicting, compatible string }

var conflictCases = []conflictCase{
	{`package: {name: [curl, telnet]}`, `apt: pkg=rsh,telnet state=absent`, `apt: {name: "telnet*", state: absent}`},
	{`yum: {name: httpd}`, `dnf: {name: httpd, state: removed}`, `dnf: {name: "@httpd", state: absent}`},
	{`apt: {name: a, state: absent}`, `apt: {name: a=1.0}`, `apt: {name: a, state: latest, only_upgrade: yes}`},
	{`apt: {name: a=1.2.3}`, `apt: {name: a=1.20}`, `apt: {name: "a=1.2.*"}`},
	{`apt: {name: a=1.2.3}`, `apt: {name: a, state: latest}`, `apt: {name: a=1.0, state: absent}`},
	{`dnf: {name: a-1.2, allow_downgrade: yes}`, `dnf: {name: a-1.3, allow_downgrade: yes}`, `dnf: {name: a-1.1}`},
	{`pip: {name: Flask_Login==1.0}`, `pip: {name: flask-login, version: "2.0"}`, `pip: {name: flask-login==1.0.0}`},
	{`pip: {name: a, virtualenv: /v}`, `pip: {name: "a[x]", virtualenv: /v/, state: absent}`, `pip: {name: a, state: absent}`},
	{`npm: {name: a, global: yes}`, `npm: {name: a, global: true, state: absent}`, `npm: {name: a, path: /app, state: absent}`},
	{`gem: {name: a, version: "1.0"}`, `gem: {name: a, state: absent}`, `gem: {name: a, version: "2.0"}`},

	{`service: {name: a, state: started}`, `systemd: {unit: a.service, state: stopped}`, `systemd: {name: a.socket, state: stopped}`},
	{`service: {name: a, enabled: yes}`, `sysvinit: {name: a, enabled: "no"}`, `systemd: {name: a, enabled: no, scope: user}`},
	{`systemd_service: {name: a, masked: yes}`, `systemd: {name: a, masked: no}`, `systemd: name=a masked=True`},
	{`docker_container: {name: a, image: nginx}`, `docker_container: {name: a, image: "nginx:1"}`, `docker_container: {name: a, image: "docker.io/library/nginx:latest"}`},
	{`containers.podman.podman_container: {name: a}`, `containers.podman.podman_container: {name: a, state: stopped}`, `containers.podman.podman_container: {name: a, state: present}`},

	{`containers.podman.podman_container: {name: a, image: "x.io/a:1"}`, `containers.podman.podman_container: {name: a, image: "x.io/a:2"}`, `containers.podman.podman_container: {name: a, image: "y.io/a:1"}`},
	{`win_chocolatey: {name: a, version: "1"}`, `win_chocolatey: {name: a, version: "2"}`, `win_chocolatey: {name: a, version: "2", allow_multiple: yes}`},
	{`copy: {dest: /d/a, content: x}`, `copy: {dest: /d/a, src: /e/a, remote_src: yes}`, `copy: {dest: /d/, src: /d//a, remote_src: yes}`},
	{`file: {path: /a, mode: "0644"}`, `copy: {dest: /a, src: /a, remote_src: yes, mode: "0600"}`, `copy: {dest: /a, src: /a, remote_src: yes, mode: "0600", force: no}`},
	{`user: {name: a}`, `user: {user: a, state: absent}`, `group: {name: a, state: absent}`},
	{`user: {name: a, shell: /bin/sh}`, `user: {name: a, shell: /bin/bash}`, `user: {name: a, comment: A}`},
	{`user: {name: a, uid: 900}`, `user: {name: a, uid: 901}`, `user: {name: a, uid: "900"}`},
	{`user: {name: a, home: /h}`, `user: {name: a, home: /i}`, `user: {name: a, home: /h}`},
	{`user: {name: a, group: g}`, `user: {name: a, group: h}`, `user: {name: a, group: 900}`},
	{`user: {name: a, groups: [x, y]}`, `user: {name: a, groups: x}`, `user: {name: a, groups: "y, x"}`},
	{`user: {name: a, groups: [x, y]}`, `user: {name: a, groups: z, append: yes}`, `user: {name: a, groups: x, append: yes}`},
	{`user: {name: a, groups: x, append: yes}`, `user: {name: a, groups: []}`, `user: {name: a, groups: [y, "{{ more }}"]}`},
	{`user: {name: a, password: hunter2}`, `user: {name: a, password: hunter3}`, `user: {name: a, password: hunter3, update_password: on_create}`},
	{`group: {name: a, gid: 900}`, `group: {name: a, gid: 901}`, `group: {name: a}`},
	{`authorized_key: {user: a, key: ssh-rsa AAAA x, exclusive: yes}`, `authorized_key: {user: a, key: ssh-rsa BBBB x}`, `authorized_key: {user: a, key: "https://example.com/a.keys"}`},
	{`authorized_key: {user: a, key: ssh-rsa AAAA x}`, `authorized_key: {user: a, key: ssh-rsa AAAA y, state: absent}`, `authorized_key: {user: a, path: /k, key: ssh-rsa AAAA x, state: absent}`},
	{`authorized_key: {user: a, key: ssh-rsa AAAA x}`, `authorized_key: {user: a, key: ssh-rsa AAAA y}`, `authorized_key: {user: a, key: ssh-rsa AAAA y, comment: x}`},

	{`cron: {name: a, job: x, hour: 2}`, `cron: {name: a, job: x, hour: 3, user: root}`, `cron: {name: a, job: x, hour: "2", minute: "*"}`},
	{`cron: {name: A, env: yes, job: x}`, `cron: {name: A, env: yes, value: z}`, `cron: {name: A, job: z}`},
	{`cron: {name: a, job: x, user: u, cron_file: f}`, `file: {path: /etc/cron.d/f, state: absent}`, `cron: {name: b, job: z, user: u, cron_file: f}`},
	{`cron: {name: a, job: x, user: u, cron_file: f}`, `copy: {dest: /etc/cron.d/f, content: "\n"}`, `copy: {dest: /etc/cron.d/f, content: "#Ansible: a\n* * * * * u x\n"}`},

	{`sysctl: {name: a.b, value: 1}`, `sysctl: {key: a.b, val: 0}`, `sysctl: {name: a.b, value: yes}`},
	{`sysctl: {name: a.b, value: 1}`, `sysctl: {name: a.b, value: 0, sysctl_file: /f}`, `sysctl: {name: a.b, value: 0, sysctl_file: /f, reload: no}`},
	{`sysctl: {name: a.b, value: 1 2}`, `copy: {dest: /etc/sysctl.conf, content: "c=1\n"}`, `copy: {dest: /etc/sysctl.conf, content: "a.b = 1 2\n"}`},
	{`mount: {path: /m, src: /d, state: mounted}`, `mount: {name: /m/, state: unmounted}`, `mount: {path: /m, src: /d, opts: defaults, state: present}`},
	{`mount: {path: none, src: /a, state: present}`, `mount: {path: none, src: /a, opts: sw, state: present}`, `mount: {path: none, src: /b, state: present}`},
	{`modprobe: {name: a-b}`, `modprobe: {name: a_b, state: absent}`, `kernel_blacklist: {name: a-b, state: absent}`},
	{`kernel_blacklist: {name: a}`, `kernel_blacklist: {name: a, state: absent}`, `kernel_blacklist: {name: a, state: absent, blacklist_file: /f}`},
	{`seboolean: {name: a, state: yes}`, `seboolean: {name: a, state: off}`, `seboolean: {name: a, state: "on"}`},
	{`selinux: {state: enforcing, policy: mls}`, `selinux: {state: disabled}`, `selinux: {state: enforcing}`},

	{`firewalld: {port: 80/tcp, state: enabled, permanent: yes}`, `firewalld: {port: 80/tcp, state: disabled, permanent: yes}`, `firewalld: {port: 80/tcp, state: disabled}`},
	{`ufw: {rule: allow, port: 22}`, `ufw: {rule: limit, to_port: "22", src: any}`, `ufw: {rule: deny, port: 22, src: 10.0.0.1}`},
	{`ufw: {rule: allow, port: 22}`, `ufw: {rule: allow, port: 22, delete: yes}`, `ufw: {rule: deny, port: 22, delete: yes}`},
	{`ufw: {policy: deny}`, `ufw: {default: allow, direction: incoming}`, `ufw: {default: allow, direction: outgoing}`},

	{`hostname: {name: a}`, `hostname: {name: b}`, `hostname: {name: "{{ fqdn }}"}`},
	{`timezone: {name: UTC}`, `timezone: {name: Europe/Oslo}`, `timezone: {name: Etc/UTC}`},
	{`alternatives: {name: vi, path: /a}`, `alternatives: {name: vi, path: /b}`, `alternatives: {name: vi, path: /b, state: present}`},
	{`debconf: {name: a, question: q, vtype: boolean, value: true}`, `debconf: {name: a, question: q, vtype: boolean, value: false}`, `debconf: {name: a, question: q, vtype: boolean, value: "True"}`},
	{`dpkg_selections: {name: a, selection: hold}`, `dpkg_selections: {name: a, selection: install}`, `apt: {name: a}`},
	{`pam_limits: {domain: a, limit_type: soft, limit_item: nofile, value: 1}`, `pam_limits: {domain: a, limit_type: soft, limit_item: nofile, value: 2}`, `pam_limits: {domain: a, limit_type: soft, limit_item: nofile, value: 0, use_max: yes}`},
	{`apache2_module: {name: a}`, `apache2_module: {name: a, state: absent}`, `apache2_module: {name: a, state: present}`},
	{`locale_gen: {name: [a.UTF-8, b]}`, `locale_gen: {name: a.utf8, state: absent}`, `locale_gen: {name: c, state: absent}`},

	{`get_url: {url: "http://u:hunter2@a/f", dest: /f, force: yes}`, `copy: {dest: /f, content: x}`, `get_url: {url: "http://b/f", dest: /f}`},
	{`get_url: {url: "http://a/f", dest: /f, checksum: "md5:aa"}`, `get_url: {url: "http://a/f", dest: /f, checksum: "md5:bb"}`, `get_url: {url: "http://b/f", dest: /f, checksum: "md5:AA"}`},
	{`unarchive: {src: a.zip, dest: /d, creates: /d/a, mode: "0700"}`, `file: {path: /d/a, state: absent}`, `file: {path: /d, mode: "0755"}`},
	{`assemble: {src: /parts, dest: /f}`, `copy: {dest: /f, content: x}`, `assemble: {src: /parts/, dest: /f}`},
	{`git: {repo: "http://u:hunter2@a/r", dest: /d}`, `git: {repo: "http://b/r", dest: /d}`, `git: {repo: "http://b/r", dest: /d, update: no}`},
	{`git: {repo: r, dest: /d, version: v1}`, `git: {repo: r, dest: /d, version: v2}`, `git: {repo: r, dest: /d, version: 0a1b2c3d}`},
	{`apt_repository: {repo: "deb http://u:hunter2@a  s main"}`, `apt_repository: {repo: "deb http://u:hunter2@a s main", state: absent}`, `apt_repository: {repo: "deb http://u:old@a s main", state: absent}`},
	{`deb822_repository: {name: a, suites: [x, y]}`, `deb822_repository: {name: a, suites: x}`, `deb822_repository: {name: a, suites: x y}`},
	{`yum_repository: {name: a, baseurl: "http://a"}`, `yum_repository: {name: a, file: a, baseurl: "http://b"}`, `yum_repository: {name: b, file: a, baseurl: "http://b"}`},
	{`apt_key: {id: "0x00112233aabbccdd"}`, `apt_key: {id: AABBCCDD, state: absent}`, `apt_key: {id: AABBCCDD, state: absent, keyring: /k}`},
}

func TestConflicts(t *testing.T) {
	t.Parallel()
	for _, r := range conflictCases {
		t.Run(r.task, func(t *testing.T) {
			t.Parallel()
			for _, order := range [][]string{{r.task, r.conflicting}, {r.conflicting, r.task}} {
				if found := conflictsOf(t, order...); len(found) != 1 || strings.Contains(found[0], "hunter") {
					t.Errorf("%q: got %q, want one conflict and no secret", order, found)
				}
			}
			for _, order := range [][]string{{r.task, r.compatible}, {r.compatible, r.task}, {r.task, r.task}} {
				if found := conflictsOf(t, order...); len(found) != 0 {
					t.Errorf("%q: got %q, want none", order, found)
				}
			}
		})
	}
}

func TestTasksThatNeverSettle(t *testing.T) {
	t.Parallel()
	for restless, settled := range map[string]string{
		`service: {name: a, state: restarted}`:                              `service: {name: a, state: started}`,
		`systemd: {name: a, state: reloaded}`:                               `systemd: {daemon_reload: yes}`,
		`docker_container: {name: a, recreate: yes}`:                        `docker_container: {name: a, recreate: no}`,
		`containers.podman.podman_container: {name: a, force_restart: yes}`: `containers.podman.podman_container: {name: a, restart_policy: always}`,
		`mount: {path: /m, state: remounted}`:                               `mount: {path: /m, state: mounted}`,
		`ufw: {state: reset}`:                                               `ufw: {state: enabled}`,
		`pip: {name: a, state: forcereinstall}`:                             `pip: {name: a}`,
		`user: {name: a, password: "{{ 'x' | password_hash() }}"}`:          `user: {name: a, password: "{{ 'x' | password_hash() }}", update_password: on_create}`,
	} {
		owners := inRoles(t, restless, settled).Runs[0].Owners
		if len(owners[0].Churn) != 1 || len(owners[1].Churn) != 0 {
			t.Errorf("%s churns %d times and %s %d times, want 1 and 0", restless, len(owners[0].Churn), settled, len(owners[1].Churn))
		}
	}
}

// inRoles loads a playbook that runs each task in a role of its own.
func inRoles(t *testing.T, tasks ...string) *graph.Graph {
	t.Helper()
	files, playbook := fstest.MapFS{}, "- hosts: all\n  become: true\n  roles:\n"
	for i, task := range tasks {
		playbook += fmt.Sprintf("    - r%d\n", i)
		files[fmt.Sprintf("roles/r%d/tasks/main.yml", i)] = &fstest.MapFile{Data: []byte("- " + task + "\n")}
	}
	files["site.yml"] = &fstest.MapFile{Data: []byte(playbook)}
	g, err := parser.Load(t.Context(), files, parser.Options{})
	if err != nil || len(g.Problems) > 0 {
		t.Fatal(err, g.Problems)
	}
	return g
}

func conflictsOf(t *testing.T, tasks ...string) []string {
	t.Helper()
	findings, err := rules.Run(inRoles(t, tasks...), rules.All())
	if err != nil {
		t.Fatal(err)
	}
	var messages []string
	for _, finding := range findings {
		if finding.Rule == "ownership-conflict" || finding.Rule == "purge-deletes-managed" {
			messages = append(messages, finding.Message)
		}
	}
	return messages
}
