#!/bin/sh
# usage: tools/build.sh FOLDER [CMAKE_OPTION...]
# Configures and builds Pirogue in FOLDER.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
folder=${1:?usage: tools/build.sh FOLDER [CMAKE_OPTION...]}
shift

# A folder that is already configured keeps its generator.
[ -f "$folder/CMakeCache.txt" ] || set -- -G Ninja "$@"
cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >/dev/null
cmake --build "$folder" --parallel "$(nproc)"
