#!/bin/sh
# Install the peers into DIR/venv, and convert two hub models to int8 in DIR/models. What is done is skipped.
# PYTHON names the interpreter to build on; the pins were chosen with Python 3.11.
set -eu

if [ $# -ne 1 ]; then
    echo "usage: $0 DIR" >&2
    exit 2
fi
bin="$1/venv/bin"

[ -x "$bin/pip" ] || "${PYTHON:-python3}" -m venv "$1/venv"
add() { "$bin/python" -m pip install --quiet "$@"; }
add torch==2.13.0
add --requirement "$(dirname "$0")/requirements.txt"
# It asks for torch below 2.3, and both sides should run on the same torch.
add --no-deps OpenNMT-py==3.5.1

mkdir -p "$1/models"
for name in facebook/bart-large-cnn google-t5/t5-small; do
    folder="$1/models/${name#*/}"
    [ -d "$folder" ] && continue
    echo "Converting $name to int8" >&2
    "$bin/ct2-transformers-converter" --model "$name" --quantization int8 --copy_files tokenizer.json \
        --output_dir "$folder.partial" --force
    # The model's summarization settings are in its config.json, a name that the converter takes for its own file.
    config=$("$bin/python" -c "import huggingface_hub as hub; print(hub.hf_hub_download('$name', 'config.json'))")
    cp "$config" "$folder.partial/hub_config.json"
    mv "$folder.partial" "$folder"
done
