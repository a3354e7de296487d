package report

// Count returns a number with its noun, as the summary words it: "2 missing roles".
func Count(n int, noun string) string { return count(n, noun) }

// Inert keeps a line that another command prints to a CI log from being read as a workflow command.
func Inert(line string) string { return inert(line) }
