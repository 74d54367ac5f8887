"""Times Par programs beside hand-written OpenMP, MPI and gfortran, and `parc run` as a whole.

To add a kernel, add NAME.par and NAME.c to this folder; sides.py says what they print.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import sides
from sides import FOLDER, GFORTRAN, MPI, NO_ELIM, OPENMP, PAR, PAR_ON_RANKS, UNCHECKED
from sides import Settings, Side

HEADING = f"""
{"":<28}{"seconds":^16}{"":>7}{"share of peak":^16}{"megabytes":^14}{"seconds":>8}
{"kernel":<28}{"Par":>8}{"OpenMP":>8}{"speed":>7}{"bytes":>8}{"flops":>8}{"Par":>7}{"OpenMP":>7}\
{"compile":>8}"""
LEGEND = """
Speed is OpenMP's time over Par's. A share counts the bytes and flops of the plain algorithm in
Par's time, so reuse of the cache can take it past 100%. gfortran runs on one thread. No program is
seen to use less memory than this script, which starts it."""


def measure_peaks(settings: Settings) -> list[float]:
    """Bytes and floating-point operations per second."""
    executable = settings.scratch / "machine"
    subprocess.run([*sides.C_COMPILER, FOLDER / "machine.c", "-o", executable, "-lm"], check=True)
    words, _ = sides.execute(executable, settings.threads)
    return [float(word) for word in words]


def print_row(label: str, row: dict[str, Side], peaks: list[float]) -> None:
    ours, theirs = row[PAR].best, row[OPENMP].best
    shares = "".join(
        f"{work / ours.seconds / peak:>8.0%}" if work else f"{'-':>8}"
        for work, peak in zip(theirs.work, peaks)
    )
    print(
        f"{label:<28}{ours.seconds:>8.3f}{theirs.seconds:>8.3f}"
        f"{theirs.seconds / ours.seconds:>6.2f}x{shares}"
        f"{ours.megabytes:>7.0f}{theirs.megabytes:>7.0f}{row[PAR].compile_seconds:>8.2f}"
    )
    for name, side in row.items():
        if name not in (PAR, OPENMP):
            seconds = side.best.seconds
            print(f"  {name:<26}{seconds:>8.3f}{'':>8}{theirs.seconds / seconds:>6.2f}x")


def mean_ratio(rows: list[dict[str, Side]], slower: str, faster: str) -> float:
    return geometric_mean(
        row[slower].best.seconds / row[faster].best.seconds
        for row in rows
        if slower in row and faster in row
    )


def faults_of(kernel: str, row: dict[str, Side], broken: list[str]) -> list[str]:
    faults = [f"{kernel}: the side {name} could not be built" for name in broken]
    results = {(name, run.checksum) for name, side in row.items() for run in side.runs}
    if len({checksum for _, checksum in results}) > 1:
        faults.append(f"{kernel}: the results differ: {sorted(results)}")
    return faults


def compare(kernels: list[str], settings: Settings) -> bool:
    """Prints the table, and tells whether every side was built and gave its kernel's checksum."""
    peaks = measure_peaks(settings)
    print(
        f"{settings.threads} threads, best of {settings.runs}. Measured peaks: "
        f"{peaks[0] / 1e9:.1f} GB/s, {peaks[1] / 1e9:.1f} Gflop/s without FMA.\n{HEADING}"
    )
    rows: list[dict[str, Side]] = []
    faults: list[str] = []
    for kernel in kernels:
        for size in sides.sizes_of(kernel):
            row, broken = sides.measure(sides.commands_for(kernel, size, settings), settings)
            faults += faults_of(kernel, row, broken)
            if PAR in row and OPENMP in row:
                print_row(f"{kernel} {size}", row, peaks)
                rows.append(row)

    if rows:
        print(f"{'geometric mean':<44}{mean_ratio(rows, OPENMP, PAR):>6.2f}x")
    if rows and settings.with_options:
        print(f"{'cost of the checks':<44}{mean_ratio(rows, PAR, UNCHECKED) - 1:>+7.0%}")
        print(f"{'speed over ' + NO_ELIM:<44}{mean_ratio(rows, NO_ELIM, PAR):>6.2f}x")
    print(LEGEND)
    print("\n".join(faults) or "All sides gave equal results.")
    return not faults


