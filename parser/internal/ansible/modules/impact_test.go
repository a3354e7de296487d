package modules

import (
	"slices"
	"testing"

	"github.com/driftvet/driftvet/graph"
)

func impactOfTask(name string, args ...string) graph.Impact {
	full, module := Resolve(name, nil)
	owner := &graph.Owner{Type: full, Args: map[string]graph.Arg{}, ReadOnly: ManagesNothing(name)}
	if module != nil {
		owner.Module = module.Facts
	}
	for pair := range slices.Chunk(args, 2) {
		owner.Args[pair[0]] = graph.Arg{Value: graph.Text(pair[1])}
	}
	return ImpactOf(owner)
}

func TestImpactOfShellLines(t *testing.T) {
	unknown := graph.Symbol(graph.Input, "x")
	for want, lines := range map[graph.ImpactKind][]string{
		graph.OnlyReads: {
			"cat /etc/a | grep -c x 2>/dev/null || true", "set -o pipefail; ls " + unknown + " 2>&1", "sudo -u app git -C /srv rev-parse HEAD",
			"kubectl -n kube-system get pods", "docker network ls", "sed -n 's/a/b/p' /etc/a", "awk '$1 > 2 {print $1}' /etc/a", "app --version",
			"curl -fsS -o /dev/null http://localhost/", "tar tzf /a.tgz", "bash -c 'id -u'", "find /srv -name '*.d'", "rpm -qa", "echo a >&2", "sysctl -n a.b",
		},
		graph.PlainlyWrites: {
			"echo a > /etc/a", "app export >> log", "echo $(touch /a)", "if test -d /a; then mkdir -p /b; fi", "sed -ri.bak s/a/b/ /etc/a",
			"base64 -d | tar xz -C /etc", "systemctl --user restart app", "kubectl apply -f a.yml", "curl -X DELETE http://localhost/", "ls | xargs rm",
			"sh -c 'echo a | tee /etc/a'", "env A=1 useradd app", "find /srv -delete", "sysctl a.b=1",
		},
		graph.UnknownImpact: {
			"app status", unknown + " get", "cat /a | app", "kubectl apply --dry-run=client -f a", "apt-get -s upgrade", "sed 'w /a' /b", "echo 'a",
			`awk '{print > "/a"}'`, "curl -d a http://localhost/", "curl -sO http://localhost/a", "find / -exec app {} +", "docker exec a ls", "sort -o /a /a",
			"hostname a", "date -s now", "ip link set a up", "kubectl " + unknown, "",
		},
	} {
		for _, line := range lines {
			if got := impactOfTask("shell", "cmd", line); got.Kind != want {
				t.Errorf("%s: got %+v, want kind %d", graph.Display(line), got, want)
			}
		}
	}
}

func TestImpactOfModules(t *testing.T) {
	for _, test := range []struct {
		want graph.ImpactKind
		name string
		args []string
	}{
		{graph.OnlyReads, "command", []string{"cmd", "echo a > /etc/a"}},
		{graph.PlainlyWrites, "raw", []string{"cmd", "echo a > /etc/a"}},
		{graph.UnknownImpact, "script", []string{"cmd", "ls"}},
		{graph.UnknownImpact, "shell", []string{"cmd", "id", "executable", "/usr/bin/python3"}},
		{graph.OnlyReads, "uri", nil},
		{graph.PlainlyWrites, "uri", []string{"dest", "/a"}},
		{graph.PlainlyWrites, "uri", []string{"method", "put"}},
		{graph.UnknownImpact, "uri", []string{"method", "POST"}},
		{graph.PlainlyWrites, "unarchive", []string{"dest", "/a"}},
		{graph.OnlyReads, "slurp", nil},
		{graph.UnknownImpact, "tempfile", nil},
		{graph.UnknownImpact, "acme.tools.thing", nil},
	} {
		if got := impactOfTask(test.name, test.args...); got.Kind != test.want {
			t.Errorf("%s %v: got %+v, want kind %d", test.name, test.args, got, test.want)
		}
	}
}

func TestImpactNamesThePaths(t *testing.T) {
	got := impactOfTask("shell", "cmd", "cp /etc/a b && cd /srv && echo > c", "chdir", "/opt")
	if !slices.Equal(got.Paths, []string{"/opt/b", "/srv/c"}) || got.By != "cp" || got.Elsewhere {
		t.Errorf("got %+v", got)
	}
}
