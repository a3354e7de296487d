package limits

const (
	million    = 1 << 20
	fileTask   = "- file: {path: '/etc/f@', state: directory}\n"
	localFile  = "resource \"local_file\" \"a\" {\n  filename = \"${path.module}/a\"\n  content = \"a\"\n}\n"
	moduleCall = "module \"a\" {\n  source = \"../m^\"\n}\n"
)

var fileProjects = []project{
	{"large playbook", `bad.yml.*8 MiB`, func() files { return play("#" + rep("x", 9*million)) }},
	{"large variables", `all.yml.*8 MiB`, func() files { return variables("#" + rep("x", 9*million)) }},
	{"large module", `main.tf.*8 MiB`, func() files { return locals("#" + rep("x", 9*million)) }},
	{"large script", `bad.sh.*8 MiB`, func() files { return script("terraform init #" + rep("x", 9*million)) }},
	{"large inventory", `hosts.*8 MiB`, func() files { return play("").with(files{"hosts": rep("web\n", 3*million)}) }},
	{"large template", `a.j2.*8 MiB`, func() files {
		return expression("{{ lookup('template', 'a.j2') }}").with(files{"a.j2": rep("x", 9*million)})
	}},
	{"long line", `bad.yml.*state-latest`, func() files { return play("  - apt: {name: a, state: latest, x: " + rep("x", 4*million) + "}") }},
	{"long path", `bad.yml.*256 folders`, func() files { return play("  - file: {state: directory, path: " + rep("/a", 400_000) + "}") }},
	{"long command", `bad.yml.*512 KiB`, func() files { return play("  - shell: " + rep("rm a; ", 100_000)) }},
	{"dense YAML", `all.yml.*limit`, func() files { return variables("v0: [" + rep("1,", 3*million) + "]") }},
	{"dense HCL", `main.tf.*limit`, func() files { return locals("v0 = [" + rep("1,", 3*million) + "]") }},
	{"dense JSON", `main.tf.json.*limit`, func() files { return files{"main.tf.json": `{"locals":{"a":[` + rep("1,", 3*million) + "1]}}"} }},
	{"dense script", `bad.sh.*limit`, func() files { return script(rep("a;", 3*million)) }},
	{"nested YAML", `all.yml.*500 deep`, func() files { return variables("v0: " + nest(100_000, "[", "", "]")) }},
	{"nested YAML blocks", `all.yml.*500 deep`, func() files { return variables("v0:\n" + rep("- ", 100_000) + "a") }},
	{"aliases", `all.yml.*1000000 values`, func() files {
		return variables("a0: &a0 [x]\n" + numbered(40, "a^: &a^ [*a@, *a@, *a@]\n") + "v0: *a40")
	}},
	{"merge keys", `all.yml.*1000000 values`, func() files {
		return variables("a0: &a0 {k: x}\n" + numbered(5000, "a^: &a^ {<<: [*a@, *a@], k^: x}\n") + "v0: *a5000")
	}},
	{"symlink cycle", ``, func() files {
		return play("  - include_tasks: a.yml\n").with(files{"a.yml": "-> b.yml", "b.yml": "-> a.yml", "roles/r/tasks/up": "-> ../.."})
	}},
	{"symlinks that multiply", `main.tf.*limit`, func() files {
		return locals(`v0 = join("", fileset(".", "**"))`).with(files{"tf/a": "-> .", "tf/b": "-> .", "tf/c": "-> ."})
	}},
	{"symlinks in copied and variable folders", `bad.yml.*limit`, func() files {
		return play("  - copy: {src: d/, dest: /d}\n  - include_vars: {dir: d}\n").with(files{"d/v.yml": "a: 1"}).
			series(12, "d/l@", "-> .").series(12, "group_vars/all/l@", "-> .").series(12, "inventory/l@", "-> .")
	}},
}

