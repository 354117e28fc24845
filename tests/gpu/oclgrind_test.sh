#!/usr/bin/env bash
# Usage: oclgrind_test.sh GPU_TESTS
# Runs the tests of small boards on Oclgrind's simulated device, which looks for races and stray
# accesses. It reports them in a log, and not in its status.
set -euo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT

# The oclgrind command works only on programs that are linked with OpenCL, so this uses its driver.
# It cannot run the funnel shifts that its own optimiser makes.
OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so OCLGRIND_LOG=$log OCLGRIND_CHECK_API=1 \
  OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_BUILD_OPTIONS=-cl-opt-disable \
  TILELIFE_REQUIRE_TOOLS=1 \
  "$1" --gtest_brief=1 --gtest_filter='Gpu.StepsBoards*:Gpu.Measures*:Gpu.Noise*'
[[ ! -s $log ]] || { head -n 60 "$log" >&2 && exit 1; }
echo "oclgrind: no faults"