def compare_fortran(sources: list[Path], settings: Settings) -> bool:
    """Likewise, for one source under two compilers."""
    print(f"\n{'Fortran, in seconds':<28}{'Par':>8}{GFORTRAN:>9}{'speed':>7}")
    faults: list[str] = []
    for source in sources:
        row, broken = sides.measure(sides.fortran_commands(source, settings), settings)
        faults += faults_of(source.stem, row, broken)
        for name in [] if broken else [name for name in row if name != GFORTRAN]:
            ours, theirs = row[name].best.seconds, row[GFORTRAN].best.seconds
            label = source.stem if name == PAR else f"  {name}"
            print(f"{label:<28}{ours:>8.3f}{theirs:>9.3f}{theirs / ours:>6.2f}x")
    print("\n".join(faults) or "Both compilers gave equal results.")
    return not faults


def compare_with_mpi(title: str, kernels: list[str], side: str, settings: Settings) -> bool:
    """Likewise, beside the same scheme written with MPI."""
    print(f"\n{title + ', in seconds':<28}{'Par':>8}{MPI:>9}{'speed':>7}")
    faults: list[str] = []
    for kernel in kernels:
        for size in sides.sizes_of(kernel):
            row, broken = sides.measure(sides.mpi_commands(kernel, size, side, settings), settings)
            faults += faults_of(kernel, row, broken)
            if not broken:
                ours, theirs = row[side].best.seconds, row[MPI].best.seconds
                print(f"{kernel + ' ' + size:<28}{ours:>8.3f}{theirs:>9.3f}{theirs / ours:>6.2f}x")
    print("\n".join(faults) or "Both sides gave equal results.")
    return not faults


def time_run(cache: Path, settings: Settings) -> float:
    start = time.perf_counter()
    subprocess.run(
        [settings.parc, "run", FOLDER / "start-up.par", "--threads", str(settings.threads)],
        env=os.environ | {"XDG_CACHE_HOME": str(cache)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - start


def time_start_up(settings: Settings) -> None:
    caches = [settings.scratch / f"cache-{run}" for run in range(settings.runs)]
    new = min(time_run(cache, settings) for cache in caches)
    cached = min(time_run(cache, settings) for cache in caches)
    print(f"parc run, 100 lines: {new * 1000:.0f} ms when new, {cached * 1000:.1f} ms when cached.")


def count_barriers(settings: Settings) -> None:
    before = after = 0
    for sample in sorted((FOLDER.parent / "samples").glob("*.par")):
        explained = subprocess.check_output([settings.parc, "explain", sample, "--json"])
        for forall in json.loads(explained)["foralls"]:
            before += forall["sync_points"]
            after += forall["barriers"]
    print(f"samples/: {before - after} of {before} barriers removed ({1 - after / before:.0%}).")


OTHER_PARTS = {"start-up": time_start_up, "barriers": count_barriers}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    fortran = sides.fortran_kernels()
    on_ranks = [*sides.kernels_in("mpi"), *sides.kernels_in("nets")]
    known = [*sides.kernels(), "fortran", *(each.stem for each in fortran), "nets"]
    known += ["mpi", *on_ranks, *OTHER_PARTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="from: " + ", ".join(known))
    parser.add_argument("--parc", type=Path, default=FOLDER.parent / "build" / "parc")
    parser.add_argument("--threads", type=positive, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=positive, default=5, help="the best of these counts")
    parser.add_argument("--options", action="store_true", help=f"add {UNCHECKED} and {NO_ELIM}")
    given = parser.parse_args()
    names = given.names or known
    for name in names:
        if name not in known:
            parser.error(f"there is no benchmark {name}")

    with tempfile.TemporaryDirectory() as folder:
        parc = given.parc.resolve()
        settings = Settings(parc, given.threads, given.runs, given.options, Path(folder))
        kernels = [name for name in names if name in sides.kernels()]
        sound = not kernels or compare(kernels, settings)
        if sources := [each for each in fortran if each.stem in names or "fortran" in names]:
            sound &= compare_fortran(sources, settings)
        if "nets" in names:
            sound &= compare_with_mpi("Nets", sides.kernels_in("nets"), PAR, settings)
        if kernels := [each for each in on_ranks if each in names or "mpi" in names]:
            sound &= compare_with_mpi(f"{settings.threads} ranks", kernels, PAR_ON_RANKS, settings)
        for name, part in OTHER_PARTS.items():
            if name in names:
                part(settings)
    return 0 if sound else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"bench: {failure}")
