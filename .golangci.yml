version: "2"

run:
  tests: true
  build-tags: [integration]

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # The layers of docs/architecture.md.
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["**/internal/base/**", "**/graph/*.go", "!$test"]
          allow:
            - github.com/driftvet/driftvet/graph
            - github.com/driftvet/driftvet/internal/base
          deny:
            - {pkg: github.com/driftvet/driftvet/, desc: "the graph and the base know no other layer"}
        parser:
          list-mode: lax
          files: ["**/parser/**", "!$test"]
          allow:
            - github.com/driftvet/driftvet/graph
            - github.com/driftvet/driftvet/internal/base
            - github.com/driftvet/driftvet/parser
          deny:
            - {pkg: github.com/driftvet/driftvet/, desc: "the parser judges nothing"}
        ansible-project:
          list-mode: lax
          files: ["**/ansible/project/**", "!$test"]
          deny:
            - {pkg: github.com/driftvet/driftvet/parser/internal/ansible/eval, desc: "project <- eval <- walk"}
            - {pkg: github.com/driftvet/driftvet/parser/internal/ansible/walk, desc: "project <- eval <- walk"}
        ansible-eval:
          list-mode: lax
          files: ["**/ansible/eval/**", "!$test"]
          deny:
            - {pkg: github.com/driftvet/driftvet/parser/internal/ansible/walk, desc: "project <- eval <- walk"}
        analysis:
          list-mode: lax
          files: ["**/internal/analysis/**", "!$test"]
          allow:
            - github.com/driftvet/driftvet/graph
            - github.com/driftvet/driftvet/internal/base
            - github.com/driftvet/driftvet/internal/analysis
          deny:
            - {pkg: github.com/driftvet/driftvet/, desc: "an analysis reads the graph alone"}
        rules:
          list-mode: lax
          files: ["**/rules/*.go", "!$test"]
          allow:
            - github.com/driftvet/driftvet/graph
            - github.com/driftvet/driftvet/internal/analysis
            - github.com/driftvet/driftvet/internal/base/lazy
            - github.com/driftvet/driftvet/internal/base/parallel
            - github.com/driftvet/driftvet/internal/base/printable
            - github.com/driftvet/driftvet/internal/base/secret
          deny:
            - {pkg: github.com/driftvet/driftvet/, desc: "rules never parse or load"}
        project:
          list-mode: lax
          files: ["**/internal/project/**", "!$test"]
          deny:
            - {pkg: github.com/driftvet/driftvet/internal/engine, desc: "the project stands below the engine"}
            - {pkg: github.com/driftvet/driftvet/internal/ui, desc: "the project stands below the engine"}
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          deny:
            - {pkg: github.com/driftvet/driftvet/internal/ui, desc: "the engine has no front end"}
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/driftvet/driftvet]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
