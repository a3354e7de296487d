package checkrun

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
)

// fields is what a module returned. Modules choose the types freely.
type fields map[string]any

func (f fields) is(key string) bool { return f[key] == true }

func (f fields) text(key string) string {
	text, _ := f[key].(string)
	return text
}

func (f fields) object(key string) fields {
	object, _ := f[key].(map[string]any)
	return object
}

// objects returns the object, or the list of objects, under a key.
func (f fields) objects(key string) (objects []fields) {
	list, ok := f[key].([]any)
	if !ok {
		list = []any{f[key]}
	}
	for _, item := range list {
		if object, ok := item.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// items returns the result of each loop item, or else the result itself.
func (f fields) items() []fields {
	if items := f.objects("results"); len(items) > 0 && (items[0]["ansible_loop_var"] != nil || items[0]["censored"] != nil) {
		return items
	}
	return []fields{f}
}

func (f fields) censored() bool { return f.is("_ansible_no_log") || f["censored"] != nil }

// changes leaves out a failure, since a command that fails also says that it changed something.
func (f fields) changes() bool { return f.is("changed") && !f.is("failed") && !f.is("unreachable") }

// skippedByCheckMode tells a module that cannot rehearse from a false "when", an empty loop and a "creates" that holds.
func (f fields) skippedByCheckMode() bool {
	givesNoReason := !f.censored() && cmp.Or(f.text("msg"), f.text("skip_reason"), f.text("skipped_reason")) == "" // as raw does
	return f.is("skipped") && (givesNoReason || strings.Contains(strings.ToLower(f.text("msg")), "check mode"))
}

// path returns the file that the result is about, if it names one.
func (f fields) path() string {
	invocation := f.object("invocation")
	args := invocation.object("module_args")
	path := cmp.Or(f.text("dest"), f.text("path"), args.text("dest"), args.text("path"), invocation.text("dest"))
	for _, diff := range f.objects("diff") {
		path = cmp.Or(path, strings.TrimSuffix(diff.text("before_header"), " (content)"))
	}
	return path
}

// attributes are the keys of a diff whose values cannot be a secret.
var attributes = []string{"state", "mode", "owner", "group"}

// differences names what the result's diff shows. It never quotes content.
func (f fields) differences(showValues bool) (names []string) {
	for _, diff := range f.objects("diff") {
		before, isObject := diff["before"].(map[string]any)
		after, _ := diff["after"].(map[string]any)
		if !isObject && !reflect.DeepEqual(diff["before"], diff["after"]) {
			names = append(names, "content")
		}
		for _, name := range attributes {
			switch {
			case before[name] == nil || after[name] == nil || reflect.DeepEqual(before[name], after[name]):
			case showValues:
				names = append(names, fmt.Sprintf("%s is %v and would become %v", name, before[name], after[name]))
			default:
				names = append(names, name)
			}
		}
	}
	return names
}
