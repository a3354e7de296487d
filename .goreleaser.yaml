version: 2
project_name: driftvet

before:
  hooks:
    - bash packaging/extras.sh
    - npm --prefix editors/vscode ci --no-audit --no-fund
    - npm --prefix editors/vscode run package -- {{ .RawVersion }} --no-git-tag-version --no-update-package-json

builds:
  - main: ./cmd/driftvet
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/driftvet/driftvet/internal/ui/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    hooks:
      post:
        - python3 -I packaging/wheel.py "{{ .Path }}" {{ .Os }} {{ .Arch }} {{ .Version }} dist
        # No earlier hook may write to dist/.
        - cp editors/vscode/dist/driftvet.vsix dist/driftvet-{{ .Version }}.vsix

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - src: .release/THIRD_PARTY_NOTICES
        strip_parent: true
      - src: .release/completions/*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.whl
    - glob: dist/*.vsix

# The files stay in dist/, so a clone from any host or folder can build them.
release:
  disable: true
