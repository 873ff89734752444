#!/usr/bin/env bash
# Check the device, train the Chinese writer, and test the papers' claims. Everything goes under OUT.
#
#   recipes/gpu.sh DATA OUT [PART...]      the parts are check, zh and claims; all by default
#
# It also runs without a GPU, in many core-hours. The same command goes on after a stop.
# JOBS is how many processes share the device, and STEPS=2 makes a trial of it all.
# Without the hub, bring data/en.vec.gz and data/zh.vec.gz, which recipes/vectors.py writes.
set -euo pipefail
data=$(realpath "$1") out=$(realpath -m "$2") jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
shift 2
(($#)) || set -- check zh claims
cd "$(dirname "$0")/.."
export OMP_NUM_THREADS=1

vectors() {
  mkdir -p data
  [ -f data/en.vec.gz ] || python recipes/vectors.py sentence-transformers/all-MiniLM-L6-v2 data/en.vec.gz "$data/dialogsum"
  [ -f data/zh.vec.gz ] ||
    python recipes/vectors.py google-bert/bert-base-chinese data/zh.vec.gz "$data"/{zh-baidu,zh-cctv,zh-chinanews,csl} --size 160
}

check() {
  python recipes/check_device.py "$data" --jobs "$jobs"
  python -m pytest -q tests/training/test_replay.py
}

zh() {
  vectors
  python recipes/bundled.py zh --data "$data" --runs "$out/runs" --out "$out" --vectors data/zh.vec.gz ${STEPS:+--steps "$STEPS"}
}

claims() {
  vectors
  local each=(--jobs "$jobs" ${STEPS:+--steps "$STEPS" --limit 4 --seeds 1})
  python experiments/gign_parts.py "$data/dialogsum" --out "$out/gign-parts" --vectors data/en.vec.gz "${each[@]}"
  python experiments/mls_parts.py "$data/csl" --out "$out/mls-parts" --vectors data/zh.vec.gz "${each[@]}"
}

# Processes take turns on a GPU, unless NVIDIA's Multi-Process Service lets them run at once. This one ends with the job.
if [ -z "${CUDA_MPS_PIPE_DIRECTORY:-}" ] && command -v nvidia-cuda-mps-control >/dev/null; then
  CUDA_MPS_PIPE_DIRECTORY=$(mktemp -d)
  export CUDA_MPS_PIPE_DIRECTORY CUDA_MPS_LOG_DIRECTORY=$CUDA_MPS_PIPE_DIRECTORY
  nvidia-cuda-mps-control -d && trap 'echo quit | nvidia-cuda-mps-control' EXIT
fi

for part; do
  case $part in
    check | zh | claims) "$part" ;;
    *) echo "error: there is no part \"$part\". Choose from check, zh and claims." >&2 && exit 2 ;;
  esac
done
