#!/usr/bin/env bash
# Times driftvet, ansible-lint and tflint on one folder. A peer that is not on PATH is left out.
# ansible-lint loads the folder's Ansible plugins, so name only a folder whose code you trust.
set -euo pipefail

if [[ $# -ne 1 || ! -d $1 ]]; then
	echo "usage: [LIMIT=seconds] $0 FOLDER" >&2
	exit 2
fi
folder=$1
limit=${LIMIT:-600}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -C "$(dirname "${BASH_SOURCE[0]}")/../../.." -o "$scratch/driftvet" ./cmd/driftvet

measure() {
	local name=${1##*/} status=0 TIMEFORMAT=%R
	if ! command -v "$1" >/dev/null; then
		printf '%-14s not installed\n' "$name"
		return
	fi
	{ time (cd "$folder" && timeout "$limit" "$@" </dev/null >/dev/null 2>&1) || status=$?; } 2>"$scratch/seconds"
	if [[ $status -eq 124 ]]; then
		printf '%-14s not done after %s s\n' "$name" "$limit"
	else
		printf '%-14s %s s, exit code %s\n' "$name" "$(<"$scratch/seconds")" "$status"
	fi
}

measure "$scratch/driftvet"
measure ansible-lint --offline
TFLINT_DISABLE_VERSION_CHECK=1 measure tflint --recursive
