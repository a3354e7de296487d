//go:build integration

package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A stack is a generated Terraform module, which can be edited and written again.
type stack struct {
	*rand.Rand
	names  *int
	folder string
	blocks []*stackBlock
	// setting is a local, text a file, and notes the moved and removed blocks.
	setting, text, notes string
}

// A stackBlock is a terraform_data, or with inner a module call.
type stackBlock struct {
	name  string
	inner *stack
	// keys are the members of a for_each, or with isCounted of a list under count. Without them the block has one instance.
	keys           []string
	isCounted      bool
	input, replace stackValue
	ignored        string
	trigger        *stackBlock
	// isSettled tells that its address has changed once, since Terraform refuses many pairs of moves.
	isSettled bool
}

// A stackValue is a literal, and whatever else it is made from.
type stackValue struct {
	literal, source, wrap string
	target                *stackBlock
}

func oneOf[T any](s *stack, options ...T) T { return options[s.IntN(len(options))] }

func (s *stack) fresh(prefix string) string {
	*s.names++
	return prefix + strconv.Itoa(*s.names)
}

func newStack(random *rand.Rand, names *int, depth int) *stack {
	s := &stack{Rand: random, names: names, setting: "a", text: "a"}
	s.folder = s.fresh("d")
	for range 2 + s.IntN(3) - depth {
		s.addBlock(depth)
	}
	return s
}

func (s *stack) addBlock(depth int) {
	b := &stackBlock{name: s.fresh("b"), input: s.value(s.blocks)}
	s.repeat(b)
	switch n := s.IntN(10); {
	case n < 2 && depth == 0:
		b.inner = newStack(s.Rand, s.names, depth+1)
	case n < 5:
		b.replace = s.value(s.blocks)
	case n == 5:
		b.ignored = oneOf(s, "[input]", "all")
	case n == 6 && len(s.blocks) > 0:
		b.trigger = oneOf(s, s.blocks...)
	}
	s.blocks = append(s.blocks, b)
}

func (s *stack) repeat(b *stackBlock) {
	if b.keys, b.isCounted = nil, s.IntN(2) == 0; s.IntN(2) == 0 {
		b.keys = []string{"x", "y", "z"}[:1+s.IntN(3)]
	}
}

func (s *stack) value(earlier []*stackBlock) stackValue {
	v := stackValue{literal: s.fresh("v"), source: oneOf(s, "", "local.setting", "var.given", `file("${path.module}/text")`)}
	if v.wrap = oneOf(s, "%s", "%s", "jsonencode(%s)", "{ held = %s }"); len(earlier) > 0 && s.IntN(2) == 0 {
		v.target, v.source = oneOf(s, earlier...), oneOf(s, "id", "output", "input")
	}
	return v
}

func (b *stackBlock) address() string {
	if b.inner != nil {
		return "module." + b.name
	}
	return "terraform_data." + b.name
}

func (b *stackBlock) instance(i int) string {
	switch {
	case b.keys == nil:
		return b.address()
	case b.isCounted:
		return fmt.Sprintf("%s[%d]", b.address(), i)
	}
	return fmt.Sprintf("%s[%q]", b.address(), b.keys[i])
}

func (b *stackBlock) attribute(name string) string {
	if b.inner != nil {
		name = "result"
	}
	if b.keys == nil {
		return b.address() + "." + name
	}
	return fmt.Sprintf("[for one in %s : one.%s]", b.address(), name)
}

func (s *stack) spell(v stackValue, in *stackBlock) string {
	member := `"x"`
	if in.keys != nil && in.isCounted {
		member = "local." + in.name + "[count.index]"
	} else if in.keys != nil {
		member = "each.key"
	}
	parts := []string{strconv.Quote(v.literal), member}
	if v.target == nil && v.source != "" {
		parts = append(parts, v.source)
	} else if slices.Contains(s.blocks, v.target) {
		parts = append(parts, v.target.attribute(v.source))
	}
	return fmt.Sprintf(v.wrap, "["+strings.Join(parts, ", ")+"]")
}

