"""Peak memory of the largest process of `gistill summarize`, at 10,000 and 100,000 rows.

A ratio near 1 means that rows are not kept.

Most rows are one short sentence, which is returned as it is. One in 1,000 is a story that is summarized.
Every row has a word of its own, so that a cache without a bound would show.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from measuring import summaries_in, timed

SIZES = (10_000, 100_000)
STORY = " The council voted to build a second bridge over the river. Work starts in May and will take two years."


def peak_mebibytes(rows: int, folder: Path) -> float:
    table, output = folder / f"{rows}.jsonl", folder / f"{rows}-summaries.jsonl"
    with table.open("w") as file:
        for number in range(rows):
            text = f"Meeting {number} moved to Friday.{STORY * (number % 1000 == 0)}"
            print(json.dumps({"id": number, "text": text, "note": f"{number:>200}"}), file=file)
    cost = timed(sys.executable, "-m", "gistill", "summarize", table, "--output", output)
    summaries_in(output, rows)
    return cost.megabytes * 1e6 / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a hundredth of the rows")
    peaks, share = [], 100 if parser.parse_args().quick else 1
    with tempfile.TemporaryDirectory() as folder:
        for rows in (size // share for size in SIZES):
            peaks.append(peak_mebibytes(rows, Path(folder)))
            print(f"{rows:>7,} rows: {peaks[-1]:.1f} MiB", flush=True)
    print(f"ratio: {peaks[-1] / peaks[0]:.3f}")


if __name__ == "__main__":
    main()
