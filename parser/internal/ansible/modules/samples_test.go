package modules_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/parser/internal/ansible/modules"
	"github.com/driftvet/driftvet/rules"
)

var update = flag.Bool("update", false, "rewrite the lists in docs/modules.md")

// An example is a task of a module with code of its own, in key=value form, and a change that conflicts with it. With
// no change, the task is a finding by itself. A value that starts with a bracket is JSON.
type example struct{ args, change string }

const attributes = " mode=0600 owner=a group=a"

var examples = map[string]example{
	"file":              {"path=/PATH state=link src=/TARGET" + attributes, "src=/b"},
	"copy":              {"dest=/DEST content=a" + attributes, "content=b"},
	"template":          {"dest=/DEST src=/a" + attributes, "mode=0644"},
	"assemble":          {"dest=/DEST src=/a" + attributes, "mode=0644"},
	"lineinfile":        {"path=/PATH regexp=^a line=a1 create=yes" + attributes, "line=a2"},
	"blockinfile":       {"path=/PATH block=a create=yes" + attributes, "block=b"},
	"ini_file":          {"path=/PATH section=s option=o value=1" + attributes, "value=2"},
	"replace":           {"path=/PATH regexp=one replace=two" + attributes, "regexp=two replace=one"},
	"get_url":           {"dest=/DEST url=http://example.com/a checksum=sha256:aa" + attributes, "checksum=sha256:bb"},
	"unarchive":         {"dest=/DEST src=a.zip creates=/DEST/CREATES", "file path=/DEST/CREATES state=absent"},
	"git":               {"dest=/DEST repo=r version=v1", "version=v2"},
	"command":           {"cmd=date", ""},
	"shell":             {"cmd=date", ""},
	"raw":               {"cmd=date", ""},
	"script":            {"cmd=date", ""},
	"apt_repository":    {"repo=REPO filename=FILENAME", "state=absent"},
	"deb822_repository": {"name=name", "file path=/etc/apt/sources.list.d/name.sources state=absent"},
	"yum_repository":    {"name=NAME file=FILE baseurl=a mirrorlist=a metalink=a gpgkey=a description=a enabled=yes gpgcheck=yes", "baseurl=b"},
	"apt_key":           {"id=ID keyring=KEYRING", "state=absent"},
	"service":           {"state=started enabled=yes", "state=stopped"},
	"systemd_service":   {"state=started enabled=yes masked=no", "masked=yes"},
	"sysvinit":          {"state=started enabled=yes", "enabled=no"},
	"docker_container":  {"name=NAME image=a:1", "image=a:2"},
	"podman_container":  {"name=NAME image=a:1", "image=a:2"},
	"user":              {"group=a groups=a password=a", "groups=b"},
	"authorized_key":    {`user=USER key=["ssh-rsa\u0020KEY"]`, "state=absent"},
	"cron":              {"name=NAME job=a user=a cron_file=CRON_FILE", "job=b"},
	"sysctl":            {"name=NAME value=1 sysctl_file=/SYSCTL_FILE", "value=2"},
	"mount":             {"path=/PATH src=a fstype=a state=mounted", "fstype=b"},
	"modprobe":          {"name=NAME persistent=present", "state=absent"},
	"seboolean":         {"state=yes persistent=yes", "state=no"},
	"firewalld":         {"port=PORT zone=ZONE state=enabled permanent=yes immediate=yes", "state=disabled"},
	"ufw":               {"state=enabled logging=low default=deny rule=allow port=PORT", "rule=deny"},
	"alternatives":      {"path=PATH", "path=b"},
	"debconf":           {"vtype=string value=a", "value=b"},
	"dpkg_selections":   {"selection=hold", "selection=install"},
	"pam_limits":        {"domain=DOMAIN limit_type=TYPE limit_item=ITEM value=1 dest=/DEST", "value=2"},
	"locale_gen":        {"name=NAME", "state=absent"},

	"postgresql_user":       {"password=a role_attr_flags=LOGIN", "role_attr_flags=nologin"},
	"postgresql_privs":      {"db=DB roles=ROLE objs=TABLE privs=SELECT", "state=absent"},
	"postgresql_membership": {"groups=GROUP target_roles=ROLE", "groups=b state=exact"},
	"postgresql_pg_hba":     {"dest=/DEST contype=local" + attributes, "method=peer"},
	"mysql_user":            {"name=NAME password=a priv=DB.*:ALL locked=no", "priv=b.*:ALL"},
	"mysql_role":            {"priv=DB.*:ALL", "priv=DB.*:SELECT"},
	"mysql_variables":       {"value=10 mode=persist", "value=20"},
	"mongodb_user":          {"roles=read", "roles=readWrite"},
	"rabbitmq_user":         {"tags=a password=a update_password=always", "password=b"},
	"rabbitmq_plugin":       {"names=NAME", "names=b"},
	"java_cert":             {"keystore_path=/KEYSTORE_PATH" + attributes, "mode=0644"},
	"maven_artifact":        {"dest=/DEST.jar" + attributes, "mode=0644"},
	"sudoers":               {"name=NAME user=a commands=ALL", "user=b"},
	"subversion":            {"dest=/DEST revision=1", "revision=2"},
	"iptables":              {"chain=CHAIN jump=JUMP", "state=absent"},
	"filesystem":            {"fstype=xfs force=yes", "fstype=ext4"},
	"parted":                {"label=gpt", "number=2 label=msdos"},
	"lvol":                  {"vg=VG lv=LV size=1g force=yes", "size=2G"},
	"zfs":                   {`extra_zfs_properties={"atime":"off"}`, `extra_zfs_properties={"atime":true}`},
	"docker_image":          {"name=NAME tag=TAG", "state=absent"},
	"docker_image_pull":     {"name=NAME tag=TAG", "docker_image name=NAME:TAG state=absent"},
	"docker_image_build":    {"name=NAME tag=TAG", "docker_image name=NAME:TAG state=absent"},
	"podman_image":          {"name=NAME tag=TAG", "state=absent"},
	"docker_compose_v2":     {"project_src=/PROJECT_SRC", "state=stopped"},
	"acl":                   {"path=/PATH etype=user entity=ENTITY permissions=rw state=present", "acl path=/PATH entry=u:ENTITY:r-- state=present"},
	"capabilities":          {"path=/PATH capability=cap_name+ep", "capability=cap_name state=absent"},
	"htpasswd":              {"path=/PATH name=NAME password=a" + attributes, "password=b"},
	"known_hosts":           {`name=name path=/PATH key=a`, "known_hosts name=name path=/PATH state=absent"},
	"pamd":                  {"name=NAME type=TYPE control=CONTROL module_path=MODULE module_arguments=a", "module_arguments=b"},
	"git_config":            {"name=section.name value=a", "value=b"},
	"cronvar":               {"name=NAME value=a", "cron name=NAME env=yes job=b"},
	"xattr":                 {"path=/PATH key=KEY value=a", "value=b"},
	"bundler":               {"chdir=/CHDIR state=latest", ""},
	"composer":              {"working_dir=/WORKING_DIR command=update", ""},
	"jenkins_plugin":        {"name=name", "state=absent"},
	"synchronize":           {"src=/SRC/ dest=/DEST/ delete=yes", "copy dest=/DEST/a content=a"},

	"win_psmodule":         {"name=name", "state=absent"},
	"win_file":             {`path=C:\path state=directory`, "path=c:/PATH/ state=absent"},
	"win_copy":             {`dest=C:\dest content=a`, "dest=c:/DEST content=b"},
	"win_template":         {`dest=C:\dest src=/a`, `win_file path=C:\Dest state=absent`},
	"win_lineinfile":       {`path=C:\path regex=^a line=a1 create=yes`, "win_copy dest=c:/Path content=a2"},
	"win_get_url":          {`dest=C:\dest.zip`, `win_file path=C:\Dest.zip state=absent`},
	"win_owner":            {`path=C:\path user=a`, "user=b"},
	"win_acl":              {`path=C:\path user=user type=allow rights=Read`, "state=absent"},
	"win_acl_inheritance":  {`path=C:\path`, "state=present"},
	"win_service":          {"path=a", "state=absent"},
	"win_regedit":          {`path=HKLM:\path name=name data=1 type=dword`, "data=0x2"},
	"win_user":             {"password=a groups=a", "groups=b"},
	"win_group_membership": {"name=name members=member", "members=b state=pure"},
	"win_user_right":       {"name=name users=user action=add", "action=remove"},
	"win_environment":      {"name=name value=a level=machine", `win_environment level=machine variables={"NAME":"b"}`},
	"win_path":             {`elements=C:\folder`, `elements=c:\Folder\ state=absent`},
	"win_firewall":         {"profiles=Domain state=enabled inbound_action=block outbound_action=allow", "win_firewall state=disabled"},

	"route53":               {"record=name.example type=A value=192.0.2.1 ttl=60", "ttl=90"},
	"azure_rm_dnsrecordset": {`resource_group=group zone_name=example relative_name=name record_type=A records=[{"entry":"192.0.2.1"}] time_to_live=60`, "time_to_live=90"},
	"k8s":                   {`kind=Deployment namespace=NAMESPACE name=NAME definition={"spec":{"replicas":1}}`, `definition={"spec":{"replicas":2}}`},
	"k8s_scale":             {"kind=Deployment namespace=NAMESPACE name=NAME replicas=1", "replicas=2"},
}

