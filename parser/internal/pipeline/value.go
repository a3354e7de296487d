package pipeline

import (
	"hash/fnv"
	"strconv"
	"strings"
)

const (
	// hole marks a stretch of text that is not known.
	hole        = "\x00"
	maxValueLen = 4096
	driftCode   = "2"
)

// A value is a shell word, an exit status or the result of a workflow expression.
type value struct {
	text string
	// fromPlan marks what derives from the exit code of the plan that is being followed.
	fromPlan bool
	// assumed marks a default that the environment may replace: good enough to name a command, not to decide a test.
	assumed bool
}

var (
	unknown = value{text: hole}
	success = value{text: "0"}
	failure = value{text: "1"}
)

func (v value) known() bool { return !v.assumed && !strings.Contains(v.text, hole) }

// failed reports whether a status is known not to be zero.
func (v value) failed() bool { return v.known() && v.text != "0" }

func (v value) plus(other value) value {
	if len(v.text)+len(other.text) > maxValueLen {
		return derived(v, other)
	}
	return value{v.text + other.text, v.fromPlan || other.fromPlan, v.assumed || other.assumed}
}

// derived is an unknown function of its inputs. Its text differs when they do, so two runs still tell it apart.
func derived(inputs ...value) value {
	var out value
	sum := fnv.New64a()
	for _, input := range inputs {
		_, _ = sum.Write([]byte(input.text + "\n"))
		out.fromPlan = out.fromPlan || input.fromPlan
	}
	out.text = hole + strconv.FormatUint(sum.Sum64(), 36)
	return out
}

func either(a, b value) value {
	if a.text != b.text {
		return derived(a, b)
	}
	return value{a.text, a.fromPlan || b.fromPlan, a.assumed || b.assumed}
}

func statusOf(ok bool) value {
	if ok {
		return success
	}
	return failure
}

func negated(status value) value {
	if !status.known() {
		return status
	}
	out := statusOf(status.failed())
	out.fromPlan = status.fromPlan
	return out
}

func joined(values []value) value {
	var out value
	for i, v := range values {
		if i > 0 {
			v.text = " " + v.text
		}
		out = out.plus(v)
	}
	return out
}
