package modules_test

import (
	"strings"
	"testing"

	"github.com/driftvet/driftvet/rules"
)

// pairs holds two tasks each, and whether they fight over one object. No finding may show "hunter".
var pairs = []struct {
	first, second string
	want          match
}{
	{`postgresql_db: {db: a, owner: x}`, `postgresql_db: {name: a, owner: z, login_host: 127.0.0.1, port: 5432, login_user: u}`, one},
	{`postgresql_db: {name: a, owner: x}`, `postgresql_db: {name: a, owner: z, login_unix_socket: /var/run/postgresql}`, one},
	{`postgresql_db: {name: a, owner: x}`, `postgresql_db: {name: a, owner: z, port: 5433}`, two},
	{`postgresql_db: {name: a, owner: x}`, `postgresql_db: {name: a, owner: z, login_host: db2}`, possibly},
	{`postgresql_db: {name: a, state: absent}`, `postgresql_db: {name: a, state: dump}`, two},
	{`postgresql_ext: {name: a, db: x}`, `postgresql_ext: {name: a, db: z, state: absent}`, two},
	{`postgresql_schema: {name: a}`, `postgresql_schema: {name: a, db: postgres, state: absent}`, one},
	{`postgresql_table: {name: a, state: absent}`, `postgresql_table: {name: a, rename: b}`, two},
	{`postgresql_user: {name: a, password: hunter1}`, `postgresql_user: {name: a, password: hunter2}`, one},
	{`postgresql_user: {name: a, password: hunter1}`, `postgresql_user: {name: a, password: md5hunter}`, two},
	{`postgresql_user: {name: a, role_attr_flags: CREATEDB}`, `postgresql_user: {name: a, role_attr_flags: NOLOGIN}`, two},
	{`postgresql_privs: {db: x, type: database, role: a, priv: connect}`, `postgresql_privs: {db: z, type: database, obj: x, role: a, priv: CONNECT, state: absent}`, one},
	{`postgresql_privs: {db: x, objs: t, role: a, priv: ALL}`, `postgresql_privs: {db: x, schema: s, objs: t, role: a, priv: ALL, state: absent}`, two},
	{`postgresql_set: {name: work_mem, value: 1GB}`, `postgresql_set: {name: work_mem, value: 1024MB}`, two},
	{`postgresql_set: {name: ssl, value: "on"}`, `postgresql_set: {name: ssl, value: true}`, two},
	{`postgresql_set: {name: a, value: hunter1}`, `community.postgresql.postgresql_alter_system: {param: A, value: hunter2}`, one},
	{`postgresql_pg_hba: {dest: /h, contype: local}`, `copy: {dest: /h, content: "host all all ::1/128 md5\n"}`, one},
	{`postgresql_pg_hba: {dest: /h, contype: local}`, `copy: {dest: /h, content: "local  all  all  md5\n"}`, two},
	{`mysql_user: {name: a, priv: "x.*:ALL"}`, `mysql_user: {name: a, host: "%", priv: "z.*:ALL"}`, two},
	{`mysql_user: {name: a, priv: "x.*:ALL", append_privs: yes}`, `mysql_user: {name: a, priv: "z.*:ALL", append_privs: yes}`, two},
	{`mysql_user: {name: a, priv: "x.*:ALL"}`, `mysql_user: {name: a, priv: "z.*:ALL", append_privs: yes}`, one},
	{`mysql_user: {name: a, priv: "x.*:insert,select/*.*:USAGE"}`, `mysql_user: {name: a, priv: {"x.*": "SELECT,INSERT"}}`, two},
	{`mysql_user: {name: a, priv: "x.*:ALL"}`, `mysql_user: {name: a, priv: "{{ grants }}"}`, two},
	{`mysql_user: {name: a, password: hunter1}`, `mysql_user: {name: a, password: hunter2, update_password: on_create}`, two},
	{`mysql_db: {name: [a, b]}`, `mysql_db: {name: b, state: absent, login_unix_socket: /run/mysqld/mysqld.sock, config_file: /root/.my.cnf}`, one},
	{`mongodb_user: {name: a, db: x}`, `mongodb_user: {name: a, db: z, state: absent}`, two},
	{`rabbitmq_plugin: {names: a, new_only: yes}`, `rabbitmq_plugin: {names: b, new_only: yes}`, two},
	{`rabbitmq_policy: {name: a}`, `rabbitmq_policy: {name: a, vhost: /x, state: absent}`, two},
	{`rabbitmq_policy: {name: a}`, `rabbitmq_policy: {name: a, vhost: /, state: absent}`, one},

	{`openssl_privatekey: {path: /k, passphrase: hunter1}`, `file: {path: /k, mode: "0640"}`, one},
	{`openssl_privatekey: {path: /k}`, `copy: {dest: /k, content: a}`, two},
	{`openssl_privatekey: {path: /k, size: 2048}`, `openssl_privatekey: {path: /k, size: 4096, regenerate: never}`, two},
	{`openssh_keypair: {path: /k, mode: "0600"}`, `file: {path: /k.pub, mode: "0644"}`, one},
	{`htpasswd: {path: /h, name: a, password: hunter1}`, `htpasswd: {path: /h, name: b, password: hunter2}`, two},
	{`htpasswd: {path: /h, name: a, password: hunter1}`, `copy: {dest: /h, content: "b:x\n"}`, one},
	{`community.general.sudoers: {name: a, user: a, commands: ALL}`, `copy: {dest: /etc/sudoers.d/a, content: "a ALL=NOPASSWD: ALL\n"}`, two},
	{`known_hosts: {name: h, key: "h ssh-rsa hunter1"}`, `known_hosts: {name: H, key: "h ssh-rsa hunter2"}`, one},
	{`known_hosts: {name: h, key: "h ssh-rsa A"}`, `known_hosts: {name: h, key: "h ssh-ed25519 B"}`, two},
	{`acl: {path: /a, entry: "u:a:r", state: present}`, `acl: {path: /a, entry: "d:u:a:rw", state: present}`, two},
	{`acl: {path: /a, etype: user, entity: a}`, `acl: {path: /a, etype: user, entity: a, state: absent}`, two},
	{`git_config: {name: "url.https://u:hunter1@h/.insteadOf", value: hunter2}`, `git_config: {name: "url.https://u:hunter1@h/.insteadof", value: b}`, one},
	{`git_config: {name: a.b, value: a, scope: global}, become_user: u`, `git_config: {name: a.b, value: b, scope: global}`, two},

	{`iptables: {chain: INPUT, jump: DROP}`, `iptables: {chain: INPUT, jump: DROP, table: filter, ip_version: both, state: absent}`, one},
	{`iptables: {chain: INPUT, jump: DROP}`, `iptables: {chain: INPUT, jump: DROP, table: raw, state: absent}`, two},
	{`iptables: {chain: INPUT, jump: DROP}`, `iptables: {chain: INPUT, jump: DROP, ip_version: ipv6, state: absent}`, two},
	{`iptables: {chain: INPUT, jump: DROP}`, `iptables: {chain: INPUT, jump: DROP, comment: hunter1, state: absent}`, two},
	{`iptables: {chain: INPUT, policy: DROP}`, `iptables: {chain: INPUT, policy: ACCEPT}`, one},
	{`filesystem: {dev: /dev/a, fstype: xfs}`, `filesystem: {dev: /dev/a, fstype: ext4}`, two},
	{`lvol: {vg: a, lv: l, size: 1g}`, `lvol: {vg: a, lv: l, size: 2g, shrink: no}`, two},
	{`lvol: {vg: a, lv: l, size: 1g}`, `lvol: {vg: a, lv: l, snapshot: s, state: absent}`, two},
	{`parted: {device: /dev/a, number: 1}`, `parted: {device: /dev/a, number: 1, state: absent}`, two},

	{`docker_image: {name: a}`, `docker_image: {name: "docker.io/library/a:latest", state: absent}`, one},
	{`docker_image: {name: a}`, `docker_image: {name: a, tag: "2", state: absent}`, two},
	{`docker_image: {name: a}`, `podman_image: {name: a, state: absent}`, two},
	{`docker_volume: {name: a}`, `docker_volume: {name: a, state: absent}, environment: {DOCKER_HOST: "tcp://x"}`, two},
	{`homebrew: {name: a, state: upgraded}`, `homebrew: {name: a, state: uninstalled}`, one},
	{`homebrew: {name: a}`, `homebrew_cask: {name: a, state: absent}`, two},
	{`community.general.pipx: {name: a, state: install}`, `community.general.pipx: {name: a, state: uninstall}`, one},
	{`community.general.pipx: {name: a, state: upgrade}`, `community.general.pipx: {name: a, state: absent}`, two},

	{`win_copy: {dest: 'C:\App\a.ini', content: a}`, `win_file: {path: 'c:/app/', state: absent}`, one},
	{`win_copy: {dest: 'C:\App\', src: 'D:\In\A.ini', remote_src: yes}`, `win_file: {path: 'c:\app\a.INI', state: absent}`, one},
	{`win_copy: {dest: '%AppData%\a', content: a}`, `win_copy: {dest: '%APPDATA%/a', content: b}`, one},
	{`win_copy: {dest: '%AppData%\a', content: a}, become_user: u`, `win_copy: {dest: '%AppData%\a', content: b}`, two},
	{`win_copy: {dest: 'C:\a', content: "a=1\r\n"}`, `win_lineinfile: {path: 'C:\a', regex: '^a=1$', line: a=1}`, two},
	{`copy: {dest: /A, content: a}`, `copy: {dest: /a, content: b}`, two},
	{`win_service: {name: Spooler, start_mode: auto}`, `win_service: {name: spooler, start_mode: disabled}`, one},
	{`win_regedit: {path: 'HKLM:\A', name: b, data: hunter1}`, `win_regedit: {path: 'hklm:\a\', name: B, data: hunter2}`, one},
	{`win_regedit: {path: 'HKLM:\A', name: b, data: 16, type: dword}`, `win_regedit: {path: 'HKLM:\A', name: b, data: "0x10", type: dword}`, two},
	{`win_regedit: {path: 'HKCU:\A', name: b, data: a}, become_user: u`, `win_regedit: {path: 'HKCU:\A', name: b, data: b}`, two},
	{`win_owner: {path: 'C:\a', user: 'BUILTIN\Administrators'}`, `win_owner: {path: 'C:\a', user: administrators}`, two},
	{`win_environment: {name: a, value: a, level: user}`, `win_environment: {name: a, value: b, level: machine}`, two},
}

