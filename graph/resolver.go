package graph

// A Resolver answers questions on the source of a Terraform run. It parses the run's files again when it is first
// asked, so a graph holds no syntax tree until then. It is safe for concurrent use.
type Resolver interface {
	// Files returns the files of the run's modules, those of the root first.
	Files() []*File
	// Find returns the header of a block. If it is not found, that is the last call on the way, or else the root's first file.
	Find(block Address) (at Span, found bool)
	// Variable returns what gives a root variable its value, which is zero if nothing does.
	Variable(name string) (d Definition, declared bool)
	// Define returns where the value is decided, through variables, locals, merge, module calls and outputs.
	Define(Query) Definition
	// Readers returns what an edit would change, once for each way and at most twice. The edit is the value that is
	// replaced, the entry that is removed, or the closing brace of what gains one. The query, which may be zero, names
	// the argument that it is meant for: whatever refers to that is changed too.
	Readers(q Query, edit Span) []Reader
	// WithVarFiles returns the resolver of a run that is given these variable files last.
	WithVarFiles(files ...*File) Resolver
}

// A Query names a value in a resource. Its functions, which may be nil, bring in what only a plan knows.
type Query struct {
	Address Address
	// Path holds names (string) and indexes (int). An index may count in a set's order, and not in that of the code.
	Path []any
	// Holds reports whether the object has a literal at a path. It tells nested blocks of one type apart.
	Holds func(path []any, literal string) bool
	// Overridden reports whether a root variable got, at a path, something other than the literal that defines it.
	Overridden func(variable string, path []any, literal string) bool
}

// A Definition is the code that decides a value.
type Definition struct {
	// At is an attribute, an entry, an item or a block's header. ValueAt is its expression, and zero for a block.
	At, ValueAt Span
	// Literal is the expression's value as JSON. It is empty if that needs a reference or a call.
	Literal string
	// Rest is the end of the path that could not be followed.
	Rest []any
	// Unset tells that the code leaves the value out: of the map in ValueAt, or else of Block.
	Unset bool
	Block Span
	// Blocks holds the nested blocks that the path ends at, or of which it cannot tell one. IsDynamic marks generated ones.
	Blocks    []Span
	IsDynamic bool
	// IsKey tells that the path ends in a key of a map. Entry is that key with its value, unless another map may give it too.
	IsKey bool
	Entry Span
	// Via holds the variables, locals and outputs that were followed, in that order and without their values.
	Via []Origin
	// Sources holds ValueAt and each definition that it is computed from.
	Sources []Span
}

// A Reader is a resource, data source or provider, a block whose instances would change, or a call that cannot be followed.
type Reader struct {
	Address Address
	// File is set instead for a file in JSON whose locals read the edit.
	File *File
}
