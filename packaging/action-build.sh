#!/usr/bin/env bash
# Builds driftvet for the Action in the folder that it is given, and prints the binary's path. Nothing outside that folder
# changes, so later steps find the job's own Go, PATH and caches. It must run on macOS's bash 3.2.
set -euo pipefail
scratch=$1
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The job may be set up to build for another system, or to stay on an older Go. Its proxy settings still apply.
unset GOOS GOARCH GOROOT GOEXPERIMENT GOCACHEPROG
export CGO_ENABLED=0 GOWORK=off GO111MODULE=on GOTOOLCHAIN=auto GOFLAGS='-trimpath -buildvcs=false -modcacherw'
export GOPATH=$scratch/path GOMODCACHE=$scratch/modules GOCACHE=$scratch/cache

download_go() {
	local system=linux arch=amd64 kind=tar.gz url
	case ${RUNNER_OS-} in
	macOS) system=darwin ;;
	Windows) system=windows kind=zip ;;
	esac
	if [[ ${RUNNER_ARCH-} == ARM64 ]]; then arch=arm64; fi
	url=${GO_DOWNLOAD_BASE_URL:-https://go.dev/dl}/go$(sed -n 's/^go \([0-9.]*\).*/\1/p' go.mod).$system-$arch.$kind
	curl --fail --silent --show-error --location --retry 3 --output "$scratch/go.$kind" "$url"
	if [[ $kind == zip ]]; then unzip -q "$scratch/go.zip" -d "$scratch"; else tar -xzf "$scratch/go.tar.gz" -C "$scratch"; fi
}

# Any Go since 1.21 fetches the version that go.mod asks for.
go=go
if ! go list -m >/dev/null 2>&1; then
	download_go
	go=$scratch/go/bin/go
fi
binary=$scratch/driftvet$("$go" env GOEXE)
"$go" build -o "$binary" ./cmd/driftvet
echo "$binary"
