"""Peak memory of the largest process of `gistill summarize`, at 10,000 and 100,000 rows.

A ratio near 1 means that rows are not kept.

Most rows are one short sentence, which the model need not rewrite, so that the run takes minutes. One in 1,000 is a
story that it does summarize. Every row has a word of its own, so that a cache without a bound would show.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (10_000, 100_000)
STORY = " The council voted to build a second bridge over the river. Work starts in May and will take two years."


def peak_mebibytes(rows: int, folder: Path) -> float:
    table, output = folder / f"{rows}.jsonl", folder / f"{rows}-summaries.jsonl"
    with table.open("w") as file:
        for number in range(rows):
            text = f"Meeting {number} moved to Friday.{STORY * (number % 1000 == 0)}"
            print(json.dumps({"id": number, "text": text, "note": f"{number:>200}"}), file=file)
    process = subprocess.Popen([sys.executable, "-m", "gistill", "summarize", table, "--output", output])
    _, status, usage = os.wait4(process.pid, 0)
    with output.open("rb") as file:
        if status or sum(1 for _ in file) != rows:
            sys.exit(f"the run on {rows:,} rows failed")
    return usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def main() -> None:
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in SIZES:
            peaks.append(peak_mebibytes(rows, Path(folder)))
            print(f"{rows:>7,} rows: {peaks[-1]:.1f} MiB", flush=True)
    print(f"ratio: {peaks[-1] / peaks[0]:.3f}")


if __name__ == "__main__":
    main()
