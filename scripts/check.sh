#!/usr/bin/env bash
# The quick check: formatting, lint, types, the tests that need no server, and the tests beside what has changed.
# Changes count from the last commit, or from the one given: npm run check -- main
set -euo pipefail
cd "$(dirname "$0")/.."

changed=$(git diff --name-only --diff-filter=d --merge-base "${1:-HEAD}" && git ls-files --others --exclude-standard)

tests=(shared/ client/ server/layers.test.ts)
for file in $changed; do
  test=${file%%.*}.test.ts
  if [ -f "$test" ]; then tests+=("$test"); fi
done

if [ -n "$changed" ]; then prettier --check --ignore-unknown --log-level warn $changed; fi
oxlint --type-aware --deny-warnings
npm run -s types
# Some tests run the built command.
npm run -s build
vitest run "${tests[@]}"
