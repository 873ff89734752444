#!/usr/bin/env bash
# On a machine with a GPU: check the CUDA path, train and score both bundled models, and run the papers' tables.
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

# Both go on where they stopped, so a short lease loses nothing.
python experiments/gign_table2.py "$data/cnndm" --out runs/gign &
python experiments/mls_table1.py "$data/lcsts" --more "$data"/zh-* --out runs/mls
wait $!
