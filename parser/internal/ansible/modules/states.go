package modules

import (
	"cmp"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

// states gives the meaning of a module's own words for state. The zero value has present, which is the default, and absent.
type states struct {
	// argument is set where it is not "state", and usual is the default, if there is one.
	argument, usual string
	// A word may be in several lists. One that is in none, such as query, claims nothing.
	present, absent, started, stopped string
	// repeated lists actions, such as "restarted", and kept the words that only let the settings apply.
	repeated, kept string
}

var (
	// stated has no default.
	stated = states{present: graph.Present, absent: graph.Absent}
	// switched is for what is there anyway, and is turned on or off.
	switched = states{usual: "enabled", started: "enabled", stopped: "disabled"}
	// supervised is for a service.
	supervised = states{started: started, stopped: stopped, repeated: "restarted reloaded"}
)

// claim claims the state, and reports whether the task goes on to the settings.
func (s states) claim(c *call, resource graph.Resource, created string) bool {
	if s == (states{}) {
		return created == "" || c.state(resource, created)
	}
	argument := cmp.Or(s.argument, "state")
	state := c.textOr(argument, s.usual)
	isPresent, isStarted, isStopped := hasWord(s.present, state), hasWord(s.started, state), hasWord(s.stopped, state)
	if isPresent || hasWord(s.absent, state) {
		c.presence(argument, resource, isPresent, created)
	}
	switch {
	case hasWord(s.repeated, state):
		c.repeats(argument, resource, state)
		return true
	case !isStarted && !isStopped:
		return isPresent || state == "" || hasWord(s.kept, state)
	case strings.HasSuffix(state, "abled"):
		c.running(resource, isStarted, "is "+state)
	case isStarted:
		c.running(resource, true, "is started")
	default:
		c.running(resource, false, "is stopped")
	}
	return true
}
