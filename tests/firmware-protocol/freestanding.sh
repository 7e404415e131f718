#!/usr/bin/env bash
# Usage: freestanding.sh COMPILER INCLUDE_FOLDER. The device side may need nothing but the mem* functions.
set -euo pipefail
object=$(mktemp)
trap 'rm -f "$object"' EXIT
"$1" -std=c++20 -Os -fno-exceptions -fno-rtti -fno-stack-protector -fno-pic -nostdlib -r -I "$2" "$2"/wire/*.cpp -o "$object"
needed=$(nm --undefined-only --just-symbols "$object" | grep -vxE 'mem(cpy|move|set|cmp)' || true)
[[ -z $needed ]] || { echo "The firmware needs: $needed"; exit 1; }
