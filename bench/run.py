"""Times Par programs beside hand-written OpenMP, and `parc run` from start to finish.

A kernel is a pair of files in this folder, NAME.par and NAME.c. Each times its own work, and prints
the seconds and a checksum. A comment such as `(* sizes: N=1000 N=10000 *)` in NAME.par asks for one
row for each definition, which both sides get with -D.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
C_FLAGS = ["-O3", "-march=native", "-ffp-contract=off", "-fno-math-errno", "-fopenmp"]
START_UP = "start-up"


@dataclass(frozen=True)
class Settings:
    parc: Path
    threads: int
    runs: int
    scratch: Path


@dataclass(frozen=True, order=True)
class Measurement:
    seconds: float
    checksum: str
    megabytes: float


def measure(executable: Path, threads: int) -> Measurement:
    environment = os.environ | {"PAR_THREADS": str(threads), "OMP_NUM_THREADS": str(threads)}
    with subprocess.Popen([executable], env=environment, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)  # the only wait that tells this child's memory
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise subprocess.CalledProcessError(child.returncode, executable.name)
    seconds, checksum = output.split()
    return Measurement(float(seconds), checksum, usage.ru_maxrss / 1024)


def sizes_of(kernel: str) -> list[str]:
    found = re.search(r"\(\* sizes: (.*?) \*\)", (FOLDER / f"{kernel}.par").read_text())
    return found[1].split() if found else [""]


def compare(kernel: str, size: str, settings: Settings) -> bool:
    """Prints one row, and tells whether all runs of both sides gave one checksum."""
    par, openmp = settings.scratch / f"{kernel}-par", settings.scratch / f"{kernel}-openmp"
    define = ["-D", size] if size else []
    source = FOLDER / kernel
    compiler = os.environ.get("CC", "cc")
    subprocess.run([settings.parc, "build", f"{source}.par", *define, "-o", par], check=True)
    subprocess.run([compiler, *C_FLAGS, *define, f"{source}.c", "-o", openmp, "-lm"], check=True)

    # The sides alternate, so that a slow spell of the machine falls on both.
    pairs = [
        (measure(par, settings.threads), measure(openmp, settings.threads))
        for _ in range(settings.runs)
    ]
    ours = min(pair[0] for pair in pairs)
    theirs = min(pair[1] for pair in pairs)
    checksums = sorted({run.checksum for pair in pairs for run in pair})
    verdict = "equal" if len(checksums) == 1 else "DIFFER: " + " ".join(checksums)
    print(
        f"{kernel + ' ' + size:<26}{ours.seconds:>9.3f}{theirs.seconds:>10.3f}"
        f"{theirs.seconds / ours.seconds:>8.2f}x{ours.megabytes:>9.0f}{theirs.megabytes:>11.0f}"
        f"  {verdict}",
        flush=True,
    )
    return len(checksums) == 1


def time_run(cache: Path, settings: Settings) -> float:
    start = time.perf_counter()
    subprocess.run(
        [settings.parc, "run", FOLDER / f"{START_UP}.par", "--threads", str(settings.threads)],
        env=os.environ | {"XDG_CACHE_HOME": str(cache)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - start


def time_start_up(settings: Settings) -> None:
    caches = [settings.scratch / f"cache-{run}" for run in range(settings.runs)]
    new = min(time_run(cache, settings) for cache in caches)
    cached = min(time_run(cache, settings) for cache in caches)
    print(f"\nparc run, 100 lines: {new * 1000:.0f} ms when new, {cached * 1000:.1f} ms when cached")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    known = sorted(path.stem for path in FOLDER.glob("*.c")) + [START_UP]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="KERNEL", help="from: " + ", ".join(known))
    parser.add_argument("--parc", type=Path, default=FOLDER.parent / "build" / "parc")
    parser.add_argument("--threads", type=positive, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=positive, default=7, help="the best of these counts")
    options = parser.parse_args()
    names = options.names or known
    for name in names:
        if name not in known:
            parser.error(f"there is no kernel {name}")

    kernels = [name for name in names if name != START_UP]
    print(f"{options.threads} threads, best of {options.runs}; a speed above 1 means Par is faster")
    if kernels:
        print(
            f"\n{'kernel':<26}{'Par s':>9}{'OpenMP s':>10}{'speed':>9}{'Par MB':>9}{'OpenMP MB':>11}"
            "  results"
        )
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(options.parc.resolve(), options.threads, options.runs, Path(scratch))
        agreed = [compare(kernel, size, settings) for kernel in kernels for size in sizes_of(kernel)]
        if START_UP in names:
            time_start_up(settings)
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"bench: {failure}")
