package cloud

import (
	"cmp"
	"net/netip"
	"path"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// Verbatim is the spelling of a value that has only one.
func Verbatim(text string) string { return text }

// Folded spells a name in which case does not matter.
func Folded(text string) string {
	if !graph.Known(text) {
		return text
	}
	return strings.ToLower(text)
}

// Switch spells the ways to say on and off.
func Switch(text string) string {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1", "y", "t", "enabled":
		return "on"
	case "false", "no", "off", "0", "n", "f", "suspended", "disabled":
		return "off"
	}
	return ""
}

// Number spells a whole number.
func Number(text string) string {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return ""
}

// ChartVersion spells one exact version. A range may admit the other owner's.
func ChartVersion(text string) string {
	text = strings.TrimPrefix(text, "v")
	if strings.ContainsAny(text, "^~<>=*xX|, ") || strings.Count(text, ".") < 2 {
		return ""
	}
	return text
}

// LastName spells a role or a policy by its name, which is how an ARN ends.
func LastName(text string) string {
	if text == "" || !graph.Known(text) {
		return text
	}
	return path.Base(text)
}

// DNSName folds case and the final dot.
func DNSName(text string) string { return strings.TrimSuffix(Folded(text), ".") }

// RecordKey names a set of DNS records. A name that does not end with its zone is relative to it.
func RecordKey(name, zone, kind, identifier string) string {
	name, zone = DNSName(name), DNSName(zone)
	switch {
	case name == "" || name == "@":
		name = zone
	case zone != "" && graph.Known(zone) && name != zone && !strings.HasSuffix(name, "."+zone):
		name += "." + zone
	}
	if name == "" || kind == "" {
		return ""
	}
	if graph.Known(kind) {
		kind = strings.ToUpper(kind)
	}
	return strings.TrimSpace(name + " " + kind + " " + identifier)
}

// RecordValue returns the spelling of the values of one type of record.
func RecordValue(kind string) Spelling {
	return func(text string) string {
		text = strings.TrimSpace(text)
		if strings.EqualFold(kind, "TXT") || strings.EqualFold(kind, "SPF") {
			// Long text is cut into quoted strings, and only Terraform adds the outer quotes itself.
			return strings.NewReplacer(`" "`, "", `"`, "").Replace(text)
		}
		if address, err := netip.ParseAddr(text); err == nil {
			return address.String()
		}
		return DNSName(strings.Join(strings.Fields(text), " "))
	}
}

// Network spells a range of addresses.
func Network(text string) string {
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return prefix.Masked().String()
	}
	return ""
}

var protocolNames = map[string]string{"-1": "all", "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}

// Protocol spells an IP protocol by its name.
func Protocol(text string) string { return cmp.Or(protocolNames[text], Folded(text)) }

// Permissions names what a rule of a security group allows, once for each range of addresses. Groups and prefix lists
// are left out, since the tools name them in different ways. A name is empty where it cannot be told.
func Permissions(protocol, from, to string, networks ...graph.Value) []string {
	traffic := Protocol(protocol)
	from, to = Number(from), Number(to)
	switch {
	case traffic != "tcp" && traffic != "udp":
	case from == "" || to == "":
		traffic = ""
	case from == to:
		traffic += "/" + from
	default:
		traffic += "/" + from + "-" + to
	}
	var names []string
	for _, list := range networks {
		for _, item := range ItemsOf(list) {
			if network := Network(TextOf(item)); network != "" && traffic != "" {
				names = append(names, traffic+" "+network)
			} else {
				names = append(names, "")
			}
		}
	}
	return names
}

// PublicKey spells an SSH key without its comment.
func PublicKey(text string) string {
	if fields := strings.Fields(text); len(fields) >= 2 && graph.Known(text) {
		return fields[0] + " " + fields[1]
	}
	return ""
}

// AzureKey names an object in a resource group. Azure ignores the case of both.
func AzureKey(group, name string) string {
	if group == "" || name == "" {
		return ""
	}
	return Folded(group) + "/" + Folded(name)
}

// SecurityRules claims the names of the rules of an Azure security group, and the access and priority of each.
func (o Object) SecurityRules(path string, rules graph.Value, reach Reach) {
	for _, c := range rules.Cases() {
		for _, rule := range ItemsOf(c.Value) {
			if name := Folded(TextOf(Dig(rule, "name"))); name != "" && graph.Known(name) {
				o.under(c.When).scalar(steps(path), "rule "+name+" access", Dig(rule, "access"), Folded)
				o.under(c.When).scalar(steps(path), "rule "+name+" priority", Dig(rule, "priority"), Number)
			}
		}
	}
	o.Members(path, "rules", rules, func(rule graph.Value) []string { return Named(Folded)(Dig(rule, "name")) }, reach)
}
