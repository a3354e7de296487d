package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// version is the newest format. Every older one must still be read.
const version = 1

type entry struct {
	Rule     string  `json:"rule"`
	Resource string  `json:"resource,omitempty"`
	Owners   []Owner `json:"owners"`
	Possible bool    `json:"possible,omitempty"`
	Count    int     `json:"count"`
}

// Parse reads a baseline. Name is the file's, for errors, which never quote a value.
func Parse(name string, data []byte) (Baseline, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var head struct{ Version int }
	err := json.Unmarshal(data, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: not a baseline: the JSON is broken or cut short", name, lineAt(data, syntax.Offset))
	}
	if head.Version > version {
		return nil, fmt.Errorf("%s: the baseline has version %d, and this driftvet reads up to %d; upgrade driftvet", name, head.Version, version)
	}
	var file struct {
		Version  int     `json:"version"`
		Findings []entry `json:"findings"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&file)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return nil, fmt.Errorf("%s:%d: not a baseline: %s holds the wrong kind of value", name, lineAt(data, wrong.Offset), wrong.Field)
	}
	if err != nil && file.Version > 0 && file.Findings != nil {
		return nil, fmt.Errorf("%s: not a baseline: %s", name, strings.TrimPrefix(err.Error(), "json: "))
	}
	if err != nil || file.Version < 1 || file.Findings == nil {
		return nil, fmt.Errorf(`%s: not a baseline: expected "version" and "findings" as --write-baseline writes them`, name)
	}
	b := Baseline{}
	for i, e := range file.Findings {
		key := Key{Rule: e.Rule, Resource: e.Resource, Possible: e.Possible}
		if e.Rule == "" || e.Count < 1 || len(e.Owners) == 0 || len(e.Owners) > len(key.Owners) ||
			slices.ContainsFunc(e.Owners, func(o Owner) bool { return o.File == "" }) {
			return nil, fmt.Errorf("%s: entry %d needs a rule, one or two owners with a file, and a count of at least 1", name, i+1)
		}
		copy(key.Owners[:], slices.SortedFunc(slices.Values(e.Owners), compareOwners))
		b[key] = max(b[key], e.Count) // a merge may have kept a line twice
	}
	return b, nil
}

func lineAt(data []byte, offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// Encode returns the file's content: sorted, with one entry to a line.
func (b Baseline) Encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"findings\": [", version)
	separator := "\n    "
	for _, key := range b.Keys() {
		out.WriteString(separator)
		owners := slices.DeleteFunc(key.Owners[:], func(o Owner) bool { return o.File == "" })
		if err := encoder.Encode(entry{key.Rule, key.Resource, owners, key.Possible, b[key]}); err != nil {
			return nil, err
		}
		out.Truncate(out.Len() - 1)
		separator = ",\n    "
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes(), nil
}
