// Package sarif writes findings as a SARIF 2.1.0 log that is fit for GitHub code scanning.
package sarif

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/driftvet/driftvet/docs"
	"github.com/driftvet/driftvet/rules"
)

// maxDescriptionRunes is GitHub's limit on a rule's descriptions.
const maxDescriptionRunes = 1000

// Options describes the check that made the findings.
type Options struct {
	// Rules lists the rules that ran, those that found nothing too.
	Rules []rules.Rule
	// Version is the tool's version. It may be empty.
	Version string
	// Properties is the property bag of the run. It may be nil.
	Properties map[string]any
}

// Write writes the findings of rules.Run as a log with one run. It quotes no source text but what a fix inserts.
func Write(w io.Writer, findings []rules.Finding, options Options) error {
	log, err := gosarif.New(gosarif.Version210)
	if err != nil {
		return err
	}
	driver := &gosarif.ToolComponent{Name: "driftvet", Rules: []*gosarif.ReportingDescriptor{}}
	if options.Version != "" {
		driver.Version = &options.Version
	}
	run := &gosarif.Run{
		Tool:             gosarif.Tool{Driver: driver},
		Results:          []*gosarif.Result{}, // null would be invalid
		ColumnKind:       "utf16CodeUnits",
		NewlineSequences: []string{"\r\n", "\n", "\r"},
	}
	run.Properties = options.Properties
	register := func(rule rules.Rule) {
		if !slices.ContainsFunc(driver.Rules, func(d *gosarif.ReportingDescriptor) bool { return d.ID == rule.ID }) {
			driver.Rules = append(driver.Rules, descriptorOf(rule))
		}
	}
	for _, rule := range options.Rules {
		register(rule)
	}
	for _, finding := range findings {
		if finding.At.File == nil {
			return fmt.Errorf("a finding of rule %s has no position", finding.Rule)
		}
		// A result that is added before its rule gets a meaningless ruleIndex.
		register(rules.Rule{ID: finding.Rule, Level: finding.Level})
		run.AddResult(resultOf(finding))
	}
	log.AddRun(run)
	if err := log.PrettyWrite(w); err != nil {
		return err
	}
	_, err = io.WriteString(w, "\n")
	return err
}

// descriptorOf fills in everything that GitHub requires, from the rule's page where it has one.
func descriptorOf(rule rules.Rule) *gosarif.ReportingDescriptor {
	doc := rule.ID
	if rule.Analyzer != nil {
		doc = cmp.Or(rule.Analyzer.Doc, doc)
	}
	summary, help := doc, gosarif.NewMultiformatMessageString(doc)
	if page, ok := docs.Rule(rule.ID); ok {
		_, body, _ := strings.Cut(page, "\n\n")
		summary, help = body, gosarif.NewMultiformatMessageString(page).WithMarkdown(page)
	}
	return &gosarif.ReportingDescriptor{
		ID:                   rule.ID,
		ShortDescription:     description(doc),
		FullDescription:      description(summary),
		Help:                 help,
		DefaultConfiguration: &gosarif.ReportingConfiguration{Level: string(rule.Level)},
	}
}

// description returns the first paragraph of text on one line.
func description(text string) *gosarif.MultiformatMessageString {
	paragraph, _, _ := strings.Cut(text, "\n\n")
	line := strings.Join(strings.Fields(paragraph), " ")
	return gosarif.NewMultiformatMessageString(fmt.Sprintf("%.*s", maxDescriptionRunes, line))
}
