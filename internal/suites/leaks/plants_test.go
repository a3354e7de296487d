package leaks

// A source is one way in which a marker reaches the variable NAME.
type source struct {
	// files are txtar sections. play is added to the play, and first opens its tasks.
	files, play, first string
	flags              []string
	// isTracked marks a source that spells the marker in the repository's code, where a name may be taken from.
	isTracked bool
}

var ansibleSources = map[string]source{
	"play variable":  {play: "vars: {NAME: MARKER}", isTracked: true},
	"group_vars":     {files: "-- group_vars/all.yml --\nNAME: MARKER\n", isTracked: true},
	"role default":   {play: "roles: [base]", files: "-- roles/base/defaults/main.yml --\nNAME: MARKER\n", isTracked: true},
	"INI inventory":  {files: "-- hosts --\n[web]\nweb1 NAME=MARKER\n", isTracked: true},
	"no_log fact":    {first: "{set_fact: {NAME: MARKER}, no_log: true}", isTracked: true},
	"-e":             {flags: []string{"-e", "NAME=MARKER"}},
	"-e as JSON":     {flags: []string{"-e", `{"NAME": "MARKER"}`}},
	"-e @file":       {flags: []string{"-e", "@../away.yml"}, files: "-- ../away.yml --\nNAME: MARKER\n"},
	"configuration":  {files: "-- .driftvet.yaml --\nextra-vars: {NAME: MARKER}\n"},
	"ignored file":   {files: "-- .gitignore --\nlocal.yml\n-- group_vars/all/local.yml --\n{keep: [], NAME: MARKER}\n"},
	"ignored folder": {first: "include_vars: private/a.yml", files: "-- .gitignore --\n/private\n-- private/a.yml --\nNAME: MARKER\n"},
	"file lookup":    {play: `vars: {NAME: "{{ lookup('file', 'key.txt') }}"}`, files: "-- files/key.txt --\nMARKER\n"},
	"template lookup": {
		play: `vars: {NAME: "{{ lookup('template', 'key.j2') }}"}`, files: "-- templates/key.j2 --\nMARKER{# no line end #}\n",
	},
	"nested password": {play: `vars: {account: {password: MARKER}, NAME: "{{ account.password }}"}`},
}

// spellings are ways to use the variable.
var spellings = []string{"{{ NAME }}", "{{ NAME | trim }}", "{{ NAME | upper }}", "a{{ NAME | default('') }}"}

// freeText holds a task for each kind of free text, at @. A copy with other text follows each, so that the two fight.
var freeText = []string{
	`lineinfile: {path: /srv/lines, regexp: ^key, line: "key @"}`,
	`lineinfile: {path: /srv/patterns, regexp: "^(@|x)", line: "x @"}`,
	`blockinfile: {path: /srv/blocks, block: "@"}`,
	`blockinfile: {path: /srv/markers, marker: "# {mark} @", block: text}`,
	`replace: {path: /srv/replaced, regexp: "^a.*", replace: "a @"}`,
	`ini_file: {path: /srv/ini, section: db, option: login, value: "@"}`,
	`copy: {dest: /srv/content, content: "@"}`,
	`cron: {name: dump, job: "run @"}`,
	`cron: {name: LOGIN, env: true, job: "@"}`,
	`shell: "login @ && rm -rf /var/*"`,
	`command: {argv: [login, "@"]}`,
	`user: {name: app, password: "@", comment: "@"}`,
	`authorized_key: {user: app, key: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIabc @"}`,
	`debconf: {name: db, question: db/login, vtype: string, value: "@"}`,
	`mount: {path: /mnt/a, src: //host/a, fstype: cifs, state: mounted, opts: "login=@"}`,
	`get_url: {url: "https://me:@%40example.com/a?signature=@", dest: /srv/download, force: true}`,
	`git: {repo: "https://@%40example.com/a.git", dest: /srv/clone}`,
	`pip: {name: "git+https://me:@%40example.com/a.git", state: latest, extra_args: "--login @"}`,
	`yum: {name: "https://me:@%40example.com/a.rpm", state: latest}`,
	`apt_repository: {repo: "deb https://me:@%40example.com/apt stable main"}`,
	`yum_repository: {name: own, description: "@", baseurl: "https://me:@%40example.com/yum"}`,
	`docker_container: {name: app, image: app, pull: true, env: {LOGIN: "@"}}`,
	`amazon.aws.iam_role: {name: app, description: "@", tags: {api_token: "@"}}`,
	`kubernetes.core.k8s: {definition: {kind: ConfigMap, metadata: {name: a, annotations: {note: "@"}}, data: {a: "@"}}}`,
	`kubernetes.core.k8s: {state: absent, kind: Pod, name: a, delete_options: {gracePeriodSeconds: 0}, api_key: "@"}`,
}

