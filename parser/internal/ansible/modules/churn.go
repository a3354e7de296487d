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

// noteVolatileDemands finds whole demands that hold the time or a random value, where the row has not said so itself.
func noteVolatileDemands(task *Task) {
	for _, claim := range task.Owner.Claims {
		if claim.Edit != nil || len(task.Owner.Churn) > 0 {
			continue
		}
		varies := graph.Never
		for _, c := range claim.Demand.Cases() {
			if c.Value.Variability() == graph.Volatile {
				varies = graph.Or(varies, c.When)
			}
		}
		if varies == graph.Never {
			continue
		}
		churn := graph.Churn{
			Says: "is changed, since its " + claim.AspectName() + " holds the time or a random value,",
			Help: "leave the time out, give random a seed such as inventory_hostname, and give password_hash a salt",
		}
		if claim.Aspect == graph.Content {
			churn.Says = "gets content that holds the time or a random value, and is rewritten"
			churn.Help += "; or write the file once, with force: false"
		}
		c := &call{Task: task, made: &outcome{}, when: graph.And(claim.When, varies)}
		c.churn("", claim.Resource, churn)
		task.adopt(c.made)
		for i := range task.Owner.Churn {
			task.Owner.Churn[i].At = claim.At
		}
	}
}