var jinjaProjects = []project{
	{"nested Jinja", `all.yml.*120 levels`, func() files { return expression("{{ " + nest(100_000, "(", "1", ")") + " }}") }},
	{"nested Jinja blocks", `all.yml.*120 levels`, func() files { return expression(nest(10_000, "{% if a %}", "1", "{% endif %}")) }},
	{"chained filters", `all.yml.*limit`, func() files { return expression("{{ a" + rep("|trim", 100_000) + " }}") }},
	{"dense Jinja", `all.yml.*limit`, func() files { return expression(rep("{{a}}", 190_000)) }},
	{"repeated text", `all.yml.*limit`, func() files { return expression("{{ 'x' * 10**12 }}") }},
	{"range", `all.yml.*limit`, func() files { return expression("{{ range(10**12) | list }}") }},
	{"Jinja loops", `all.yml.*limit`, func() files { return expression(nest(5, "{% for i in range(1000) %}", "x", "{% endfor %}")) }},
	{"macro recursion", `all.yml.*limit`, func() files { return expression("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}") }},
	{"template recursion", `limit`, func() files {
		return expression("{{ lookup('template', 'a.j2') }}").with(files{"a.j2": rep("{{ lookup('template', 'a.j2') }}", 12)})
	}},
	{"doubled text", `all.yml.*limit`, func() files { return variables(numbered(60, "v@: '{{ v^ }}{{ v^ }}'\n") + "v60: x") }},
	{"doubled list", `all.yml.*limit`, func() files { return variables(numbered(60, "v@: '{{ v^ + v^ }}'\n") + "v60: [x]") }},
	{"doubled structure", `limit`, func() files { return variables(numbered(60, "v@: ['{{ v^ }}', '{{ v^ }}']\n") + "v60: x") }},
	{"chain of variables", `all.yml.*200 `, func() files { return variables(numbered(20_000, "v@: '{{ v^ }}'\n")) }},
	{"doubled chain of variables", `all.yml.*limit`, func() files { return variables(numbered(500, "v@: '{{ v^ }}{{ v^ }}'\n")) }},
	{"cycle of variables", ``, func() files { return variables(numbered(50, "v@: '{{ v^ }}{{ v^ }}{{ v0 }}'\n") + "v50: '{{ v0 }}'") }},
	{"costly loop items", `bad.yml.*limit`, func() files {
		return play("  - copy: {dest: '/{{ item }}', content: '{% for i in range(50000) %}{{ item }}{% endfor %}'}\n    loop: '{{ range(2000) }}'\n")
	}},
	{"large loop items", `bad.yml.*limit`, func() files {
		return play("  - copy: {dest: '/{{ item }}', content: '{{ (item | string) * 500000 }}'}\n    loop: '{{ range(2000) }}'\n")
	}},
	{"large lists in a loop", `bad.yml.*limit`, func() files {
		return play("  - apt: {name: '{{ big }}'}\n    loop: '{{ range(2000) }}'\n    vars: {big: '{{ range(50000) | list }}'}\n")
	}},
	{"growing fact", `bad.yml.*limit`, func() files {
		return play("  - set_fact: {a: '{{ a | default(1) }}{{ a | default(1) }}'}\n    loop: '{{ range(2000) }}'\n  - copy: {dest: /a, content: '{{ a }}'}\n")
	}},
}

