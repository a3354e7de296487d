package modules

import (
	"slices"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

// server selects by the arguments that name a server. Two names may lead to one, and the usual ones name the host itself.
func server(arguments string) selector {
	return selector{by: arguments, isLoose: true, spell: func(host string) string {
		if slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, host) || usualSocket().MatchString(host) {
			return ""
		}
		return host
	}}
}

// usualSocket matches where the packages of Debian, Fedora and Homebrew have a server listen.
var usualSocket = lazy.Regexp(`^(/var)?/run/(postgresql/?|(mysqld?|mariadb)/(mysqld?|mariadb)\.sock)$|^(/var/lib/mysql|/tmp)/mysql\.sock$`)

var mongodbCollection = Module{
	source: "community.mongodb 1.7", DefaultsFrom: []string{"group/community.mongodb.mongodb", "group/community.mongodb.all"},
	secrets: "login_password password connection_options", selects: []selector{server("login_host"), {by: "login_port=27017"}},
	connects: "login_user login_password login_database auth_mechanism connection_options replica_set ssl ssl_ca_certs ssl_certfile ssl_keyfile",
}

var influxdbServer = []selector{server("hostname"), {by: "port=8086"}, {by: "path", isLoose: true}}

var databaseModules = []*Module{
	{
		Name:    "community.mongodb.mongodb_user",
		manages: entry{kind: "mongodb_user", name: "name", qualifiers: "database", created: "is created", more: mongodbUser}, shows: "roles",
	},
	{
		Name: "community.mongodb.mongodb_role", needsCollection: true,
		manages: entry{kind: "mongodb_role", name: "name", qualifiers: "database", created: "is created"},
	},
	{Name: "community.mongodb.mongodb_parameter", underCheck: Skips, manages: entry{kind: "mongodb_parameter", name: "param", settings: []setting{typed("value")}}},
	{Name: "community.mongodb.mongodb_shard", traits: graph.HoldsData, manages: entry{kind: "mongodb_shard", name: "shard", created: "is added"}},
	{
		Name: "community.general.influxdb_database", traits: graph.HoldsData, secrets: "password", selects: influxdbServer,
		manages: entry{kind: "influxdb_database", name: "database_name", created: "is created"},
	},
	{
		Name: "community.general.influxdb_user", connects: "username password ssl validate_certs", secrets: "password user_password", selects: influxdbServer,
		manages: entry{kind: "influxdb_user", name: "user_name", created: "is created", settings: []setting{
			{argument: "admin", on: "is made an admin", off: "is made no admin"},
		}},
	},
	{
		Name: "community.general.ldap_entry", traits: graph.HoldsData, connects: "bind_dn bind_pw ca_path client_cert client_key sasl_class start_tls validate_certs", secrets: "bind_pw attributes", formerly: "params", selects: []selector{{by: "server_uri=ldapi:///", isLoose: true}},
		manages: entry{kind: "ldap_entry", name: "dn", spell: folded, created: "is created"},
	},
}

func mongodbUser(c *call, user graph.Resource) {
	c.apart(func(c *call) {
		// The module cannot read a password back, so by default it sets it again.
		if c.has("password") && c.textOr("update_password", "always") == "always" && !c.has("create_for_localhost_exception") {
			c.churn(graph.VolatilePassword, "password", user)
		}
	})
	// A role may also be a mapping that names another database.
	if roles := c.items("roles"); len(roles) > 0 && !slices.ContainsFunc(roles, isNoText) {
		c.lists("roles", user, "roles", c.words("roles"), true)
	}
}

func isNoText(value graph.Value) bool {
	_, isText := value.Text()
	return !isText
}
