package rules

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/lazy"
)

var (
	// vitalFolders are never emptied on purpose.
	vitalFolders = strings.Fields(`/ /bin /boot /dev /etc /home /lib /lib64 /opt /proc /root /run /sbin /srv /sys /usr /var
		/usr/bin /usr/lib /usr/lib64 /usr/local /usr/sbin /usr/share /var/lib`)
	// commonFolders serve many programs too, but people do clean them out.
	commonFolders = strings.Fields(`/media /mnt /tmp /usr/src /usr/local/bin /usr/local/etc /usr/local/lib /usr/local/sbin
		/usr/local/share /var/backups /var/cache /var/log /var/opt /var/run /var/spool /var/tmp /var/www /etc/cron.d
		/etc/default /etc/ssh /etc/ssl /etc/sysconfig /etc/systemd /etc/systemd/system /lib/systemd/system /usr/lib/systemd/system`)
	// An undefined variable has no origin to show.
	emptyDefault = lazy.Regexp(`\|\s*d(efault)?\(\s*(''|"")`)
)

var purgeTooBroad = newSweepRule("purge-too-broad", Error, "a purge or a delete reaches all of / or of a system folder",
	func(pass *analysis.Pass, claims []*graph.Claim) {
		for _, claim := range claims {
			if claim.Resource.Kind != graph.FileKind {
				continue
			}
			isPurge := claim.Purge != nil && claim.Purge.Deletes != nil && !claim.Purge.Narrowed
			if isPurge || claim.Subtree && claim.Demand.Is(graph.Absent) {
				if finding, ok := tooBroad(claim); ok {
					Report(pass, finding)
				}
			}
		}
	})

func tooBroad(claim *graph.Claim) (Finding, bool) {
	isVital := slices.Contains(vitalFolders, claim.Resource.Key)
	if !isVital && !slices.Contains(commonFolders, claim.Resource.Key) {
		return Finding{}, false
	}
	at, when := locate(claim), claim.When
	if claim.Purge != nil {
		when = graph.And(when, deletesStrangers(claim))
	} else if arg, ok := claim.Owner.Args["path"]; ok {
		at.Origins = arg.Origins
	}
	empty := slices.IndexFunc(at.Origins, func(origin graph.Origin) bool {
		return slices.ContainsFunc(origin.Value.Cases(), func(c graph.Case) bool { return c.Value.Is("") })
	})
	isCollapsed := empty >= 0 || emptyDefault().MatchString(claim.Owner.Args["path"].ValueAt.Text()+claim.Owner.Args["cmd"].ValueAt.Text())
	if !isCollapsed && (!isVital || claim.Purge == nil) {
		return Finding{}, false
	}
	finding, ok := about(claim, when)
	finding.At = at
	finding.Message = finding.Resource + " " + claim.Says + ", though the whole system shares it"
	finding.Help = "name a folder of your own, or narrow the purge with a pattern"
	if isCollapsed {
		name := "a variable in its path"
		if empty >= 0 {
			name = at.Origins[empty].Name
			finding.Related = []Location{{Span: at.Origins[empty].At, Label: "the empty value comes from here"}}
		}
		finding.Message = finding.Resource + " " + claim.Says + ", because " + name + " is empty"
		finding.Help = "stop the run first with an assert that " + name + " is not empty, or skip this task when it is"
	}
	return finding, ok
}

// deletesStrangers returns the condition that a purge deletes an entry that nobody thought of, as a deny-list does not.
func deletesStrangers(purge *graph.Claim) *graph.Condition {
	deletes := graph.Never
	for _, kind := range []string{"file", "directory"} {
		deletes = graph.Or(deletes, purge.Purge.Deletes(path.Join(purge.Resource.Key, "\uFFFC"), kind))
	}
	return deletes
}
