package modules

import (
	"strings"
)

// A rule is all of its arguments. The short ones spell its name, and the others select.
const (
	ruleNames = `protocol source destination source_port destination_port destination_ports in_interface out_interface
		match ctstate src_range dst_range match_set icmp_type uid_owner gid_owner jump goto to_ports to_destination to_source`
	ruleDetails = `comment tcp_flags gateway log_prefix log_level fragment syn=ignore set_dscp_mark set_dscp_mark_class
		match_set_flags limit limit_burst reject_with`
)

var iptablesModules = []*Module{{
	Name: "ansible.builtin.iptables", identity: "table chain chain_management ip_version " + ruleNames, shows: "state table chain policy ip_version " + ruleNames,
	selects: []selector{{by: ruleDetails}}, manages: custom(iptablesClaims),
}}

func iptablesClaims(c *call) {
	kinds := map[string]string{"ipv4": "iptables", "ipv6": "ip6tables", "both": "iptables ip6tables"}[c.textOr("ip_version", "ipv4")]
	for kind := range strings.FieldsSeq(kinds) {
		c.apart(func(c *call) { c.iptables(kind) })
	}
}

func (c *call) iptables(kind string) {
	table := c.qualified("table=filter")
	chain := c.within(c.resource(kind, c.textOr("chain", "every chain")), table)
	switch rule := c.qualified(ruleNames); {
	case c.flag("flush", false):
		c.repeats("flush", chain, "flushed")
	case !c.has("chain"):
	case c.has("policy"):
		c.set(chain, setting{argument: "policy"})
	case rule != "":
		resource := c.within(c.resource(kind, c.text("chain")+" "+rule), table)
		c.heldBy(resource, kind, chain.Key)
		c.state(resource, "is added")
	case c.flag("chain_management", false):
		c.state(chain, "is created")
	}
}
