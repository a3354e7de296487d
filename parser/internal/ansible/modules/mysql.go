package modules

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var mysqlCollection = Module{
	source: "community.mysql 4.1", DefaultsFrom: []string{"group/community.mysql.all"}, secrets: "login_password",
	connects: "login_user login_password ca_cert client_cert client_key check_hostname check_implicit_admin",
	selects: []selector{server("login_host login_unix_socket"), {by: "login_port=3306"}, {by: "config_file", isLoose: true, spell: func(file string) string {
		// These two hold a login for the host's own server. Any other may name a second one.
		if strings.HasSuffix(file, "/.my.cnf") || file == "/etc/mysql/debian.cnf" {
			return ""
		}
		return file
	}}},
}

var mysqlModules = []*Module{
	{
		Name: "community.mysql.mysql_user", identity: "name host host_all", shows: "name host state priv", secrets: "password plugin_hash_string plugin_auth_string salt",
		manages: custom(mysqlUser),
	},
	{Name: "community.mysql.mysql_db", traits: graph.HoldsData, manages: entry{kind: "mysql_db", name: "name", isList: true, created: "is created"}},
	{
		Name: "community.mysql.mysql_role", needsCollection: true, shows: "priv",
		manages: entry{kind: "mysql_role", name: "name", created: "is created", more: mysqlPrivileges},
	},
	{
		Name: "community.mysql.mysql_variables", underCheck: Skips,
		manages: entry{kind: "mysql_variable", name: "variable", spell: folded, more: mysqlVariable},
	},
}

func mysqlUser(c *call) {
	// The anonymous user has an empty name.
	name, isNamed := c.value("name").Text()
	host := folded(c.textOr("host", "localhost"))
	if c.flag("host_all", false) {
		host = "*"
	}
	user := c.resource("mysql_user", name+"@"+host)
	if !isNamed || !c.state(user, "is created") {
		return
	}
	c.apart(func(c *call) {
		if c.textOr("update_password", "always") == "always" && !c.flag("encrypted", false) && !c.has("plugin") {
			c.plainPassword(user)
		}
	})
	c.set(user, setting{argument: "locked", on: "is locked", off: "is unlocked"})
	// The module takes nothing away from root.
	if name != "root" {
		mysqlPrivileges(c, user)
	}
}

func mysqlPrivileges(c *call, account graph.Resource) {
	grants := c.mysqlGrants()
	if len(grants) == 0 || c.flag("subtract_privs", false) {
		return
	}
	isExact := !c.flag("append_privs", false)
	// Every account has USAGE on *.*, whether or not a task lists it.
	objects := slices.DeleteFunc(slices.Sorted(maps.Keys(grants)), func(object string) bool { return object == "*.*" })
	c.lists("priv", account, "grants", objects, isExact)
	for _, object := range slices.Sorted(maps.Keys(grants)) {
		if own := grants[object]; isExact && graph.Known(object) {
			c.demand("priv", account, graph.Aspect("privileges on "+object), own, "gets only "+own+" on "+object)
		}
	}
}

var mysqlGrant = lazy.Regexp(`^(.+):([A-Za-z_ ,]+)$`)

// mysqlGrants returns the privileges on each object, or nil unless all can be read. priv is "db.*:A,B/other.*:C", or a mapping.
func (c *call) mysqlGrants() map[string]string {
	written := strings.Split(c.text("priv"), "/")
	if fields, isMap := c.value("priv").Fields(); isMap {
		written = nil
		for object, privileges := range fields {
			text, _ := privileges.Text()
			written = append(written, object+":"+text)
		}
	}
	grants := map[string]string{}
	for _, one := range written {
		parts := mysqlGrant().FindStringSubmatch(strings.TrimSpace(one))
		if parts == nil {
			return nil
		}
		var privileges []string
		for privilege := range strings.SplitSeq(strings.ToUpper(parts[2]), ",") {
			privileges = append(privileges, strings.TrimSuffix(singleSpaced(privilege), " PRIVILEGES"))
		}
		grants[strings.ReplaceAll(parts[1], "`", "")] = membersOf(privileges).String()
	}
	return grants
}

func mysqlVariable(c *call, variable graph.Resource) {
	mode := c.textOr("mode", "global")
	if mode == "global" || mode == "persist" {
		typed("value").claim(c, variable, "live value")
	}
	if mode == "persist" || mode == "persist_only" {
		typed("value").claim(c, variable, "stored value")
	}
}
