package providers

import (
	"strings"

	"github.com/driftvet/driftvet/parser/internal/cloud"
)

const wholeSubscription = "subscription"

// Lock returns what a management lock keeps from deletion, as one of graph.Store's Within, or else "". Both of its
// levels, CanNotDelete and ReadOnly, do so.
func Lock(in Instance) string {
	if in.Type != "azurerm_management_lock" {
		return ""
	}
	id := in.text("scope")
	if other, _, ok := in.Referent(id); ok {
		switch {
		case other.Type == "azurerm_subscription":
			return wholeSubscription
		case other.Type == "azurerm_resource_group":
			return groupScope(keyText(other.Attribute("name")))
		case other.IsData:
			return namedScope(other.text("resource_group_name"), other.text("name"))
		}
	}
	path := strings.Split(strings.Trim(id, "/"), "/")
	switch group := segmentOf(path, "resource_group_name"); {
	case len(path) == 2 && segmentOf(path, "subscription_id") != "":
		return wholeSubscription
	case len(path) == 4 && group != "":
		return groupScope(group)
	case len(path) == 8 && group != "":
		return namedScope(group, path[7])
	}
	return id
}

func groupScope(group string) string { return "group " + cloud.Folded(group) }

func namedScope(group, name string) string { return groupScope(group) + "/" + cloud.Folded(name) }

// lockScopes returns the object and all that it lies in, since a lock is inherited.
func lockScopes(in Instance, hops int) []string {
	if !strings.HasPrefix(in.Type, "azurerm_") || hops > maxHops {
		return nil
	}
	scopes := []string{wholeSubscription, keyText(in.Attribute("id"))}
	if group := in.text("resource_group_name"); group != "" {
		scopes = append(scopes, groupScope(group))
		for name := range strings.FieldsSeq("name server_name account_name") {
			if in.text(name) != "" {
				scopes = append(scopes, namedScope(group, in.text(name)))
			}
		}
	}
	for link := range strings.FieldsSeq("server_id managed_instance_id") {
		if parent, _, ok := in.Referent(in.text(link)); ok {
			scopes = append(scopes, lockScopes(parent, hops+1)...)
		}
	}
	return scopes
}