func (s *stack) write(files map[string]string, dir string) {
	text := fmt.Sprintf("variable \"given\" {}\nlocals {\n  setting = %q\n}\n", s.setting)
	for _, b := range s.blocks {
		text += s.code(b)
		if b.inner != nil {
			b.inner.write(files, dir+"/"+b.inner.folder)
		}
	}
	result := "null"
	if len(s.blocks) > 0 {
		result = s.blocks[0].attribute("id")
	}
	files[dir+"/main.tf"], files[dir+"/text"] = text+"output \"result\" {\n  value = "+result+"\n}\n"+s.notes, s.text
}

func (s *stack) code(b *stackBlock) string {
	var lines []string
	members := ""
	if b.keys != nil {
		members = fmt.Sprintf("locals {\n  %s = [\"%s\"]\n}\n", b.name, strings.Join(b.keys, `", "`))
		if lines = []string{"for_each = toset(local." + b.name + ")"}; b.isCounted {
			lines = []string{"count = length(local." + b.name + ")"}
		}
	}
	header := fmt.Sprintf("resource \"terraform_data\" %q", b.name)
	if b.inner != nil {
		header, lines = fmt.Sprintf("module %q", b.name), append(lines, `source = "./`+b.inner.folder+`"`, "given = "+s.spell(b.input, b))
	} else {
		lines = append(lines, "input = "+s.spell(b.input, b))
	}
	if b.replace.literal != "" {
		lines = append(lines, "triggers_replace = "+s.spell(b.replace, b))
	}
	if b.ignored != "" {
		lines = append(lines, "lifecycle { ignore_changes = "+b.ignored+" }")
	} else if slices.Contains(s.blocks, b.trigger) && b.trigger.inner == nil {
		lines = append(lines, "lifecycle { replace_triggered_by = ["+b.trigger.address()+"] }")
	}
	return members + header + " {\n  " + strings.Join(lines, "\n  ") + "\n}\n"
}

func (s *stack) moved(from, to string) {
	s.notes = fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", from, to) + s.notes
}

func (s *stack) edit() {
	if len(s.blocks) == 0 {
		return
	}
	i := s.IntN(len(s.blocks))
	b := s.blocks[i]
	switch n := s.IntN(14); {
	case b.inner != nil && n%2 == 0:
		b.inner.edit()
	case n == 0:
		s.setting = s.fresh("s")
	case n == 1:
		s.text = s.fresh("t")
	case n == 2:
		b.input = s.value(s.blocks[:i])
	case n == 3 && b.inner == nil:
		b.replace = s.value(s.blocks[:i])
	case n == 4:
		s.addBlock(1)
		s.blocks[len(s.blocks)-1].isSettled = true
	case !b.isSettled:
		b.isSettled = true
		s.readdress(b, i)
	}
}

// readdress gives a block other instances or another address, and often tells Terraform.
func (s *stack) readdress(b *stackBlock, i int) {
	old, tells := *b, s.IntN(2) == 0
	switch s.IntN(7) {
	case 0:
		if s.blocks = slices.Delete(s.blocks, i, i+1); tells {
			s.notes += fmt.Sprintf("removed {\n  from = %s\n  lifecycle { destroy = %t }\n}\n", b.address(), s.IntN(2) == 0)
		}
	case 1:
		if len(b.keys) > 1 {
			b.keys = b.keys[1:]
		} else if b.keys != nil {
			b.keys = []string{"w", "x"}
		}
	case 2, 3:
		s.repeat(b)
		for k := range min(max(1, len(old.keys)), max(1, len(b.keys))) {
			if tells && old.instance(k) != b.instance(k) {
				s.moved(old.instance(k), b.instance(k))
			}
		}
	case 4:
		s.sink(b, i, tells)
	default:
		b.name = s.fresh("r")
		switch detour := old.address() + "_old"; {
		case tells && s.IntN(3) == 0:
			s.moved(old.address(), detour)
			s.moved(detour, b.address())
		case tells:
			s.moved(old.address(), oneOf(s, b.address(), b.address(), b.address(), detour))
		}
	}
}

// sink takes a resource into a new module.
func (s *stack) sink(b *stackBlock, i int, tells bool) {
	if b.inner != nil {
		return
	}
	call := &stackBlock{name: s.fresh("m"), isSettled: true, input: s.value(nil)}
	call.inner = &stack{Rand: s.Rand, names: s.names, folder: s.fresh("d"), blocks: []*stackBlock{b}, setting: s.setting, text: s.text}
	if s.blocks[i] = call; tells {
		s.moved(b.address(), call.address()+"."+b.address())
	}
}
