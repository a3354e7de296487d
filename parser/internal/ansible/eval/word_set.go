package eval

import "strings"

// A wordSet holds names to look for in many files.
type wordSet struct {
	words map[string]bool
	// lengths has, for each last byte, a bit for the length of each word. It spares nearly all lookups.
	lengths [256]uint64
}

func (s *wordSet) add(words ...string) {
	if s.words == nil {
		s.words = map[string]bool{}
	}
	for _, word := range words {
		if s.words[word] = true; word != "" {
			s.lengths[word[len(word)-1]] |= 1 << (len(word) % 64)
		}
	}
}

// areInJinja looks only between Jinja's braces, since "now" and "random" are also English.
func (s *wordSet) areInJinja(text string) bool {
	for {
		_, rest, found := strings.Cut(text, "{")
		if text = rest; !found {
			return false
		}
		if !strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "%") {
			continue
		}
		code, end := "", "}}"
		if rest[0] == '%' {
			end = "%}"
		}
		if code, text, _ = strings.Cut(rest, end); s.areIn(code) {
			return true
		}
	}
}

func (s *wordSet) areIn(code string) bool {
	for end := 0; end < len(code); end++ {
		start := end
		for end < len(code) && !IsNotInName(rune(code[end])) {
			end++
		}
		if end > start && s.lengths[code[end-1]]&(1<<((end-start)%64)) != 0 && s.words[code[start:end]] {
			return true
		}
	}
	return false
}

// IsNotInName reports whether no variable's name holds a character.
func IsNotInName(r rune) bool {
	return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9') && (r < 'A' || r > 'Z')
}
