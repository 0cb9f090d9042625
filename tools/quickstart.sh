#!/bin/sh
# Installs what is missing (on Debian, as root or through sudo), builds Pirogue and reads a handwritten digit.
set -eu
cd "$(dirname "$0")/.."

tools/setup.sh build
tools/build.sh build

echo
echo "The input, examples/digits/sample.npy, is this picture:"
echo
cat examples/digits/sample.txt
echo
set -- build/pirogue run examples/digits --input image=examples/digits/sample.npy
echo "\$ $*"
"$@"
echo
echo "The values are the probabilities of the digits 0 to 9, so the arg max is the digit that the model reads."
