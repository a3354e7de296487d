#!/usr/bin/env bash
# The body of the GitHub Action. action.yml hands it the inputs as DRIFTVET_* variables. It must run on macOS's bash 3.2.
set -euo pipefail

# Whatever stops the script before the verdict is a check that could not be made.
code=2
trap 'echo "exit-code=$code" >>"$GITHUB_OUTPUT"; exit "$code"' EXIT

fail() {
	echo "::error title=driftvet::$1" >&2
	exit
}

# Prints a revision's commit, and fetches it if the clone lacks it. The other arguments go to git fetch.
commit_of() {
	local revision=$1
	shift
	git rev-parse --quiet --verify --end-of-options "$revision^{commit}" && return
	git fetch --quiet --no-tags --no-recurse-submodules "$@" --end-of-options origin "${revision#origin/}" &&
		git rev-parse --verify 'FETCH_HEAD^{commit}'
}

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

# Prints the commit that the change starts from. What the base branch gained since is not the change's doing.
starting_point() {
	local parents base
	# The commit object names its parents even where a shallow clone hides them.
	parents=$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p') || return
	if [[ -z $DRIFTVET_BASE && $parents == *$'\n'"$DRIFTVET_EVENT_HEAD" ]]; then
		# HEAD is GitHub's trial merge, whose first parent can be newer than the base that the event names.
		if is_shallow; then set -- --depth=1; fi
		commit_of "${parents%$'\n'*}" "$@"
		return
	fi
	if is_shallow; then
		git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin "$(git rev-parse HEAD)" || return
	fi
	base=$(commit_of "${DRIFTVET_BASE:-$DRIFTVET_EVENT_BASE}") || return
	git merge-base "$base" HEAD
}

[[ $DRIFTVET_NEW_ONLY == true || $DRIFTVET_NEW_ONLY == false ]] || fail 'new-only must be true or false'
scratch=$(mktemp -d "$RUNNER_TEMP/driftvet.XXXXXX")

if [[ -z $DRIFTVET_BINARY ]]; then
	DRIFTVET_BINARY=$(bash "$GITHUB_ACTION_PATH/packaging/action-build.sh" "$scratch") ||
		fail 'cannot build driftvet; install it in an earlier step, and name it as binary'
fi

# read splits without expanding anything, and reports the end of its input as a failure.
read -r -d '' -a check <<<"check $DRIFTVET_ARGS" || true
verdict=(--format github --summary-file "$GITHUB_STEP_SUMMARY")

if [[ -n $DRIFTVET_BASE$DRIFTVET_EVENT_BASE ]]; then
	since=$(starting_point) || fail 'cannot find the commit to compare with; check the base, or give actions/checkout "fetch-depth: 0"'
	check+=(--since "$since")
	if [[ $DRIFTVET_NEW_ONLY == true ]]; then verdict+=(--new-only); fi
elif [[ $DRIFTVET_NEW_ONLY == true ]]; then
	echo '::notice title=driftvet::There is no base to compare with, so findings do not fail this step. Set new-only to false if they should.'
	verdict+=(--fail-on never)
fi

# Code scanning closes the alerts that a log lacks, so the log holds the old findings too.
"$DRIFTVET_BINARY" "${check[@]}" --format sarif --output "$scratch/driftvet.sarif" --fail-on never
echo "sarif-file=$scratch/driftvet.sarif" >>"$GITHUB_OUTPUT"

"$DRIFTVET_BINARY" "${check[@]}" "${verdict[@]}" && code=0 || code=$(($? == 1 ? 1 : 2))
