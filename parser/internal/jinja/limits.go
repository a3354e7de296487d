package jinja

import "fmt"

// Limits names the budgets that an Env's OverBudget method hears of.
var Limits = fmt.Sprintf("%d steps, %d nested calls, %d MiB of text or %d items in a template",
	maxSteps, maxCallDepth, maxTextLength>>20, maxListLength)

const (
	causeTooDeep   = "the template is nested too deeply"
	causeLongChain = "the expression is too long"
	causeTooLong   = "the template is too long"
)

// Limit names the limit that a template is past, or returns "" for a fault in the template.
func (e *Error) Limit() string {
	switch e.Cause {
	case causeTooDeep:
		return fmt.Sprint(maxNesting, " levels of Jinja syntax")
	case causeLongChain:
		return fmt.Sprint(maxChain, " operators or filters in a row")
	case causeTooLong:
		return fmt.Sprint(maxTokens, " tokens in a template")
	}
	return ""
}
