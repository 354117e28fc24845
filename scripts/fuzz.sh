#!/usr/bin/env bash
# Usage: fuzz.sh BUILD_FOLDER [SECONDS [TARGET...]]
# Fuzzes each target in turn, and stops at the first finding. What was learnt stays in the folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$1
seconds=${2:-300}
targets=("${@:3}")
fuzzer=$build/bin/tilelife_fuzzer
[[ $seconds =~ ^[1-9][0-9]*$ ]] || { echo "fuzz: '$seconds' is not a number of seconds" >&2 && exit 2; }
[[ ${#targets[@]} != 0 ]] || mapfile -t targets < <("$fuzzer")

TIMEFORMAT='%0U s user, %0S s system'
for target in "${targets[@]}"; do
  if ! "$fuzzer" | grep -Fx -- "$target" >/dev/null; then
    echo "fuzz: unknown target '$target'; choose from $("$fuzzer" | xargs)" >&2
    exit 2
  fi
  log=$build/$target.log
  mkdir -p "$build/corpus/$target" "$build/findings"
  if ! { time "$fuzzer" "--target=$target" -max_total_time="$seconds" -max_len=4096 -timeout=120 \
    -dict="$root/tests/fuzz/words.dict" -artifact_prefix="$build/findings/$target-" \
    "$build/corpus/$target" "$root"/tests/data/{cases,written,fuzz}; } >"$log" 2>&1; then
    tail -n 60 "$log" >&2
    exit 1
  fi
  echo "$target: $(tail -n 2 "$log" | paste -sd ';' | sed 's/;/; /')"
done
