package pipeline

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/driftvet/driftvet/graph"
)

const maxIterations = 8

// A flow says how control leaves a statement. A later one reaches further.
type flow int

const (
	onward flow = iota
	nextIteration
	leaveLoop
	leaveFunction
	leaveShell
)

// A shell is the state of one abstract shell process.
type shell struct {
	*trial
	script *script
	// step is the GitHub step that started the process, if any.
	step *stepRun
	// root is the checkout, and dir the working folder.
	root, dir string
	// previous is where cd - leads, and pushed where popd does, the nearest first.
	previous string
	pushed   []string

	vars      map[string][]value // a scalar is a list of one; "@" holds the arguments
	functions map[string]function
	status    value
	flow      flow

	errexit, pipefail, trapped bool
	// tested is set inside a condition, where -e does not apply.
	tested bool
	// isFed is set where standard input is a pipe or a file, and hasAsked once the script has put a question to its user.
	isFed, hasAsked bool
	// isFedYes is set where standard input answers a prompt.
	isFedYes bool
	output   output
}

type function struct {
	script *script
	body   *syntax.Stmt
}

func (t *trial) shell(root string, env map[string]value) *shell {
	s := &shell{trial: t, root: root, dir: root, vars: map[string][]value{}, functions: map[string]function{}, status: success}
	for name, v := range env {
		s.vars[name] = []value{v}
	}
	return s
}

func (s *shell) clone() *shell {
	c := *s
	c.vars, c.functions = maps.Clone(s.vars), maps.Clone(s.functions)
	s.steps += (len(s.vars) + len(s.functions)) / 64
	return &c
}

func (s *shell) run(code *script) {
	if code == nil || code.body == nil {
		// It may read any variable, so what they hold is no longer hidden.
		for _, name := range sortedKeys(s.vars) {
			s.show(s.vars[name]...)
		}
		s.status = unknown
		return
	}
	outer := s.script
	s.script = code
	s.list(code.body.Stmts)
	s.script = outer
}

func (s *shell) list(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		s.statement(stmt)
	}
}

func (s *shell) statement(stmt *syntax.Stmt) {
	if s.flow != onward || !s.spend(s.script.span(stmt)) {
		return
	}
	switch {
	case stmt.Background:
		runs := s.planRuns
		s.subshell(func(child *shell) { child.command(stmt) })
		// A later wait may collect the status.
		s.unsure = s.unsure || s.planRuns > runs
		s.status = success
	case stmt.Negated:
		s.condition(func() { s.command(stmt) })
		if s.flow == onward {
			s.lose(s.status, graph.Negated, s.script.span(stmt))
			s.status = negated(s.status)
		}
	default:
		s.command(stmt)
	}
}

func (s *shell) command(stmt *syntax.Stmt) {
	s.redirect(stmt)
	if len(stmt.Redirs) > 0 {
		outer := s.output
		if s.output = s.redirected(stmt); !isBareExec(stmt) {
			defer func() { s.output = outer }()
		}
	}
	if !s.isFed && s.readsElsewhere(stmt) {
		s.isFed = true
		defer func() { s.isFed = false }()
	}
	if !s.isFedYes && s.readsYes(stmt) {
		s.isFedYes = true
		defer func() { s.isFedYes = false }()
	}
	switch c := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		s.simple(c, stmt)
		s.finish(s.status)
	case *syntax.DeclClause:
		s.declare(c)
	case *syntax.BinaryCmd:
		s.binary(c)
	case *syntax.Block:
		s.list(c.Stmts)
	case *syntax.Subshell:
		s.finish(s.subshell(func(child *shell) { child.list(c.Stmts) }))
	case *syntax.IfClause:
		s.ifClause(c)
	case *syntax.CaseClause:
		s.caseItems(s.word(c.Word), c.Items)
	case *syntax.ForClause:
		s.forLoop(c)
	case *syntax.WhileClause:
		s.whileLoop(c)
	case *syntax.FuncDecl:
		if c.Name != nil {
			s.functions[c.Name.Value] = function{s.script, c.Body}
		}
	case *syntax.TimeClause:
		if c.Stmt != nil {
			s.statement(c.Stmt)
		}
	case *syntax.TestClause:
		s.finish(s.testExpression(c.X))
	case *syntax.ArithmCmd:
		s.finish(negated(s.arithmetic(c.X)))
	case *syntax.LetClause:
		s.show(s.opaque(c))
		s.status = unknown
	}
}

// finish ends a command or a pipe with the statuses of its parts, and applies -e.
func (s *shell) finish(parts ...value) {
	s.vars["PIPESTATUS"] = parts
	s.status = parts[len(parts)-1]
	for _, part := range slices.Backward(parts[:len(parts)-1]) {
		if s.pipefail && !s.status.failed() && (part.failed() || part.fromPlan) {
			s.status = part
		}
	}
	if s.tested || s.flow != onward {
		return
	}
	if s.status.fromPlan && (s.trapped || s.errexit && !s.status.known()) {
		s.show(s.status)
	}
	if s.errexit && s.status.failed() && s.stops(s.status, graph.Errexit) {
		s.flow = leaveShell
	}
}

func (s *shell) condition(do func()) {
	outer := s.tested
	s.tested = true
	do()
	s.tested = outer
}

func (s *shell) subshell(do func(child *shell)) value {
	child := s.clone()
	do(child)
	return child.status
}

func (s *shell) binary(c *syntax.BinaryCmd) {
	if c.Op != syntax.AndStmt && c.Op != syntax.OrStmt {
		s.pipe(c)
		return
	}
	s.condition(func() { s.statement(c.X) })
	right := func(s *shell) { s.statement(c.Y) }
	if c.Op == syntax.AndStmt {
		s.branch(s.status, right, func(*shell) {})
		return
	}
	s.lose(s.status, graph.OrList, s.script.span(c.Y))
	s.branch(s.status, func(*shell) {}, right)
}

func (s *shell) pipe(c *syntax.BinaryCmd) {
	var parts []value
	all := stages(&syntax.Stmt{Cmd: c})
	for i, stage := range all {
		parts = append(parts, s.subshell(func(child *shell) {
			if i > 0 {
				child.isFed, child.isFedYes = true, s.printsYes(all[i-1])
			}
			child.output = s.piped(all[i+1:])
			child.statement(stage)
		}))
	}
	for _, part := range parts[:len(parts)-1] {
		if !s.pipefail {
			s.lose(part, graph.NoPipefail, s.script.span(c.Y))
		}
	}
	s.finish(parts...)
}

func stages(stmt *syntax.Stmt) []*syntax.Stmt {
	if c, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && (c.Op == syntax.Pipe || c.Op == syntax.PipeAll) {
		return append(stages(c.X), stages(c.Y)...)
	}
	return []*syntax.Stmt{stmt}
}
