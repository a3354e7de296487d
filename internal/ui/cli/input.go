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

// loadConfig completes a command's own flags with these, whose paths it translates into the workspace's.
func (f *inputFlags) loadConfig(w *workspace.Workspace, flags config.Flags) (_ *config.Config, err error) {
	if flags.File = f.configFile; f.configFile == "" && f.isSet("config") {
		return nil, errors.New("--config needs a file")
	}
	if flags.Possible == nil && f.isSet("possible") {
		flags.Possible = &f.possible
	}
	translate := func(flag string, values []string, one func(string) (string, error)) (names []string) {
		for i := 0; i < len(values) && err == nil; i++ {
			name, fault := one(values[i])
			if names = append(names, name); fault != nil {
				err = fmt.Errorf("%s: %w", flag, fault)
			}
		}
		return names
	}
	flags.Inventories = translate("--inventory", f.inventories, func(typed string) (string, error) {
		// As in Ansible, a comma makes a host list unless a file has that name.
		if _, err := os.Stat(w.Abs(typed)); err != nil && strings.Contains(typed, ",") {
			return typed, nil
		}
		return w.Inventory(typed)
	})
	flags.ExtraVars = translate("--extra-vars", f.extraVars, func(typed string) (string, error) {
		file, isFile := strings.CutPrefix(typed, "@")
		if !isFile {
			return typed, nil
		}
		name, err := w.Input(file)
		return "@" + name, err
	})
	if flags.VarFiles = translate("--var-file", f.varFiles, w.Input); err != nil {
		return nil, err
	}
	return config.Load(w, flags)
}
