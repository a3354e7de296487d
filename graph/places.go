package graph

// ProjectDir stands in paths for the folder that holds the project on the machine that applies it.
const ProjectDir = "/<project>"

// Worldwide is the Scope of a name that is unique across all accounts.
//
// The Scope of another object that both tools can manage lists what its owner states of its place, and nothing else:
// "profile=prod,region=eu-west-1".
const Worldwide = "worldwide"

// OutsideDir is the folder under which the files from outside the repository appear.
const OutsideDir = "(outside)"
