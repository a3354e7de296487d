package modules

import (
	"path"
	"strings"

	"github.com/driftvet/driftvet/graph"
)

var cronModules = []*Module{{
	Name:    "ansible.builtin.cron",
	shows:   "name state user backup cron_file env minute hour day month weekday special_time",
	manages: custom(cronClaims), footing: cronFooting, identity: "name user cron_file env", formerly: "reboot",
}}

func cronClaims(c *call) {
	name, table := c.text("name"), c.text("cron_file")
	if name == "" {
		return
	}
	isFileOfItsOwn, isVariable := table != "", c.flag("env", false)
	switch {
	case !isFileOfItsOwn:
		table = "the crontab of " + c.textOr("user", c.User)
	case strings.HasPrefix(table, "/"):
		table = path.Clean(table)
	default:
		table = path.Join("/etc/cron.d", table)
	}
	entry := c.resource("cron", name)
	if isVariable {
		entry.Kind = "cron_variable"
	}
	if entry = c.within(entry, table); !isFileOfItsOwn {
		c.made.places[entry].User = c.text("user")
	}
	if !c.state(entry, "is added") {
		return
	}
	if isVariable {
		c.demand("job", entry, "value", c.text("job"), "gets its value")
	} else {
		c.apart(func(c *call) { c.cronJob(entry, isFileOfItsOwn) })
	}
	// An unknown name may be a whole path.
	if written := c.text("cron_file"); isFileOfItsOwn && (graph.Known(written) || written[0] == '/') {
		c.cronFile(c.file(table), name, isVariable)
	}
}

// cronJob claims the job's line, which the module compares as text. A command may hold a secret, so none is quoted.
func (c *call) cronJob(entry graph.Resource, namesUser bool) {
	schedule := "@" + c.text("special_time")
	if schedule == "@" {
		var fields []string
		for _, argument := range []string{"minute", "hour", "day", "month", "weekday"} {
			fields = append(fields, c.textOr(argument, "*"))
		}
		schedule = strings.Join(fields, " ")
	}
	line, says := schedule+" ", "is scheduled for "+graph.Display(schedule)
	if namesUser {
		line += c.text("user") + " "
	}
	if c.flag("disabled", false) {
		line, says = "#"+line, "is disabled"
	}
	c.demand("job", entry, "job", line+strings.Trim(c.text("job"), "\r\n"), says)
}

func (c *call) cronFile(file graph.Resource, name string, isVariable bool) {
	c.exists("cron_file", file, isFile)
	mark := "#Ansible: " + name
	if isVariable {
		mark = name + "="
	}
	c.editsFile("cron_file", file, mark, "gets the entry "+graph.Display(name), withLineStarting(mark)).Changes = needing(matchingLater("^" + quoted(mark)))
}
