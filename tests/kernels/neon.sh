#!/usr/bin/env bash
# Usage: neon.sh MODULES_FOLDER. Builds the kernels and their tests for 64-bit ARM, and runs them under qemu-user.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
options=(-std=c++20 -DHWY_COMPILE_ONLY_STATIC -ffunction-sections -Icore/include -idirafter /usr/include)
for module in "$1"/*; do options+=(-I "$module"); done
aarch64-linux-gnu-g++ "${options[@]}" -O3 -r -o "$folder/kernels.o" calibration/correction.cpp core/large_pages.cpp \
    classification/predict/kernels.cpp classification/train/steps/manhattan.cpp sdk/formats/highest.cpp sdk/imaging/{pixels,sums}.cpp
aarch64-linux-gnu-g++ "${options[@]}" -Wl,--gc-sections -o "$folder/tests" "$folder/kernels.o" tests/support/main.cpp tests/kernels/*.cpp
qemu-aarch64 -L /usr/aarch64-linux-gnu "$folder/tests"
