# A finding can span files, and a commit that only deletes one names none: the hooks always run, on the whole project.
- id: driftvet
  name: driftvet
  description: Block the Ansible and Terraform conflicts, hazards and orphans that a commit adds.
  entry: driftvet hook
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: driftvet-system
  name: driftvet
  description: The same check, with the driftvet that is on PATH.
  entry: driftvet hook
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
