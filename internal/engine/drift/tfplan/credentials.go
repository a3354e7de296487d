package tfplan

import (
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/secret"
	"github.com/driftvet/driftvet/internal/engine/drift"
)

// isCredential reports whether a key marks a changed value or a part of it, in the plan or on the way through the code.
func (o *object) isCredential(c change) bool {
	if !mayBeCredential(c.was) && !mayBeCredential(c.now) {
		return false
	}
	for i := range c.path {
		if marksField(o.refresh.Before, c.path[:i+1]) || marksField(o.refresh.After, c.path[:i+1]) {
			return true
		}
	}
	both := []any{c.was, c.now}
	return credentialsIn(both) != nil || slices.ContainsFunc(textsIn(both), drift.HoldsCredential) ||
		!c.definition.Unset && slices.ContainsFunc(c.definition.Via, func(origin graph.Origin) bool { return secret.IsKey(origin.Name) })
}

// mayBeCredential leaves out switches, such as manage_master_user_password.
func mayBeCredential(value any) bool {
	_, isSwitch := value.(bool)
	return !isSwitch && canonical(value) != ""
}

// marksField reports whether the field at a path is a credential by its own name, or as the value of a name/value pair.
func marksField(value any, at valuePath) bool {
	field, _ := at[len(at)-1].(string)
	if secret.IsKey(field) || !strings.HasSuffix(strings.ToLower(field), "value") {
		return secret.IsKey(field)
	}
	holder, _ := at[:len(at)-1].in(value).(map[string]any)
	for label, other := range holder {
		name, _ := other.(string)
		if label = strings.ToLower(label); (strings.HasSuffix(label, "name") || strings.HasSuffix(label, "key")) && secret.IsKey(name) {
			return true
		}
	}
	return false
}

// credentialsIn returns the parts of a value that a key or a URL marks. It looks into JSON text too.
func credentialsIn(value any) (found []any) {
	for _, r := range credentialPaths(value) {
		found = append(found, r.in(value))
	}
	for _, text := range textsIn(value) {
		if strings.ContainsAny(text, "{[") {
			found = append(found, credentialsIn(decode(text))...)
		}
		for _, at := range secret.InURLs(text) {
			found = append(found, text[at[0]:at[1]])
		}
	}
	return found
}

// credentialPaths returns the paths to the fields that a key marks.
func credentialPaths(value any) []valuePath {
	return findPaths(value, nil, func(part any, at valuePath) bool {
		return len(at) > 0 && marksField(value, at) && mayBeCredential(part)
	})
}
