package modules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/rules"
)

// A match is how surely two tasks act on one object.
type match string

const (
	one      match = "one object"
	possibly match = "possibly one object"
	two      match = "two objects"
)

// Each pair of tasks conflicts if it is on one object. A case gives both of them further arguments and keywords, as
// "arguments; keywords".
var (
	files      = [2]string{`copy: {content: a, %s}`, `copy: {content: b, %s}`}
	docker     = [2]string{`docker_container: {name: a, %s}`, `docker_container: {name: a, state: absent, %s}`}
	podman     = [2]string{`containers.podman.podman_container: {name: a, image: "a:1", %s}`, `containers.podman.podman_container: {name: a, image: "a:2", %s}`}
	roles      = installedAndRemoved("iam_role", "iam_role")
	buckets    = installedAndRemoved("s3_bucket", "s3_bucket")
	azure      = installedAndRemoved("azure_rm_resourcegroup", "azure_rm_resourcegroup")
	kubernetes = [2]string{`k8s: {kind: Pod, name: a, %s}`, `k8s: {kind: Pod, name: a, state: absent, %s}`}
	records    = [2]string{`route53: {record: a.b.c, type: NS, value: x, %s}`, `route53: {record: a.b.c, type: NS, value: z, %s}`}
	pip        = installedAndRemoved("pip", "pip")
)

func installedAndRemoved(first, second string) [2]string {
	return [2]string{first + ": {name: a, %s}", second + ": {name: a, state: absent, %s}"}
}

