#!/usr/bin/env bash
# The scan step of action.yml: find the base, fetch what the checkout lacks of it, and run the gate.
set -euo pipefail

refuse() {
  echo "::error title=snapsize::$1"
  exit 2
}

fetch() {
  git fetch --quiet --no-tags --no-recurse-submodules "$@" ||
    refuse "The base could not be fetched. Check its name, or give actions/checkout 'fetch-depth: 0'."
}

is_shallow() {
  [ "$(git rev-parse --is-shallow-repository)" = true ]
}

# A merge base found in part of the history may not be the latest one, so this takes all of it.
fetch_with_history() {
  if is_shallow; then
    fetch --unshallow -- origin "$1" "$head"
  else
    fetch -- origin "$1"
  fi
  base=$(git rev-parse 'FETCH_HEAD^{commit}')
}

find_base() {
  head=$(git rev-parse --verify --quiet HEAD) || refuse "There is no checkout. Run actions/checkout first."
  # The raw commit names its parents even in a checkout of depth 1.
  read -r first second _ <<<"$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | tr '\n' ' ')"
  if [ "$SNAPSIZE_BASE" != auto ]; then
    if is_shallow || ! base=$(git rev-parse --verify --quiet "origin/$SNAPSIZE_BASE^{commit}"); then
      fetch_with_history "$SNAPSIZE_BASE"
    fi
  elif [ -n "$second" ] && [ "$second" = "$EVENT_HEAD_SHA" ]; then
    # GitHub's trial merge. Its first parent is the target branch, which may be ahead of the event's base.
    base=$first
    git rev-parse --verify --quiet 'HEAD^1' >/dev/null || fetch --depth=2 -- origin "$head"
  elif is_shallow || ! git cat-file -e "$EVENT_BASE_SHA" 2>/dev/null; then
    fetch_with_history "$EVENT_BASE_SHA"
  else
    base=$EVENT_BASE_SHA
  fi
}

arguments=(scan --format github)
if [ "$SNAPSIZE_BASE" != none ] && { [ "$SNAPSIZE_BASE" != auto ] || [ -n "$EVENT_BASE_SHA" ]; }; then
  find_base
  arguments+=(--base "$base")
fi

# xargs reads quotes as a shell does, and expands nothing.
words=$(xargs printf '%s\n' <<<"$SNAPSIZE_ARGS") || refuse "The input 'args' has an unmatched quote."
while IFS= read -r word; do
  [ -z "$word" ] || arguments+=("$word")
done <<<"$words"

exec snapsize "${arguments[@]}"
