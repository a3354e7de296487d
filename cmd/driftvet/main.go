// Command driftvet checks who owns each resource in a repository of Ansible and Terraform.
package main

import (
	"os"

	"github.com/driftvet/driftvet/internal/ui/cli"
)

func main() { os.Exit(cli.Main()) }
