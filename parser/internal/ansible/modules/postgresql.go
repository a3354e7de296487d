package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var postgresqlCollection = Module{
	source: "community.postgresql 4.2", DefaultsFrom: []string{"group/community.postgresql.all"}, secrets: "login_password connect_params",
	connects: "login_db login_user login_password session_role ssl_mode ssl_cert ssl_key ca_cert",
}

var postgresqlServer = []selector{
	server("login_host login_unix_socket $PGHOST"), {by: "login_port=5432"}, {by: "connect_params $PGSERVICE $PGCLUSTER", isLoose: true},
}

// inPostgresql completes the record of a module that logs in to a server.
func inPostgresql(m Module) *Module {
	if m.selects = postgresqlServer; !m.needsCollection {
		m.redirects = []string{"community.general." + m.Name}
	}
	m.Name = "community.postgresql." + m.Name
	return &m
}

// inDatabase is what belongs to one database, whose name is the first qualifier.
func inDatabase(kind, qualifiers, settings string) entry {
	return entry{kind: kind, name: "name", qualifiers: qualifiers, holder: "postgresql_db", created: "is created", settings: plain(settings)}
}

var postgresqlModules = []*Module{
	inPostgresql(Module{
		Name: "postgresql_user", shows: "conn_limit role_attr_flags", secrets: "password", formerly: "priv groups",
		manages: entry{kind: "postgresql_user", name: "name", created: "is created", settings: plain("conn_limit comment"), more: postgresqlUser},
	}),
	inPostgresql(Module{
		Name: "postgresql_db", traits: graph.HoldsData, shows: "owner conn_limit tablespace",
		manages: entry{kind: "postgresql_db", name: "name", created: "is created", settings: plain("owner conn_limit tablespace comment")},
	}),
	inPostgresql(Module{
		Name: "postgresql_privs", identity: "type privs objs roles schema target_roles", narrows: oneGrant, shows: "state login_db privs type objs schema roles target_roles", manages: custom(postgresqlPrivileges),
		aliases: map[string]string{"password": "login_password"}, formerly: "usage_on_types",
	}),
	inPostgresql(Module{Name: "postgresql_membership", identity: "groups target_roles", narrows: oneMembership, shows: "state groups target_roles", manages: custom(postgresqlMembership)}),
	inPostgresql(Module{Name: "postgresql_ext", traits: graph.HoldsData, manages: inDatabase("postgresql_extension", "login_db", "comment")}),
	inPostgresql(Module{Name: "postgresql_schema", traits: graph.HoldsData, shows: "owner", manages: inDatabase("postgresql_schema", "login_db=postgres", "owner comment")}),
	inPostgresql(Module{
		Name: "postgresql_table", traits: graph.HoldsData, aliases: calledName("table"), shows: "owner tablespace", manages: entry{
			kind: "postgresql_table", name: "name", spell: func(name string) string { return strings.TrimPrefix(name, "public.") },
			qualifiers: "login_db", holder: "postgresql_db", created: "is created", settings: plain("owner tablespace"),
			unless: "rename truncate",
		},
	}),
	inPostgresql(Module{Name: "postgresql_idx", aliases: calledName("idxname"), manages: inDatabase("postgresql_index", "login_db schema=public", "")}),
	inPostgresql(Module{
		Name: "postgresql_sequence", traits: graph.HoldsData, aliases: calledName("sequence"), shows: "owner increment", manages: entry{
			kind: "postgresql_sequence", name: "name", qualifiers: "login_db schema=public", holder: "postgresql_db", created: "is created",
			settings: plain("owner increment"), unless: "rename_to newschema",
		},
	}),
	inPostgresql(Module{Name: "postgresql_publication", shows: "owner", manages: inDatabase("postgresql_publication", "login_db", "owner comment")}),
	inPostgresql(Module{
		Name: "postgresql_subscription", shows: "owner", secrets: "connparams", manages: inDatabase("postgresql_subscription", "login_db", "owner comment"),
	}),
	inPostgresql(Module{Name: "postgresql_slot", manages: entry{kind: "postgresql_slot", name: "name", created: "is created"}}),
	inPostgresql(Module{
		Name: "postgresql_tablespace", traits: graph.HoldsData, aliases: calledName("tablespace"), shows: "owner",
		manages: entry{kind: "postgresql_tablespace", name: "name", created: "is created", settings: plain("owner comment"), unless: "rename_to"},
	}),
	inPostgresql(Module{Name: "postgresql_set", manages: postgresqlSetting("name")}),
	inPostgresql(Module{Name: "postgresql_alter_system", needsCollection: true, manages: postgresqlSetting("param")}),
	{
		Name: "community.postgresql.postgresql_pg_hba", identity: "dest contype databases users address netmask", redirects: []string{"community.general.postgresql_pg_hba"}, formerly: "order",
		shows: "dest state create contype databases users address netmask method " + fileAttributes, secrets: "options", manages: custom(hbaClaims),
	},
}

