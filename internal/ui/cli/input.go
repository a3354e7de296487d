package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftvet/driftvet/internal/project/config"
	"github.com/driftvet/driftvet/internal/project/workspace"
)

// inputFlags are the flags of every command that builds the graph.
type inputFlags struct {
	inventories, extraVars, varFiles []string
	configFile                       string
	possible                         bool
	isSet                            func(flag string) bool
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.isSet = flags.Changed
	flags.StringVar(&f.configFile, "config", "", "read the configuration from `FILE` instead of "+config.FileName)
	flags.BoolVar(&f.possible, "possible", false, "also show what needs an overridden default or a coincidence, as notes")
	flags.StringArrayVarP(&f.inventories, "inventory", "i", nil, "use the Ansible inventory at `PATH`, or a comma-separated host list")
	flags.StringArrayVarP(&f.extraVars, "extra-vars", "e", nil, "set Ansible `VARS`: key=value, YAML, JSON or @file")
	flags.StringArrayVar(&f.varFiles, "var-file", nil, "read Terraform variables from `FILE`")
}

// configFlags translates the paths that the user typed into the workspace's, ready for config.Load.
func (f *inputFlags) configFlags(w *workspace.Workspace) (options config.Flags, err error) {
	if options.File = f.configFile; f.configFile == "" && f.isSet("config") {
		return options, errors.New("--config needs a file")
	}
	if f.isSet("possible") {
		options.Possible = &f.possible
	}
	options.Inventories, err = translate("--inventory", f.inventories, func(typed string) (string, error) {
		// As in Ansible, a comma makes a host list unless a file has that name.
		if _, err := os.Stat(w.Abs(typed)); err != nil && strings.Contains(typed, ",") {
			return typed, nil
		}
		return w.Inventory(typed)
	})
	if err != nil {
		return options, err
	}
	options.ExtraVars, err = translate("--extra-vars", f.extraVars, func(typed string) (string, error) {
		file, isFile := strings.CutPrefix(typed, "@")
		if !isFile {
			return typed, nil
		}
		name, err := w.Input(file)
		return "@" + name, err
	})
	if err != nil {
		return options, err
	}
	options.VarFiles, err = translate("--var-file", f.varFiles, w.Input)
	return options, err
}

func translate(flag string, values []string, one func(string) (string, error)) ([]string, error) {
	var translated []string
	for _, value := range values {
		name, err := one(value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		translated = append(translated, name)
	}
	return translated, nil
}
