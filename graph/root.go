package graph

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/internal/base/lazy"
)

// An Address names a Terraform block within its root module: the module calls that lead to it, and then the block.
type Address []AddressPart

// An AddressPart is one block of an address, or one instance of it.
type AddressPart struct {
	// Type is a resource type, ModuleCall, or "data." and a data source's type.
	Type, Name string
	// Key is the index of count or, with Quoted, the key of for_each. It may hold symbols, and one that is wholly unknown
	// is not Quoted.
	Key    string
	Quoted bool
}

// ModuleCall is the Type of a module block.
const ModuleCall = "module"

var (
	addressPart = lazy.Regexp(`^((?:data\.)?[^.\[\s]+)\.([^.\[\s]+)(?:\[(?:("(?:[^"\\]|\\.)*")|(\d+|\{\{.*?\}\}))\])?(?:\.|$)`)
	// Terraform doubles the sign that would open a template.
	templateEscapes = strings.NewReplacer("$${", "${", "%%{", "%{")
)

// ParseAddress reads an address as Terraform or String writes it. It returns nil for any other text.
func ParseAddress(text string) (address Address) {
	for text != "" {
		match := addressPart().FindStringSubmatch(text)
		if match == nil || len(address) > 0 && address.Last().Type != ModuleCall {
			return nil
		}
		key, _ := strconv.Unquote(match[3])
		address = append(address, AddressPart{match[1], match[2], templateEscapes.Replace(key) + match[4], match[3] != ""})
		text = text[len(match[0]):]
	}
	return address
}

// String returns the address for a message, such as module.web["eu"].aws_instance.this[0].
func (a Address) String() string {
	text := make([]byte, 0, 256)
	for i, part := range a {
		if i > 0 {
			text = append(text, '.')
		}
		text = append(append(append(append(text, part.Type...), '.'), part.Name...), part.Suffix()...)
	}
	return Display(string(text))
}

// Last returns the block that the address ends in. It is zero for an empty address.
func (a Address) Last() AddressPart {
	if len(a) == 0 {
		return AddressPart{}
	}
	return a[len(a)-1]
}

// WithoutKeys returns the address of the block, which all its instances share.
func (a Address) WithoutKeys() Address {
	a = slices.Clone(a)
	for i := range a {
		a[i].Key, a[i].Quoted = "", false
	}
	return a
}

// IsCounted reports whether the key is an index of count, be it known or not.
func (p AddressPart) IsCounted() bool {
	return p.Key != "" && !p.Quoted && (Known(p.Key) || Display(p.Key) == "{{ count.index }}")
}

// Suffix returns the key in its brackets, with its symbols, or "" if there is none.
func (p AddressPart) Suffix() string {
	switch {
	case p.Quoted && Known(p.Key):
		return "[" + strconv.Quote(p.Key) + "]"
	case p.Quoted:
		return `["` + p.Key + `"]`
	case p.Key != "":
		return "[" + p.Key + "]"
	}
	return ""
}

// Moved is a moved block, in one instance of its module. An address that cannot be read is nil, here and below.
type Moved struct {
	From, To Address
	// Depth counts the calls that lead to the block's module.
	Depth int
	// FromAt and ToAt are the two addresses as they are written.
	At, FromAt, ToAt Span
}

// Removed is a removed block, in one instance of its module.
type Removed struct {
	From Address
	// Forgets tells that the block says destroy = false, so the object stays.
	Forgets bool
	At      Span
}

// An Import is one instance of an import block.
type Import struct {
	To Address
	// Provider names the configuration that the resource uses. It is empty for one in another module.
	Provider string
	// ID is the id or the identity. For some types it is a secret, so it is compared and never shown.
	ID   Value
	When *Condition
	At   Span
}

// A Backend is where a root module keeps its state. What is given at init is not among its Args.
type Backend struct {
	Type string // the label of a backend block, or "cloud"
	Args map[string]Arg
	// At is the block, and In the top-level block that holds it.
	At, In Span
	// State is equal for two roots that keep one state. It is empty where init or a workspace may decide that, and is
	// compared and never shown.
	State string
}

// A Lookup is what a data source asks for, or all that it could ask of the object that a resource makes.
type Lookup struct {
	// Kind is the object's type, and Scope the account and region that are searched.
	Kind, Scope string
	// Fields holds values by names such as "vpc_id" and "tags.Name". They are compared and never shown.
	Fields map[string]string
	// IDs are the symbols that stand for the object in the keys of its root's claims.
	IDs []string
}

// RemoteCallGap is the Kind of the gap for a module block or a Terragrunt unit whose module is not at hand.
const RemoteCallGap = "remote module call"

// TerragruntGap is the Kind of the gap for a Terragrunt file, whose module or includes cannot be read.
const TerragruntGap = "Terragrunt input set"
