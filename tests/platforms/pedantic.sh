#!/bin/bash
# Runs the build that has no compiler extension. Usage: pedantic.sh BUILD BUSTED [SPEC...]
# shellcheck source=tests/platforms/common.sh
. tests/platforms/common.sh
build=$1 busted=$2
shift 2

same_hashes "Plain C, three threads" "$build/salvo" run --threads 3
mkdir -p "$build/tests" && cp "$busted" "$build/tests"
[ $# -eq 0 ] || BUILD=$build sh tools/run_tests.sh "$@"
