package jinja

import (
	"github.com/driftvet/driftvet/graph"
	"github.com/driftvet/driftvet/internal/base/lazy"
)

var volatileFilters = map[string]function{
	"random":  func(c *call) Value { return random(c, 2) },
	"shuffle": func(c *call) Value { return random(c, 0) },
	"random_mac community.general.random_mac": func(c *call) Value { return c.unlessSeeded(c.arg(0, "seed", nil)) },
	"password_hash vault":                     func(c *call) Value { return c.unlessSeeded(c.arg(1, "salt", nil)) },
	"strftime": func(c *call) Value {
		time := c.arg(0, "second", nil)
		if time == nil || hashOf(time).variability == graph.Volatile {
			return c.as(clockVariability(Text(c.value)))
		}
		return c.fail()
	},
}

func random(c *call, seedPosition int) Value {
	if items, isList := c.value.([]Value); isList && len(items) <= 1 {
		if c.name == "shuffle" {
			return items
		}
		return Attr(items, 0)
	}
	return c.unlessSeeded(c.arg(seedPosition, "seed", nil))
}

func (c *call) unlessSeeded(seed Value) Value {
	if seed == nil || IsOmit(seed) {
		return c.as(graph.Volatile)
	}
	return c.fail()
}

var tickingField = lazy.Regexp(`%[-_0^:\d]*[MSsfNTXRrc+]`)

// clockVariability tells a time of day, which differs on the next run, from a date, which need not.
func clockVariability(format string) graph.Variability {
	return volatileIf(tickingField().MatchString(format))
}

func volatileIf(volatile bool) graph.Variability {
	if volatile {
		return graph.Volatile
	}
	return graph.Observed
}
