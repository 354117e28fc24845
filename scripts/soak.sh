#!/usr/bin/env bash
# Usage: soak.sh ENGINE_TESTS CASES
# Shares the soak's cases among the processors. A failure names the case, so it can be run alone.
set -euo pipefail

program=$1
cases=$2
batch=500

for ((first = 1; first <= cases; first += batch)); do
  echo "$first..$((first + batch - 1 < cases ? first + batch - 1 : cases))"
done | {
  # Status 255 makes xargs start no more batches.
  # shellcheck disable=SC2016
  xargs --max-procs="$(nproc)" --max-args=1 bash -c '
    if report=$(TILELIFE_SOAK=$1 "$0" --gtest_filter="Soak.*" --gtest_brief=1 2>&1) &&
      [[ $report == *"PASSED  ] 1 test"* ]]; then
      echo "soak: cases $1 agree"
    else
      printf "%s\nsoak: a case in %s failed\n" "$report" "$1" >&2
      exit 255
    fi' "$program"
} || exit 1
echo "soak: all $cases cases agree with the reference"
