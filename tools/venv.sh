#!/bin/sh
# usage: tools/venv.sh NAME...
# Makes the Python environments ~/.cache/pirogue/NAME from the pinned lists tools/requirements/NAME.txt.
# An environment that already matches its list is left alone.
set -eu
tools=$(dirname "$0")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/pirogue

for name; do
    list=$tools/requirements/$name.txt
    [ -f "$list" ] || { echo "$0: there is no $list" >&2; exit 2; }
    environment=$cache/$name
    if cmp -s "$list" "$environment/installed.txt" && [ -x "$environment/bin/python" ]; then continue; fi
    echo "Installing $name in $environment" >&2
    if ! "$environment/bin/python" -m pip --version >/dev/null 2>&1; then
        # The pins are for Python 3.11, which is Debian 12's.
        "$(command -v python3.11 || echo python3)" -m venv "$environment"
    fi
    "$environment/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$list"
    cp "$list" "$environment/installed.txt"
done
