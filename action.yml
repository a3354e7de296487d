name: driftvet
description: Report the Ansible and Terraform conflicts, hazards and orphans that a pull request adds.

inputs:
  args:
    description: More flags and paths for driftvet check, separated by blanks or line ends. Quotes and globs are plain text.
    default: ""
  base:
    description: The commit, branch or tag to compare with. By default the base of the pull request or merge group.
    default: ""
  new-only:
    description: true fails only on what was added since the base; false fails on every finding.
    default: "true"
  working-directory:
    description: The folder to run in.
    default: .
  binary:
    description: A driftvet that is already installed. By default one is built from the action's own source.
    default: ""

outputs:
  sarif-file:
    description: The path of the SARIF log of the whole scan. Empty if the check could not be made.
    value: ${{ steps.check.outputs.sarif-file }}
  exit-code:
    description: 0 when clean, 1 for findings that fail the step, 2 when the check could not be made.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        DRIFTVET_ARGS: ${{ inputs.args }}
        DRIFTVET_BASE: ${{ inputs.base }}
        DRIFTVET_NEW_ONLY: ${{ inputs.new-only }}
        DRIFTVET_BINARY: ${{ inputs.binary }}
        DRIFTVET_EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        DRIFTVET_EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh"
