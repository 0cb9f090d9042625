#!/bin/sh
# usage: tools/setup.sh [build] [plugins] [test] [python] [lint] [cross] [fuzz]
# Installs those Debian packages of the named groups (by default, build) that are missing.
set -eu

packages_of() {
    case $1 in
    build) echo gcc libc6-dev cmake ninja-build pkg-config libyaml-dev libjansson-dev libprotobuf-c-dev \
        protobuf-c-compiler libuv1-dev libdlpack-dev libstb-dev libexif-dev ;;
    plugins) echo libopenmpi-dev openmpi-bin ocl-icd-opencl-dev libclblast-dev ;;
    test) echo check libsubunit-dev libcmocka-dev pocl-opencl-icd libamdhip64-dev dataset-fashion-mnist \
        dpkg-dev g++ git groff-base zsh fish openssh-client dropbear-bin ;;
    python) echo python3 python3-venv ca-certificates graphviz libgomp1 libstdc++6 ;; # Paddle's wheels need the last two
    cross) echo python3 qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross ;;
    fuzz) echo python3 clang libclang-rt-dev llvm ;;
    lint) echo clang-format clang-tidy ;;
    *) sed -n '2s/^# //p' "$0" >&2; exit 2 ;;
    esac
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

[ $# -gt 0 ] || set -- build
wanted=$(for group; do packages_of "$group"; done)

if ! command -v apt-get >/dev/null; then
    # shellcheck disable=SC2086
    echo "This is not Debian, so nothing is installed. Pirogue needs your system's equivalents of:" $wanted >&2
    exit 0
fi

set --
for package in $wanted; do
    is_installed "$package" || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

echo "Installing $*" >&2
as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