var selectionCases = []struct {
	tasks         [2]string
	first, second string
	want          match
}{
	{files, `dest: /a, novel: 1`, `dest: /a, novel: 1`, one},
	{files, `dest: /a, novel: 1`, `dest: /a, novel: 2`, possibly},
	{files, `dest: /a, novel: 1`, `dest: /a`, possibly},
	{files, `dest: /a, novel: "{{ omit }}", attr: i, others: x`, `dest: /a, backup: yes`, one},
	{files, `dest: $D/a; environment: {D: /x}`, `dest: $D/a; environment: {D: /y}`, two},
	{files, `dest: $D/a; environment: {D: /x, E: 1}`, `dest: "${F}/a"; environment: {F: /x/}`, one},
	{files, `dest: $D/a; environment: {D: /x}`, `dest: /x/a`, one},
	{files, `dest: $D/a; environment: [{D: /x}, "{{ more }}"]`, `dest: $D/a; environment: [{D: /y}, "{{ more }}"]`, two},
	{files, `dest: $D/a`, `dest: $D/a; environment: {E: 1}`, one},
	{files, `dest: /x/$USER; become_user: u`, `dest: /x/$USER; become_user: v`, two},
	{files, `dest: ~/a; environment: {HOME: /x}`, `dest: ~/a`, two},
	{files, `dest: ~/a; environment: {HOME: /root}`, `dest: ~/a`, one},
	{files, `dest: $HOME/a; environment: {HOME: /x}`, `dest: /x/a`, one},
	{files, `dest: /root/a; environment: {HOME: /x}`, `dest: /root/a`, one},

	{installedAndRemoved("apt", "homebrew"), ``, ``, two},
	{installedAndRemoved("package", "homebrew"), ``, ``, possibly},
	{installedAndRemoved("package", "homebrew"), `use: homebrew`, ``, one},
	{installedAndRemoved("package", "apt"), `update_cache: yes, use: "{{ ansible_pkg_mgr }}"`, ``, one},
	{installedAndRemoved("package", "pkgng"), ``, `jail: j`, two},
	{installedAndRemoved("pkgng", "pkgng"), `jail: j`, `jail: j`, one},
	{installedAndRemoved("pkgng", "pkgng"), `jail: j`, `jail: "{{ other }}"`, possibly},
	{installedAndRemoved("pkgng", "pkgng"), `rootdir: /`, ``, one},
	{installedAndRemoved("xbps", "xbps"), `root: /mnt`, ``, two},
	{installedAndRemoved("portage", "portage"), `; environment: {ROOT: /mnt}`, ``, two},
	{installedAndRemoved("portage", "portage"), `onlydeps: yes`, ``, two},
	{installedAndRemoved("pacman", "pacman"), `extra_args: --sysroot /mnt`, ``, possibly},
	{installedAndRemoved("pacman", "pacman"), `extra_args: --needed`, ``, one},
	{installedAndRemoved("zypper", "zypper"), `type: pattern`, ``, two},
	{installedAndRemoved("zypper", "zypper"), `type: package`, ``, one},
	{installedAndRemoved("flatpak", "flatpak"), `method: system; become_user: u`, ``, one},
	{installedAndRemoved("flatpak", "flatpak"), `method: user; become_user: u`, `method: user`, two},
	{installedAndRemoved("npm", "npm"), `path: ~/app; become_user: u`, `path: ~/app; become_user: v`, two},
	{installedAndRemoved("npm", "npm"), `path: /app/; environment: {PATH: /x}`, `path: /app`, one},
	{installedAndRemoved("npm", "npm"), `global: yes; environment: {PATH: /x}`, `global: yes; environment: {PATH: /y}`, possibly},
	{pip, `virtualenv: v, chdir: /x`, `virtualenv: v, chdir: /y`, two},
	{pip, `virtualenv: v, chdir: /x`, `virtualenv: /x/v, chdir: /y`, one},
	{pip, `extra_args: -t lib, chdir: /x`, `extra_args: -t lib, chdir: /y`, two},
	{pip, `extra_args: -t /lib, chdir: /x`, `extra_args: -t /lib, chdir: /y`, one},
	{pip, `; vars: {ansible_python_interpreter: /v/bin/python}`, ``, possibly},
	{pip, `; environment: {https_proxy: p}`, `chdir: /x`, one},

	{docker, `docker_url: "tcp://x"`, ``, two},
	{docker, `; environment: {DOCKER_HOST: "tcp://x"}`, `; environment: {DOCKER_HOST: "tcp://y"}`, two},
	{docker, `; environment: {DOCKER_HOST: "tcp://x"}`, `docker_host: "tcp://x"`, one},
	{docker, `docker_host: "unix:///var/run/docker.sock"`, `; become_user: u`, one},
	{[2]string{podman[0], docker[1]}, ``, ``, two},
	{podman, `; become_user: u`, `; become_user: v`, two},
	{podman, `; become_user: u`, `executable: /usr/bin/podman, cmd_args: [--log-level=debug]; become_user: u`, one},
	{podman, `; become: no`, ``, possibly},
	{podman, `cmd_args: [--root, /x]`, ``, possibly},

	{roles, `access_key: hunter2`, `aws_access_key: hunter3`, possibly},
	{roles, `access_key: hunter2; delegate_to: x`, `; environment: {AWS_ACCESS_KEY_ID: hunter2}`, one},
	{roles, `endpoint_url: "http://x"`, ``, possibly},
	{roles, `; delegate_to: x`, `; delegate_to: z`, possibly},
	{roles, `; environment: "{{ x }}"`, `; environment: "{{ z }}"`, possibly},
	{roles, `; environment: "{{ x }}"`, `; environment: "{{ x }}"`, one},
	{buckets, `access_key: hunter2; delegate_to: x`, `access_key: hunter3`, one},
	{buckets, `; environment: {AWS_ENDPOINT_URL: "http://x"}`, ``, two},
	{records, `zone: b.c`, `zone: a.b.c`, two},
	{records, `zone: b.c`, `zone: B.c.`, one},
	{azure, `profile: x`, `profile: z`, possibly},
	{azure, `subscription_id: s, client_id: x; delegate_to: x`, `subscription_id: s`, one},
	{kubernetes, `; delegate_to: x`, `; delegate_to: x`, one},
	{kubernetes, `kubeconfig: /k; delegate_to: x`, `kubeconfig: /k; delegate_to: z`, possibly},
	{kubernetes, `kubeconfig: /k; become_user: u`, `kubeconfig: /k`, one},
	{kubernetes, `; become_user: u`, ``, possibly},
	{kubernetes, `host: "https://k"; delegate_to: x`, `host: "https://k"`, one},
	{kubernetes, `host: "https://127.0.0.1:6443"; delegate_to: x`, `host: "https://127.0.0.1:6443"`, possibly},
	{kubernetes, `kubeconfig: {a: hunter2}`, `kubeconfig: {a: hunter3}`, possibly},
}

func TestWhatSelectsAnObject(t *testing.T) {
	t.Parallel()
	for _, c := range selectionCases {
		first, second := spelled(c.tasks[0], c.first), spelled(c.tasks[1], c.second)
		for _, order := range [][]string{{first, second}, {second, first}} {
			if got := matchOf(t, order); got != c.want {
				t.Errorf("%s\n%s\nact on %s, want %s", order[0], order[1], got, c.want)
			}
		}
	}
}

func spelled(task, additions string) string {
	arguments, keywords, _ := strings.Cut(additions, ";")
	return "{" + fmt.Sprintf(task, arguments) + "," + keywords + "}"
}

func matchOf(t *testing.T, tasks []string) match {
	t.Helper()
	findings, err := rules.Run(inRoles(t, tasks...), rules.All())
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range findings {
		switch {
		case strings.Contains(fmt.Sprint(finding.Message, finding.Notes), "hunter"):
			t.Errorf("%q shows a secret", finding.Message)
		case finding.Rule != "ownership-conflict":
		case finding.Possible:
			return possibly
		default:
			return one
		}
	}
	return two
}
