package walk

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/driftvet/driftvet/parser/internal/ansible/eval"
)

// infoOf returns what magic variables tell of the current play.
func (w *walker) infoOf(current *play) *eval.PlayInfo {
	var hosts []string
	for _, term := range current.Hosts.List() {
		hosts = append(hosts, term.Text)
	}
	return &eval.PlayInfo{
		ID: current.At.File.Path + ":" + strconv.Itoa(w.play.index), Name: cmp.Or(current.Name, strings.Join(hosts, ",")),
		Pattern: current.pattern, Limit: w.play.limit, IsOneBatch: current.Serial == nil && current.Order == nil, Roles: w.play.exports.names,
	}
}
