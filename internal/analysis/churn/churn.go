// Package churn tells which changes on every run serve a purpose.
package churn

import (
	"path"
	"slices"
	"strings"

	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var (
	// signalPath matches the files whose time a server watches: those of Passenger and Puma, mod_wsgi, uWSGI's emperor,
	// Tomcat, JBoss and IIS, and whatever is named after that purpose.
	signalPath = lazy.Regexp(`(?i)(restart|reload|redeploy|trigger|heartbeat|watchdog|keepalive)[^/]*$|/(triggers?|vassals)/[^/]*$|` +
		`wsgi(\.py|\.ini)?$|/uwsgi[^/]*/([^/]*/)?[^/]*\.ini$|\.(fcgi|war|dodeploy)$|/web\.(xml|config)$`)
	// stampPath matches the files whose time may record when something last happened.
	stampPath = lazy.Regexp(`(?i)(stamp|touch|refresh|updated|last)[^/]*$|/(\.?stamps?|periodic)/[^/]*$`)
	// plainPath matches what is touched to create it, whatever it is named after.
	plainPath = lazy.Regexp(`\.(log|pid|sock|lock)$`)
	// followUp matches the keywords by which other tasks learn that the touch changed something.
	followUp = lazy.Regexp(`(?m)(^|[\s{,])["']?(register|notify)["']?\s*:`)
	// watchOption matches uWSGI's touch-reload and its kin, and systemd's path units.
	watchOption = lazy.Regexp(`\b(touch-[a-z-]+|PathChanged|PathModified)\b.*`)
)

// IsSignal reports whether the path that a task touches shows that the new time is the point.
func IsSignal(task *graph.Owner) bool {
	return !slices.ContainsFunc(slices.Collect(task.Args["path"].Value.Texts()), func(file string) bool {
		return !signalPath().MatchString(spelledOut(file)) || plainPath().MatchString(file)
	})
}

// spelledOut drops the symbols, whose names say nothing of their values.
func spelledOut(text string) string { return graph.ReplaceSymbols(text, "") }

// WatchedTouches finds the state arguments of the touches that something may depend on, so that preserving the times
// could break it.
func WatchedTouches(g *graph.Graph) map[graph.Span]bool {
	var watching strings.Builder
	for _, file := range g.Files {
		for line := range strings.Lines(file.Text) {
			if strings.Contains(line, "touch-") || strings.Contains(line, "PathChanged") || strings.Contains(line, "PathModified") {
				watching.WriteString(watchOption().FindString(line) + "\n")
			}
		}
	}
	// An edit of the argument reaches every instance of the task.
	watched := map[graph.Span]bool{}
	for task := range g.Owners() {
		if state := task.Args["state"]; state.Value.Is("touch") && !watched[state.At] {
			watched[state.At] = isWatched(task, watching.String())
		}
	}
	return watched
}

func isWatched(task *graph.Owner, watchOptions string) bool {
	waitsForRun := task.Meets(task.When) == graph.MayOverlap
	return task.Handler || len(task.Notifies) > 0 || waitsForRun || followUp().MatchString(task.Body.Text()) ||
		slices.ContainsFunc(slices.Collect(task.Args["path"].Value.Texts()), func(file string) bool {
			name := path.Base(file)
			mayBeSignal := !graph.Known(name) || signalPath().MatchString(spelledOut(file)) || stampPath().MatchString(spelledOut(file))
			return mayBeSignal && !plainPath().MatchString(name) || strings.Contains(watchOptions, "/"+name) || servesTimes(task, file)
		})
}

// servesTimes reports whether the run reads the file's time, or has made the file already and so needs no touch for that.
func servesTimes(task *graph.Owner, file string) bool {
	isEarlier := true
	for _, other := range task.Run.Owners {
		isEarlier = isEarlier && other != task
		if other.Module.Has(graph.ReadsTimes) && other.Args["path"].Value.Is(file) && strings.Contains(other.At.File.Text, "time") {
			return true
		}
		if isEarlier && slices.ContainsFunc(other.Claims, func(c *graph.Claim) bool {
			return c.Resource.Key == path.Clean(file) && c.Aspect == graph.Exists && !c.Demand.Is(graph.Absent) && !other.Args["state"].Value.Is("touch")
		}) {
			return true
		}
	}
	return false
}

// Removals holds the claims of one run that something is absent.
type Removals map[graph.Resource][]*graph.Claim

// RemovalsOf lists those of a run.
func RemovalsOf(run *graph.Run) Removals {
	removals := Removals{}
	for claim := range run.Claims() {
		if claim.Aspect == graph.Exists && claim.Demand.Is(graph.Absent) {
			removals[claim.Resource] = append(removals[claim.Resource], claim)
		}
	}
	return removals
}

// Undo reports whether the owner's role or play removes again what the owner creates.
func (r Removals) Undo(owner *graph.Owner) bool {
	return slices.ContainsFunc(owner.Claims, func(made *graph.Claim) bool {
		return slices.ContainsFunc(r[made.Resource], func(removal *graph.Claim) bool {
			return removal.Owner.Routine == owner.Routine && removal.Owner != owner && graph.Meet(made.Beside(made), removal.Beside(made)) == graph.Overlaps
		})
	})
}