func shortName(s modules.Sample) string { return s.Name[strings.LastIndexByte(s.Name, '.')+1:] }

// taskOf spells a task with a sample's arguments and then the changes. A bare word starts a task of another module.
func taskOf(s modules.Sample, changes ...string) string {
	module, flat := s.Name, maps.Clone(s.Args)
	for _, word := range changes {
		if name, value, ok := strings.Cut(word, "="); ok {
			flat[name] = value
		} else {
			module, flat = word, map[string]string{}
		}
	}
	args := map[string]any{}
	for path, text := range flat {
		var value any = text
		if text[0] == '[' || text[0] == '{' {
			value = json.RawMessage(text)
		}
		if outer, inner, isNested := strings.Cut(path, "."); !isNested {
			args[path] = value
		} else if nested, ok := args[outer].(map[string]any); ok {
			nested[inner] = value
		} else {
			args[outer] = map[string]any{inner: value}
		}
	}
	encoded, _ := json.Marshal(args)
	return module + ": " + string(encoded)
}

func TestEveryRecordFires(t *testing.T) {
	t.Parallel()
	unused := maps.Clone(examples)
	for _, s := range modules.Samples() {
		e, hasExample := examples[shortName(s)]
		delete(unused, shortName(s))
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			switch {
			case s.IsSpecial != hasExample:
				t.Error("a record needs an example if it has code of its own, and only then")
			case s.ClaimsNothing:
				if owner := inRoles(t, taskOf(s, "path=/a")).Runs[0].Owners[0]; len(owner.Claims) > 0 || owner.Type != s.Name {
					t.Errorf("%s makes %d claims", owner.Type, len(owner.Claims))
				}
			case hasExample && e.change == "":
				found, err := rules.Run(inRoles(t, taskOf(s, strings.Fields(e.args)...)), rules.All())
				if err != nil || len(found) != 1 {
					t.Errorf("got %v, %v, want one finding", found, err)
				}
			default:
				checkConflicts(t, s, e)
			}
		})
	}
	if len(unused) > 0 {
		t.Errorf("examples with no record: %v", unused)
	}
}

