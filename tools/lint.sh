#!/bin/sh
# Runs the quick checks of style: clang-format, the directions of includes, ruff and mypy.
set -eu
cd "$(dirname "$0")/.."
lint=${XDG_CACHE_HOME:-$HOME/.cache}/pirogue/lint/bin

tools/setup.sh python lint
tools/venv.sh lint

status=0
find . \( -path './build*' -o -path './.*' \) -prune -o -name '*.[ch]' -exec clang-format --dry-run --Werror {} + || status=1
"$lint/python" tools/check-includes || status=1
"$lint/ruff" check --quiet || status=1
"$lint/ruff" format --check --quiet || status=1
"$lint/mypy" || status=1
exit $status
