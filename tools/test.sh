#!/bin/sh
# usage: tools/test.sh [--slow] [PYTEST_OPTION...]
# Installs what is missing, builds, and runs the C tests and the comparisons with Paddle.
# --slow adds the heaviest models.
set -eu
cd "$(dirname "$0")/.."
export PIROGUE_BUILD="${PIROGUE_BUILD:-$PWD/build}"

tools/setup.sh build plugins test python
tools/venv.sh paddle2 paddle3 openvino
tools/build.sh "$PIROGUE_BUILD" -DPIROGUE_TESTS=ON -DPIROGUE_BENCHMARKS=ON -DPIROGUE_WERROR=ON

PIROGUE_EVERY_FAULT=1 ctest --test-dir "$PIROGUE_BUILD" --parallel "$(nproc)" --output-on-failure --no-tests=error
[ "${1:-}" != --slow ] || export PIROGUE_EVERY_FAULT=1
# Each worker may hold a large model in three engines, so there are four at most.
"${XDG_CACHE_HOME:-$HOME/.cache}/pirogue/paddle2/bin/python" -m pytest --quiet \
    --numprocesses "$(nproc)" --maxprocesses 4 "$@"