func checkConflicts(t *testing.T, s modules.Sample, e example) {
	t.Helper()
	args := strings.Fields(e.args)
	changes := slices.Clip(s.Changes)
	if e.change != "" {
		changes = append(changes, strings.Fields(e.change))
	}
	task := taskOf(s, args...)
	if found := conflictsOf(t, task, task); len(found) > 0 || len(changes) == 0 {
		t.Errorf("%s conflicts with itself (%q), or with nothing", task, found)
	}
	for _, change := range changes {
		if other := taskOf(s, slices.Concat(args, change)...); len(conflictsOf(t, task, other)) == 0 {
			t.Errorf("no conflict between %s and %s", task, other)
		}
	}
}

// claimsCell lists the resources and aspects that a record's sample task claims.
func claimsCell(t *testing.T, s modules.Sample) string {
	t.Helper()
	var resources []string
	aspects := map[string][]string{}
	for _, claim := range inRoles(t, taskOf(s, strings.Fields(examples[shortName(s)].args)...)).Runs[0].Owners[0].Claims {
		resource, aspect := claim.Resource.String(), claim.AspectName()
		if claim.Aspect == graph.Content && claim.Edit != nil {
			aspect = "part of the content"
		}
		if aspects[resource] == nil {
			resources = append(resources, resource)
		}
		aspects[resource] = append(aspects[resource], aspect)
	}
	for i, resource := range resources {
		resources[i] = "`" + resource + "`: " + strings.Join(slices.Concat(aspects[resource], s.Sets), ", ")
	}
	return strings.Join(resources, "<br>")
}

// recordTables returns one table for each collection. Modules that claim the same share a row.
func recordTables(t *testing.T) string {
	t.Helper()
	cells, names := map[string][]string{}, map[[2]string][]string{}
	for _, s := range modules.Samples() {
		name, cell := "`"+shortName(s)+"`", "nothing"
		if s.NeedsCollection {
			name += "†"
		}
		if len(s.Redirects) > 0 {
			name += " (`" + strings.Join(s.Redirects, "`, `") + "`)"
		}
		if s.IsSpecial && !s.ListsArguments {
			cell = "only what the command plainly deletes"
		} else if !s.ClaimsNothing {
			cell = claimsCell(t, s)
		}
		row := [2]string{s.Source, cell}
		if names[row] == nil {
			cells[s.Source] = append(cells[s.Source], cell)
		}
		names[row] = append(names[row], name)
	}
	var tables strings.Builder
	for _, source := range slices.Sorted(maps.Keys(cells)) {
		fmt.Fprintf(&tables, "\n### %s\n\n| modules | claims |\n| --- | --- |\n", source)
		for _, cell := range cells[source] {
			fmt.Fprintf(&tables, "| %s | %s |\n", strings.Join(names[[2]string{source, cell}], ", "), cell)
		}
	}
	return tables.String()
}

func TestTheManualListsTheRecords(t *testing.T) {
	t.Parallel()
	const page, marker = "../../../../docs/modules.md", "<!-- The rest is generated: go test ./parser/internal/ansible/modules -update -->\n"
	text, err := os.ReadFile(page)
	intro, lists, found := strings.Cut(string(text), marker)
	if err != nil || !found {
		t.Fatal("no marker in", page, err)
	}
	if want := recordTables(t); *update {
		if err := os.WriteFile(page, []byte(intro+marker+want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if lists != want {
		t.Error("docs/modules.md is out of date; run this test with -update")
	}
}
