package modules

import (
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var firewallModules = []*Module{
	{
		Name: "ansible.posix.firewalld", identity: "service port protocol rich_rule source interface icmp_block zone permanent immediate offline", shows: "state service port protocol rich_rule source interface icmp_block zone timeout",
		manages: custom(firewalldClaims), removedBy: "state: disabled",
	},
	{
		Name: "community.general.ufw", identity: "rule direction route interface interface_in interface_out from_ip from_port to_ip to_port proto name log", shows: "name state interface logging default rule direction",
		manages: custom(ufwClaims), removedBy: "delete: true",
	},
}

// described lists the given arguments with their values, leaving out those that say "any".
func (c *call) described(arguments ...string) string {
	var words []string
	for _, argument := range arguments {
		if text := singleSpaced(c.text(argument)); text != "" && text != "any" {
			words = append(words, argument, text)
		}
	}
	return strings.Join(words, " ")
}

func firewalldClaims(c *call) {
	rule := c.described("service", "port", "protocol", "rich_rule", "source", "interface", "icmp_block")
	state := c.text("state")
	if rule == "" {
		if !c.has("target") {
			entry{kind: "firewalld_zone", name: "zone", created: "is created"}.claim(c)
		}
		return
	}
	if state != "enabled" && state != "disabled" {
		return
	}
	resource := c.within(c.resource("firewalld", rule), c.described("zone"))
	isPermanent := c.flag("permanent", false)
	if isPermanent {
		c.presence("state", resource, state == "enabled", "is enabled")
	}
	if !isPermanent || c.flag("immediate", false) {
		c.running(resource, state == "enabled", "is "+state)
	}
}

func ufwClaims(c *call) {
	firewall := c.resource("ufw", "firewall")
	c.apart(func(c *call) {
		switch state := c.text("state"); state {
		case "enabled", "disabled":
			c.running(firewall, state == "enabled", "is "+state)
		case "reloaded", "reset":
			c.repeats("state", firewall, state)
		}
	})
	c.set(firewall, setting{argument: "logging", normalise: loggingLevel})
	direction := graph.MapKnown(c.textOr("direction", "in"), shortDirections.Replace)
	c.set(c.resource("ufw", "policy "+direction), setting{argument: "default"})
	if action := c.text("rule"); action != "" {
		c.ufwRule(action, direction)
	}
}

var shortDirections = strings.NewReplacer("incoming", "in", "outgoing", "out")

// loggingLevel has no spelling for "on", which keeps whatever level is set.
func loggingLevel(written string) string {
	if truth(written) != "" {
		return map[string]string{"false": "off"}[truth(written)]
	}
	return written
}

// ufwRule claims a rule. A new action replaces the old one for the same traffic, but a delete must name the action.
func (c *call) ufwRule(action, direction string) {
	traffic := strings.TrimSpace(direction + " " + c.described(
		"interface", "interface_in", "interface_out", "from_ip", "from_port", "to_ip", "to_port", "proto", "name"))
	if c.flag("route", false) {
		traffic = "route " + traffic
	}
	isKept := !c.flag("delete", false)
	c.presence("rule", c.resource("ufw", action+" "+traffic), isKept, "is added")
	if isKept && !c.has("insert") {
		c.set(c.resource("ufw", traffic), setting{argument: "rule"})
	}
}
