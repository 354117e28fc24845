#!/usr/bin/env bash
# Usage: tilelife-check-gpu [DEVICE]
# Verifies the gpu engine on this device, by default 0, and only then benchmarks it. On a GPU of
# NVIDIA's it does the same for the kernel with inline PTX. It runs the tilelife that lies beside it,
# or the program that TILELIFE names. SIDE is the side of the large board.
set -euo pipefail

tilelife=${TILELIFE:-$(dirname "$(readlink -f "$0")")/tilelife}
device=${1:-0}
side=${SIDE:-65536}
on_device=(--engine gpu --device "$device")

digest() { "$tilelife" run --random 0.37 --json "$@" | grep -o '"digest":"[0-9a-f]*"'; }

# The suite's boards are small. These have many tiles and launches, and a last word that is not full.
compare_with_packed() {
  local board=(--size "$((side - 3))x$((side / 4 + 5))" "$@") expected actual
  expected=$(digest "${board[@]}" --engine packed)
  actual=$(digest "${board[@]}" "${on_device[@]}")
  [[ $actual == "$expected" ]] || { echo "gpu differs from packed: ${board[*]}" >&2 && exit 1; }
  echo "OK: gpu agrees with packed: ${board[*]}"
}

"$tilelife" info
kernels=(unrolled)
if [[ $("$tilelife" info | grep "^device $device ") == *NVIDIA* ]]; then kernels+=(ptx); fi

for kernel in "${kernels[@]}"; do
  export TILELIFE_GPU_KERNEL=$kernel
  printf '\nThe kernel %s\n' "$kernel"
  for rule in B3/S23 B2-a3j/S12ek4-qt; do "$tilelife" verify "${on_device[@]}" --rule $rule; done
  compare_with_packed --boundary dead -g 100
  compare_with_packed --boundary torus -g 100
  compare_with_packed --boundary torus -g 3 --flip-probability 0.01
  "$tilelife" bench "${on_device[@]}" --size "$side" --threads 1 --generations 1024
done
