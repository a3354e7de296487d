package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/docs"
	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/rules"
)

func rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "rules",
		Short:             "List the rules",
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			checked := rules.All()
			for i, rule := range slices.Concat(checked, rules.OfDrift()) {
				level := string(rule.Level)
				if rule.OffByDefault {
					level += " (off)"
				} else if i >= len(checked) {
					level += " (drift)"
				}
				_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, level, rule.Analyzer.Doc) // Flush does the writing
			}
			return table.Flush()
		},
	}
}

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "explain RULE",
		Short:             "Show a rule's page of the manual",
		ValidArgsFunction: completeRule,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`explain takes one rule; "driftvet rules" lists them`)
			}
			rule, err := config.Find(append(rules.All(), rules.OfDrift()...), args[0])
			if err != nil {
				return err
			}
			page, ok := docs.Rule(rule.ID)
			if !ok {
				return fmt.Errorf("rule %s has no page", rule.ID)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), page)
			return err
		},
	}
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no arguments, but got %q", cmd.Name(), args[0])
	}
	return nil
}
