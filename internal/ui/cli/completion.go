package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/rules"
)

// completionCommand replaces cobra's own, which exits 0 for a shell that it does not know.
func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "completion bash|zsh|fish|powershell",
		Short:     "Print a shell's completion script",
		Example:   "  source <(driftvet completion bash)",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			root, out := cmd.Root(), cmd.OutOrStdout()
			switch strings.Join(args, " ") {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(out)
			}
			return errors.New("completion takes one of bash, zsh, fish and powershell")
		},
	}
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // the flag's name is misspelled in this package
	}
}

func completeRule(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	completions, directive := completeRuleList(cmd, args, typed)
	for _, rule := range rules.OfDrift() {
		if strings.HasPrefix(rule.ID, typed) {
			completions = append(completions, cobra.CompletionWithDesc(rule.ID, "(drift) "+rule.Analyzer.Doc))
		}
	}
	return completions, directive
}

// completeRuleList completes the last id of a comma-separated list.
func completeRuleList(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	var completions []cobra.Completion
	for _, rule := range rules.All() {
		if strings.HasPrefix(earlier+rule.ID, typed) {
			completions = append(completions, cobra.CompletionWithDesc(earlier+rule.ID, rule.Analyzer.Doc))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}