var ansibleProjects = []project{
	{"long loop", `bad.yml.*50000 items`, func() files {
		return play("  - file: {path: '/{{ item }}', state: directory}\n    loop: '{{ range(60000) }}'\n")
	}},
	{"sequence", `bad.yml.*limit`, func() files { return play("  - file: {path: '/{{ item }}'}\n    with_sequence: end=1000000000\n") }},
	{"nested lists", `bad.yml.*limit`, func() files {
		return play("  - file: {path: '/{{ item }}'}\n    with_nested: [" + rep("'{{ range(100) | list }}',", 8) + "]\n")
	}},
	{"nested loops", `\.yml.*limit`, func() files {
		return play("  - include_tasks: t0.yml\n").with(files{"t3.yml": "- file: {path: '/{{ i0 }}/{{ i1 }}/{{ i2 }}', state: directory}"}).
			series(3, "t@.yml", "- include_tasks: t^.yml\n  loop: '{{ range(1000) }}'\n  loop_control: {loop_var: i@}\n")
	}},
	{"edits of one file", ``, func() files {
		return play(numbered(5, "  - lineinfile: {path: /a, line: 'k@{{ item }}=1', regexp: 'k@{{ item }}='}\n    loop: '{{ range(2000) }}'\n"))
	}},
	{"demands that no search tells apart", `bad.yml.*comparisons`, func() files {
		return play("  - file: {path: /a, owner: 'u{{ item }}'}\n    when: kind == item\n    loop: '{{ range(3000) }}'\n")
	}},
	{"deep includes", `t\d+.yml.*64 levels`, func() files {
		return play("  - include_tasks: t0.yml\n").series(200, "t@.yml", "- include_tasks: t^.yml\n")
	}},
	{"includes that multiply", `\.yml.*limit`, func() files {
		return play("  - include_tasks: t0.yml\n").series(40, "t@.yml", fileTask+rep("- import_tasks: t^.yml\n", 2))
	}},
	{"includes that multiply on many hosts", `\.yml.*limit`, func() files {
		return play("  - include_tasks: t0.yml\n").series(40, "t@.yml", fileTask+rep("- import_tasks: t^.yml\n", 2)).
			with(files{"hosts": numbered(40, "[g@]\nh@ v=@\n")})
	}},
	{"includes of unknown name", `\.yml.*limit`, func() files {
		return play("  - include_tasks: t0.yml\n").series(20, "t@.yml", fileTask+"- include_tasks: 't{{ n@ }}.yml'\n")
	}},
	{"include cycle", ``, func() files {
		return play("  - include_tasks: a.yml\n").with(files{"a.yml": rep("- include_tasks: a.yml\n", 3)})
	}},
	{"deep roles", `main.yml.*64 levels`, func() files {
		return play("  - include_role: {name: r0}\n").series(200, "roles/r@/meta/main.yml", "dependencies: [r^]")
	}},
	{"roles that multiply", `\.yml.*limit`, func() files {
		return play("  - include_role: {name: r0}\n").series(40, "roles/r@/tasks/main.yml", fileTask+rep("- include_role: {name: r^}\n", 2))
	}},
	{"dependencies that multiply", `\.yml.*limit`, func() files {
		return play("  - include_role: {name: r0}\n").series(40, "roles/r@/meta/main.yml", "allow_duplicates: true\ndependencies: [r^, r^]")
	}},
	{"role cycle", ``, func() files {
		return play("  - include_role: {name: a}\n").with(files{
			"roles/a/meta/main.yml": "dependencies: [b]", "roles/b/meta/main.yml": "dependencies: [a]",
			"roles/a/tasks/main.yml": rep("- include_role: {name: a}\n", 3),
		})
	}},
	{"handlers that multiply", `\.yml.*limit`, func() files {
		return files{"bad.yml": "- hosts: all\n  tasks: [{command: a, notify: h1}]\n  handlers:\n  - import_tasks: t0.yml\n"}.
			series(40, "t@.yml", "- {name: h@, command: a}\n"+rep("- import_tasks: t^.yml\n", 2))
	}},
	{"playbooks that multiply", `p\d+.yml.*limit`, func() files {
		return files{"p40.yml": "- hosts: all"}.series(40, "p@.yml", rep("- import_playbook: p^.yml\n", 2))
	}},
	{"empty playbooks that multiply", `p\d+.yml.*limit`, func() files { return files{}.series(40, "p@.yml", rep("- import_playbook: p^.yml\n", 2)) }},
	{"deep playbooks", `p\d+.yml.*64 levels`, func() files { return files{}.series(1000, "p@.yml", "- import_playbook: p^.yml\n") }},
	{"playbook cycle", `leads back`, func() files { return files{"a.yml": "- import_playbook: b.yml", "b.yml": "- import_playbook: a.yml"} }},
	{"host range", `hosts.*limit`, func() files { return play("").with(files{"hosts": "h[0:999999999]"}) }},
	{"host ranges", `hosts.*limit`, func() files { return play("").with(files{"hosts": numbered(500, "h@-[0:99][0:999]\n")}) }},
	{"group cycle", `hosts`, func() files { return play("").with(files{"hosts": "[a:children]\nb\n[b:children]\na\n"}) }},
	{"deep groups from below", `hosts.*100 levels`, func() files {
		return play("").with(files{"hosts": "[g0]\nh\n" + numbered(5000, "[g^:children]\ng@\n")})
	}},
	{"deep groups", `hosts.*100 levels`, func() files {
		return play("").with(files{"hosts": numbered(5000, "[g@:children]\ng^\n") + "[g5000]\nh\n"})
	}},
}

