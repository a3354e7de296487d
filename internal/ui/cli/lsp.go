package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/ui/lsp"
)

func lspCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve diagnostics to an editor",
		Long:  "Speaks the Language Server Protocol on standard input and output, with the engine and configuration of check.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := lsp.Serve(cmd.Context(), cmd.InOrStdin(), env.Stdout, env.Stderr, version())
			if errors.Is(err, lsp.ErrNoShutdown) {
				return errFindings // exit code 1, in silence
			}
			return err
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted for the clients that pass it; there is no other transport")
	return cmd
}
