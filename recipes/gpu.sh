#!/usr/bin/env bash
# On a machine with a GPU: check the CUDA path, train both bundled models, and score them.
#
#   recipes/gpu.sh DATA [MINUTES]
#
# Without the hub, bring the files that `python recipes/vectors.py data` writes.
set -euo pipefail
cd "$(dirname "$0")/.."
data=$1 minutes=${2:-6}

pytest tests/training/test_train.py -k gpu

for model in en zh; do
  vectors=()
  [ -f "data/$model.vec.gz" ] && vectors=(--vectors "data/$model.vec.gz")
  python recipes/bundled.py "$model" --data "$data" --minutes "$minutes" "${vectors[@]}" &
  jobs+=($!)
done
for job in "${jobs[@]}"; do wait "$job"; done

python benchmarks/quality.py "$data" news papers chinese