func postgresqlSetting(name string) entry {
	return entry{kind: "postgresql_setting", name: name, spell: folded, settings: []setting{typed("value")}}
}

var hashedPassword = lazy.Regexp(`^(md5|SCRAM-SHA-256\$)`)

func postgresqlUser(c *call, user graph.Resource) {
	c.apart(func(c *call) {
		// A hash may be that of another task's password.
		if !hashedPassword().MatchString(c.text("password")) && !c.flag("no_password_changes", false) {
			c.plainPassword(user)
		}
	})
	for _, flag := range c.words("role_attr_flags") {
		if flag = strings.ToUpper(opaque(flag)); isWord().MatchString(flag) {
			c.demand("role_attr_flags", user, graph.Aspect(strings.TrimPrefix(flag, "NO")), flag, "is made "+flag)
		}
	}
}

var isWord = lazy.Regexp(`^\w+$`)

// postgresqlPrivileges claims each grant as it is spelled. What ALL covers depends on the server, so it meets only itself.
func postgresqlPrivileges(c *call) {
	kind, database := c.textOr("type", "table"), c.text("login_db")
	objects := c.words("objs")
	if kind == "group" {
		c.memberships(objects, c.words("roles"))
		return
	}
	where := strings.TrimSpace(database + " " + c.qualified("schema=public target_roles"))
	if kind == "database" {
		if where = ""; len(objects) == 0 {
			objects = []string{database}
		}
	}
	for _, role := range c.words("roles") {
		for _, object := range objects {
			for _, privilege := range c.words("privs") {
				name := graph.MapKnown(privilege, strings.ToUpper) + " on " + kind + " " + object + " for " + role
				grant := c.within(c.resource("postgresql_privilege", name), where)
				c.heldBy(grant, "postgresql_user", role)
				c.heldBy(grant, "postgresql_db", database)
				c.heldBy(grant, "postgresql_db", object)
				c.state(grant, "is granted")
			}
		}
	}
}

func oneGrant(claim *graph.Claim) map[string]string {
	if claim.Resource.Kind == "postgresql_member" {
		return map[string]string{"objs": claim.Place.Holders[1].Key, "roles": claim.Place.Name}
	}
	privilege, _, _ := strings.Cut(claim.Place.Name, " on ")
	return map[string]string{"privs": privilege, "objs": claim.Place.Holders[2].Key, "roles": claim.Place.Holders[0].Key}
}

func oneMembership(claim *graph.Claim) map[string]string {
	return map[string]string{"groups": claim.Place.Holders[1].Key, "target_roles": claim.Place.Name}
}

func postgresqlMembership(c *call) { c.memberships(c.words("groups"), c.words("target_roles")) }

func (c *call) memberships(groups, roles []string) {
	state := c.textOr("state", graph.Present)
	for _, role := range roles {
		if state == graph.Present || state == "exact" {
			c.lists("groups", c.resource("postgresql_user", role), "groups", groups, state == "exact")
		}
		for _, group := range groups {
			member := c.within(c.resource("postgresql_member", role), group)
			c.heldBy(member, "postgresql_user", role)
			c.heldBy(member, "postgresql_user", group)
			c.state(member, "is added")
		}
	}
}

func hbaClaims(c *call) {
	file, ok := c.path("dest")
	if !ok {
		return
	}
	c.fileAttributes(file, false)
	fields := []string{c.text("contype"), c.textOr("databases", "all"), c.textOr("users", "all")}
	if fields[0] == "" || c.has("rules") {
		return
	}
	name := strings.Join(fields, " ")
	if fields[0] != "local" {
		name += " " + path.Join(c.textOr("address", "samehost"), c.text("netmask"))
	}
	rule := c.within(c.resource("pg_hba", name), file.Key)
	if !c.state(rule, "is added") {
		return
	}
	// The default is written like any other method.
	method := c.textOr("method", "md5")
	c.demand("method", rule, "method", method, "gets method "+graph.Display(method))
	if strings.Contains(name, ",") {
		return
	}
	// An address has many spellings, so any line for the same database and user may be the rule.
	c.editsFile("dest", file, name, "gets the rule "+graph.Display(name), func(lines []string) []string {
		if slices.ContainsFunc(lines, func(line string) bool {
			own := strings.Fields(strings.ReplaceAll(line, `"`, ""))
			return len(own) > len(fields) && (slices.Equal(own[:len(fields)], fields) || own[0] == fields[0] && strings.Contains(own[1]+own[2], ","))
		}) {
			return lines
		}
		return append(lines, name+" "+method)
	})
}
