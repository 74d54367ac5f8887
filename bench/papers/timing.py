"""Times `parc net` as a whole on large networks: seconds, memory, and hops a second."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from parc import option_parser

CASES = [
    "debruijn:8192 --route random",
    "benes:65536 --route random",
    "benes:65536,k=16 --route random",
    "benes:59049,k=3 --route random",
    "debruijn:65536",
    "ring:4096 --route random --no-paths",
    "torus:256x256 --route random --no-paths",
    "hypercube:1024 --route all-to-all --no-paths",
    "benes:1024 --route all-to-all --no-paths",
    "dragon:1024 --route all-to-all --no-paths",
    "debruijn:65536 --route random --no-paths",
    "triton1 --route all-to-all --repeat 4 --no-paths",
]


def measure(parc: Path, case: str) -> str:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([parc, "net", *case.split(), "--json"], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise SystemExit(f"parc net {case} failed")
        output.seek(0)
        # Reading the paths would make this script, and so its next child, look large.
        facts = json.loads(output.read(4096).split(b', "paths"')[0].rstrip(b"}\n") + b"}")
    hops = facts.get("mean_hops", 0) * facts.get("delivered", 0)
    rate = f"{hops / seconds / 1e6:.1f}" if hops else ""
    return f"| `{case}` | {seconds:.2f} | {usage.ru_maxrss / 1024:.0f} | {rate} |"


def main() -> None:
    parc = option_parser(__doc__).parse_args().parc
    print("| `parc net … --json` | Seconds | MB | Million hops a second |\n|---|---|---|---|")
    for case in CASES:
        print(measure(parc, case), flush=True)


if __name__ == "__main__":
    main()
