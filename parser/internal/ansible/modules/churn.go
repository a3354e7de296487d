package modules

import "github.com/driftvet/driftvet/graph"

var commandAliases = map[string]string{"_raw_params": "cmd"}

var commands = []*Module{
	{Name: "ansible.builtin.command", aliases: commandAliases, isCommand: true, claims: commandClaims},
	{Name: "ansible.builtin.shell", aliases: commandAliases, isCommand: true, claims: commandClaims},
	{Name: "ansible.builtin.raw", aliases: commandAliases, isCommand: true, claims: commandClaims},
	{Name: "ansible.builtin.script", aliases: commandAliases, isCommand: true, claims: commandClaims},
}

func commandClaims(c *call) {
	if !c.HasWhen && !c.has("creates") && !c.has("removes") {
		c.churn("", graph.Resource{}, graph.Churn{
			Says:       "this command has no guard and reports a change",
			Help:       "add creates, removes or when so that it runs only if needed, or changed_when if it only reads",
			OftenMeant: true,
		})
	}
}

func noteTouch(c *call, file graph.Resource) {
	// A given time settles as well as preserve does.
	if c.textOr("modification_time", "now") == "now" || c.textOr("access_time", "now") == "now" {
		c.churn("state", file, graph.Churn{
			Says: "is touched and gets new times",
			Help: "add modification_time: preserve and access_time: preserve",
		})
	}
}

// noteVolatileContent finds whole contents that hold the time or a random value.
func noteVolatileContent(task *Task) {
	for _, claim := range task.Owner.Claims {
		if claim.Aspect != graph.Content || claim.Edit != nil {
			continue
		}
		varies := graph.Never
		for _, c := range claim.Demand.Cases() {
			if c.Value.Variability() == graph.Volatile {
				varies = graph.Or(varies, c.When)
			}
		}
		argument := "src"
		if _, isInline := task.Owner.Args["content"]; isInline {
			argument = "content"
		}
		(&call{Task: task, when: graph.And(claim.When, varies)}).churn(argument, claim.Resource, graph.Churn{
			Says: "gets content that holds the time or a random value, and is rewritten",
			Help: "leave the time out, give random a seed and password_hash a salt, or write the file once with force: false",
		})
	}
}
