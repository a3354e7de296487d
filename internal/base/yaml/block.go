package yaml

import "strings"

// blockScalar reads a scalar that starts with "|" or ">".
func (p *parser) blockScalar(t token) *Node {
	header, body := cutLine(p.text[t.start:])
	options := header[:len(header)-len(strings.TrimLeft(header[1:], "+-123456789"))]
	indent := max(blockIndent(body), p.indent+1, 1)
	if i := strings.IndexAny(options, "123456789"); i >= 0 {
		indent = max(p.indent, 0) + int(options[i]-'0')
	} else if first := strings.TrimLeft(body, " \r\n"); strings.HasPrefix(first, "\t") {
		p.fail(len(p.text)-len(first), causeTab)
	}
	text, breaks, rest := blockLines(body, indent, header[0] == '>')
	switch {
	case strings.Contains(options, "+"):
		text += strings.Repeat("\n", breaks)
	case !strings.Contains(options, "-") && text != "" && breaks > 0:
		text += "\n"
	}
	// The lexer took tabs for spaces, so it may have read further than the text goes.
	stop, unread := len(p.text)-len(rest), strings.TrimLeft(rest, " ")
	switch at := len(p.text) - len(unread); {
	case strings.HasPrefix(unread, "\t"):
		p.fail(at, causeTab)
	case stop < t.end && !strings.HasPrefix(unread, "#"):
		p.fail(at, causeBlockIndent)
	case stop > p.next().start:
		p.failAtNext()
	}
	p.checkTabs(stop)
	return p.scalar(t, text, text)
}

// blockIndent returns the indentation of the first line of text, or of a longer empty line before it.
func blockIndent(body string) int {
	indent := 0
	for content := ""; content == "" && body != ""; {
		var line string
		line, body = cutLine(body)
		content = strings.TrimLeft(line, " ")
		indent = max(indent, len(line)-len(content))
	}
	return indent
}

// blockLines joins the lines that are indented enough. It returns their text without the line ends that follow it, the
// number of those, and what comes after.
func blockLines(body string, indent int, folded bool) (text string, breaks int, rest string) {
	var out strings.Builder
	foldable := false // the last line of text may be joined to the next
	for body != "" {
		line, after := cutLine(body)
		spaces := min(len(line)-len(strings.TrimLeft(line, " ")), indent)
		if content := line[spaces:]; content != "" {
			if spaces < indent {
				break
			}
			flush := folded && !isBlank(content[0])
			if foldable && flush {
				if breaks--; breaks == 0 {
					out.WriteByte(' ')
				}
			}
			out.WriteString(strings.Repeat("\n", breaks))
			out.WriteString(content)
			foldable, breaks = flush, 0
		}
		if len(line) < len(body) {
			breaks++
		}
		body = after
	}
	return out.String(), breaks, body
}

// cutLine splits text around its first line end, of any style.
func cutLine(text string) (line, rest string) {
	i := strings.IndexAny(text, "\r\n")
	switch {
	case i < 0:
		return text, ""
	case strings.HasPrefix(text[i:], "\r\n"):
		return text[:i], text[i+2:]
	}
	return text[:i], text[i+1:]
}
