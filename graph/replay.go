package graph

// A Replay evaluates a Terraform run once more, so that it can be compared with a run of another revision. There a
// symbol says nothing of where the code lies: one for a file or a data source is made of its content, and one for a
// resource of what the caller names it. It needs the files as Graph.Content does, and is safe for concurrent use.
type Replay interface {
	// Reads reports whether a file bears on the run.
	Reads(path string) bool
	// Owners returns those of the run with their claims, which a graph that is loaded for replays alone leaves out.
	Owners() []*Owner
	Evaluate(Naming) *Evaluation
}

// A Naming returns the text that stands for a resource instance or an unread call, in the root module of a folder.
type Naming func(root string, object Address) string

// PlainName is the Naming of the objects that both revisions have at the same address. A replay that needs no other is
// the cheapest.
func (r *Run) PlainName(root string, object Address) string {
	if root == r.Entry {
		return object.String()
	}
	return root + " " + object.String()
}

// An Evaluation is the result of a Replay. The modules that init has fetched stay unread in it, since they are of no revision.
// Its functions go on evaluating, so only one goroutine may use it at a time.
type Evaluation struct {
	Instances []*Instance
	// State holds the arguments that tell the backend which state is meant, and StateBlock is the block that sets them.
	State      map[string]Value
	StateBlock Span
	// Providers holds the version constraints of the root module, by the provider's local name.
	Providers map[string]Origin
	Resolver  Resolver
}

// An Instance is an owner without claims. Its Args also hold what its provider gives it, and an unread call's source and version.
type Instance struct {
	*Owner
	// NamedBy holds the paths of the arguments that tell its object from all others of the type. It is empty where the
	// object's name is generated.
	NamedBy []string
	// Triggers is what replace_triggered_by lists.
	Triggers []Reference
	// Opened returns an argument with the text of a file in place of its symbol, and with JSON decoded. It is never shown.
	Opened func(argument string) Value
	// Refers returns the attributes that an argument may be made from, less those whose values it holds.
	Refers func(argument string) []Reference
	// Sources returns the definitions that an argument is made from, nearest first. For "" they are those of count and
	// for_each, in the block and the calls that lead to it.
	Sources func(argument string) []Origin
}

// The arguments of an Instance that do not stand in its block.
const (
	DefaultTagsArgument = "tags_all"
	ProviderArgument    = "provider"
)

// A Reference names an instance of the same root module, and one of its attributes or else all of it.
type Reference struct {
	// To is the instance's address as text.
	To        string
	Attribute string
}

// A Replacing is an argument that a provider cannot change in an object that exists.
type Replacing struct {
	// Path leads through nested blocks, with dots and no indexes.
	Path string
	// Default is what leaving it out means, if anything.
	Default string
	// IsComputed tells that the service chooses where it is left out, and that the object then keeps what it has.
	IsComputed bool
	// MayGrow tells that only a smaller number replaces the object.
	MayGrow bool
}
