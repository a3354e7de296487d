package ignore

import (
	"path"
	"slices"
	"strings"
)

func isMakefile(name string) bool {
	return slices.Contains([]string{"GNUmakefile", "makefile", "Makefile"}, path.Base(name)) || path.Ext(name) == ".mk" || path.Ext(name) == ".make"
}

// makeLayout takes as units each line with its continuations, and each rule with its recipe.
func makeLayout(text string) (l layout) {
	rule, isContinued := -1, false
	for i, row := range strings.Split(text, "\n") {
		here := lines{i + 1, i + 1}
		code, remark, hasRemark := strings.Cut(" "+strings.ReplaceAll(row, "\t", " "), " #")
		hasCode := strings.TrimSpace(code) != ""
		if hasRemark {
			l.comments = append(l.comments, comment{text: remark, lines: here, trails: hasCode})
		}
		switch {
		case isContinued:
			l.units[len(l.units)-1].last = here.last
		case !hasCode:
			continue
		case strings.HasPrefix(row, "\t"):
			l.units = append(l.units, unit{lines: here})
		default:
			rule, l.units = len(l.units), append(l.units, unit{lines: here})
		}
		if isContinued = strings.HasSuffix(row, `\`); rule >= 0 {
			l.units[rule].last = here.last
		}
	}
	return l
}