var terraformProjects = []project{
	{"nested HCL", `main.tf.*levels`, func() files { return locals("v0 = " + nest(100_000, "[", "", "]")) }},
	{"nested HCL blocks", `main.tf.*levels`, func() files { return files{"main.tf": nest(100_000, "a {\n", "", "}\n")} }},
	{"nested HCL text", `main.tf.*levels`, func() files { return locals("v0 = " + nest(50_000, `"${`, "1", `}"`)) }},
	{"chained operators", `main.tf.*limit`, func() files { return locals("v0 = 1" + rep("+1", 100_000)) }},
	{"nested JSON", `main.tf.json.*levels`, func() files { return files{"main.tf.json": `{"locals":{"a":` + nest(100_000, "[", "", "]") + "}}"} }},
	{"nested decoded JSON", `limit`, func() files {
		return locals(`v0 = jsondecode(file("a.json"))`).with(files{"tf/a.json": nest(million, "[", "", "]")})
	}},
	{"nested template file", `a.tpl.*limit`, func() files {
		return locals(`v0 = templatefile("a.tpl", {})`).with(files{"tf/a.tpl": "${" + nest(100_000, "(", "1", ")") + "}"})
	}},
	{"doubled HCL text", `main.tf.*limit`, func() files { return locals(numbered(60, "v@ = \"${local.v^}${local.v^}\"\n") + `v60 = "x"`) }},
	{"doubled HCL list", `main.tf.*limit`, func() files { return locals(numbered(60, "v@ = [local.v^, local.v^]\n") + `v60 = "x"`) }},
	{"chain of locals", `main.tf.*2000 `, func() files { return locals(numbered(10_000, "v@ = local.v^\n")) }},
	{"cycle of locals", ``, func() files { return locals("v0 = [local.v1, local.v1]\nv1 = [local.v0, local.v0]") }},
	{"for expressions", `main.tf.*limit`, func() files { return locals("v0 = " + nest(5, "[for i in range(1000) : ", "i", "]")) }},
	{"count", `main.tf.*50000 instances`, func() files { return files{"main.tf": "resource \"a_b\" \"c\" {\n count = 1e12\n}"} }},
	{"huge number", ``, func() files { return locals(`v0 = "${1e999999999}${format("%d", 1e99999999)}${pow(10, 1e9)}"`) }},
	{"nested for_each", `main.tf.*limit`, func() files {
		return files{"m4/main.tf": localFile}.series(4, "m@/main.tf", "module \"a\" {\n  source = \"../m^\"\n  for_each = toset([for i in range(500) : \"k${i}\"])\n}\n")
	}},
	{"dynamic blocks", `main.tf.*limit`, func() files {
		return files{"main.tf": "resource \"aws_security_group\" \"a\" {\nname = \"a\"\n" +
			nest(5, "dynamic \"ingress\" {\nfor_each = range(1000)\ncontent {\n", "", "}\n}\n") + "}\n"}
	}},
	{"deep modules", `main.tf.*32 levels`, func() files { return files{}.series(100, "m@/main.tf", moduleCall) }},
	{"modules that multiply", `main.tf.*limit`, func() files {
		return files{}.series(30, "m@/main.tf", localFile+moduleCall+"module \"b\" {\n  source = \"../m^\"\n}\n")
	}},
	{"module cycle", `module cycle`, func() files {
		return files{"m2/main.tf": "module \"a\" {\n  source = \"../m1\"\n}\n"}.series(2, "m@/main.tf", moduleCall)
	}},
}

var pipelineProjects = []project{
	{"nested shell", `bad.sh.*2000 levels`, func() files { return script(nest(100_000, "( ", "a", " )")) }},
	{"nested substitutions", `bad.sh.*2000 levels`, func() files { return script(nest(150_000, "$(", "a", ")")) }},
	{"nested ifs", `bad.sh.*2000 levels`, func() files { return script(nest(30_000, "if a; then ", "a", "; fi")) }},
	{"nested arithmetic", `bad.sh.*2000 levels`, func() files { return script("echo $((" + nest(250_000, "(", "1", ")") + "))") }},
	{"chained commands", `bad.sh.*2000 levels`, func() files { return script(rep("a&&", 150_000) + "a") }},
	{"nested shell in a task", `bad.yml.*2000 levels`, func() files { return play("  - shell: " + nest(150_000, "$(", "rm a", ")")) }},
	{"shell loops", `bad.sh.*150000 steps in a pipeline`, func() files { return script(nest(20, "for i in 1 2 3 4 5; do ", "terraform init", "; done")) }},
	{"shell growth", ``, func() files {
		return script("a=x\n" + rep("a=$a$a; set -- \"$@\" \"$@\" $a\n", 100) + "echo " + rep("{a,b}", 50))
	}},
	{"shell recursion", `bad.sh.*limit`, func() files { return script("f() { f; f; }; f") }},
	{"script cycle", ``, func() files { return script("./b.sh; . ./b.sh").with(files{"b.sh": "./bad.sh; . ./bad.sh"}) }},
	{"deep scripts", `\.sh.*24 levels`, func() files { return script("./s0.sh").series(100, "s@.sh", "./s^.sh") }},
	{"many plans", `bad.sh.*limit`, func() files { return script(rep("terraform plan -detailed-exitcode\n", 5000)) }},
	{"nested workflow expression", `bad.yml.*limit`, func() files { return workflow("run: a\n      if: " + nest(100_000, "(", "a", ")")) }},
	{"workflow cycle", ``, func() files {
		return files{".github/workflows/bad.yml": "on: push\njobs:\n" + numbered(3, "  j@: {uses: ./.github/workflows/bad.yml}\n")}
	}},
	{"GitLab cycles", `gitlab-ci.yml.*limit`, func() files {
		return files{".gitlab-ci.yml": "include: .gitlab-ci.yml\na:\n  extends: [a, a]\n  script: [terraform plan, !reference [a, script], !reference [a, script]]\n"}
	}},
}
