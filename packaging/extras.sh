#!/usr/bin/env bash
# Writes to .release/ what an archive holds beside the binary: shell completions, and the licences of the linked code.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export CGO_ENABLED=0 LC_ALL=C

# Each system links a few modules of its own.
linked_modules() {
	local system
	for system in linux darwin windows; do
		GOOS=$system go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/driftvet || return
	done | sort -u
}

# notice TITLE FOLDER prints the folder's licence files, and fails if it has none.
notice() {
	local file found=
	for file in "$2"/{LICEN[CS]E,[Ll]icen[cs]e,COPYING,NOTICE,PATENTS}*; do
		[[ -f $file ]] || continue
		printf '\n======== %s: %s ========\n\n' "$1" "${file##*/}"
		cat "$file"
		found=yes
	done
	[[ $found ]] || { echo "$1 has no licence file in $2" >&2 && return 1; }
}

notices() {
	local path version folder
	echo 'driftvet links the code below, unchanged. "go mod download MODULE@VERSION" fetches the source of each module.'
	notice 'The Go standard library' "$(go env GOROOT)"
	linked_modules | while read -r path version folder; do
		notice "$path@$version" "$folder"
	done
}

rm -rf .release
mkdir -p .release/completions
notices >.release/THIRD_PARTY_NOTICES
go build -trimpath -o .release/driftvet ./cmd/driftvet
.release/driftvet completion bash >.release/completions/driftvet.bash
.release/driftvet completion zsh >.release/completions/_driftvet
.release/driftvet completion fish >.release/completions/driftvet.fish
.release/driftvet completion powershell >.release/completions/driftvet.ps1