func TestWhichTasksFight(t *testing.T) {
	t.Parallel()
	for _, p := range pairs {
		first, second := "{"+p.first+"}", "{"+p.second+"}"
		for _, order := range [][]string{{first, second}, {second, first}} {
			if got := matchOf(t, order); got != p.want {
				t.Errorf("%s\n%s\nact on %s, want %s", order[0], order[1], got, p.want)
			}
		}
	}
}

func TestWhatOneTaskDoesOnEveryRun(t *testing.T) {
	t.Parallel()
	for task, want := range map[string]string{
		`homebrew: {name: jq, state: upgraded}`:                                   "state-latest with a fix",
		`homebrew_cask: {name: a, state: upgraded}`:                               "state-latest with a fix",
		`win_chocolatey: {name: git, state: upgrade}`:                             "state-latest with a fix",
		`win_chocolatey: {name: all, state: upgrade}`:                             "state-latest",
		`win_psmodule: {name: a, state: latest}`:                                  "state-latest with a fix",
		`community.general.pipx: {name: a, state: upgrade}`:                       "state-latest",
		`community.general.pipx: {state: upgrade_all}`:                            "state-latest",
		`zypper: {name: "*", state: dist-upgrade}`:                                "state-latest",
		`portage: {name: a, update: yes}`:                                         "state-latest",
		`apt_rpm: {dist_upgrade: yes}`:                                            "state-latest",
		`pkgin: {full_upgrade: yes}`:                                              "state-latest",
		`mas: {upgrade_all: yes}`:                                                 "state-latest",
		`npm: {path: /app, state: latest}`:                                        "state-latest with a fix",
		`docker_image: {name: a, source: pull, force_source: yes}`:                "state-latest",
		`community.docker.docker_image_pull: {name: a}`:                           "state-latest",
		`community.docker.docker_image_pull: {name: "a:1"}`:                       "",
		`community.docker.docker_image_pull: {name: "{{ a }}"}`:                   "",
		`docker_image: {name: a, source: pull}`:                                   "",
		`win_chocolatey: {name: a, state: upgrade, version: "1"}`:                 "",
		`apk: {name: a, upgrade: no}`:                                             "",
		`apt: {name: a, state: upgraded}`:                                         "",
		`openssl_privatekey: {path: /k, force: yes}`:                              "never-converges",
		`openssh_keypair: {path: /k, regenerate: always}`:                         "never-converges",
		`filesystem: {dev: /dev/a, fstype: xfs, force: yes}`:                      "never-converges",
		`docker_volume: {name: a, recreate: always}`:                              "never-converges",
		`supervisorctl: {name: a, state: restarted}`:                              "never-converges",
		`iptables: {flush: yes}`:                                                  "never-converges",
		`win_file: {path: 'C:\a', state: touch}`:                                  "never-converges",
		`mongodb_user: {name: a, db: x, password: b}`:                             "never-converges",
		`mongodb_user: {name: a, db: x, password: b, update_password: on_create}`: "",
		`docker_volume: {name: a, recreate: options-changed}`:                     "",
	} {
		// The second task keeps the playbook from being one that only upgrades.
		findings, err := rules.Run(inRoles(t, task, "group: {name: g}"), rules.All())
		var got []string
		for _, finding := range findings {
			if got = append(got, finding.Rule); finding.Fixes != nil {
				got = append(got, "with a fix")
			}
		}
		if strings.Join(got, " ") != want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", task, got, err, want)
		}
	}
}