// conditional holds tasks that only test the variable.
var conditional = []string{
	`file: {path: /srv/a, mode: "{{ '0600' if NAME else '0640' }}"}`,
	`file: {path: /srv/a, mode: "0644"}`,
	`file: {path: /srv/b, state: directory}, when: typed == NAME or typed in [NAME] or NAME in typed`,
	`file: {path: /srv/c, state: directory}, when: typed is version(NAME, '<') or typed ~ NAME == other`,
}

// keyed holds tasks that use the variable as a key or a group, which may be shown only where tracked source has it.
var keyed = []string{`file: {path: /srv/d, state: directory}, when: "accounts[NAME].on or NAME in group_names"`}

// named holds tasks with a name or a short setting at @. Those are hidden under no_log, unless tracked source has them.
var named = []string{
	`copy: {dest: "/srv/@", content: a}`,
	`file: {path: "/srv/@", state: touch}`,
	`file: {path: /srv/owned, owner: "@", group: "@"}`,
	`file: {path: /srv/link, state: link, src: "/srv/@"}`,
	`package: {name: "@", state: latest}`,
	`service: {name: "@", state: restarted}`,
	`sysctl: {name: a.b, value: "@"}`,
	`cron: {name: "@", cron_file: own, user: root, job: run}`,
	`ini_file: {path: /srv/ini, section: "@", option: "@", value: a}`,
	`git: {repo: https://example.com/b.git, dest: /srv/pinned, version: "@", remote: "@"}`,
	`shell: "rm -rf /srv/@/*"`,
	`kubernetes.core.k8s: {definition: {kind: Namespace, metadata: {name: "@"}}}`,
}

// written holds tasks whose own text has a credential at MARKER, on the line that a finding quotes.
var written = []string{
	`git: {repo: "https://me:MARKER@example.com/c.git", dest: /srv/written}`,
	`pip: {name: "git+https://MARKER@example.com/c.git", state: latest}`,
	`cron: {name: dump, job: "pg_dump postgres://app:MARKER@db/app"}`,
	`shell: PGPASSWORD=MARKER psql`,
	`command: login --token MARKER`,
	`shell: 'curl -H "Authorization: Bearer MARKER" example.com'`,
	`lineinfile: {path: /srv/lines, regexp: ^key, line: "key API_TOKEN=MARKER"}`,
	`apt: {name: a, state: latest}, environment: {http_proxy: "http://me:MARKER@proxy"}, vars: {db_pass: MARKER}`,
	`copy: {dest: /srv/content, content: MARKER}`,
}

var terraformSources = map[string]source{
	"default":   {files: "-- variables.tf --\nvariable \"NAME\" {\n  default = \"MARKER\"\n}\n"},
	"tfvars":    {files: "-- variables.tf --\nvariable \"NAME\" {}\n-- terraform.tfvars --\nNAME = \"MARKER\"\n"},
	"sensitive": {files: "-- variables.tf --\nvariable \"NAME\" {\n  sensitive = true\n}\n-- terraform.tfvars --\nNAME = \"MARKER\"\n"},
	"--var-file": {
		flags: []string{"--var-file", "../away.tfvars"}, files: "-- variables.tf --\nvariable \"NAME\" {}\n-- ../away.tfvars --\nNAME = \"MARKER\"\n",
	},
}

// resources are written twice, with LABEL as the label and @ as the value.
const resources = `
resource "local_file" "LABEL" {
  filename = "/srv/a"
  content  = "@"
}
resource "aws_iam_role" "LABEL" {
  name        = "app"
  description = "@"
  tags        = { api_token = "@" }
}
resource "aws_s3_bucket_policy" "LABEL" {
  bucket = "media"
  policy = "@"
}
resource "aws_ssm_parameter" "LABEL" {
  name  = "login"
  value = "@ ${timestamp()}"
}
resource "aws_db_instance" "LABEL" {
  count      = var.typed == "@" ? 1 : 0
  identifier = "db"
  password   = "@"
}
resource "kubernetes_config_map" "LABEL" {
  metadata {
    name        = "app"
    annotations = { note = "@" }
  }
  data = { login = "@" }
}
`
