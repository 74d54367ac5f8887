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
from sides import FOLDER, FROM_FORTRAN, GFORTRAN, ISPC, MPI, NO_ELIM, OPENMP, PAR, PAR_ON_RANKS
from sides import UNCHECKED, Settings, Side

Row = dict[str, Side]
KERNEL_COLUMNS = ["Kernel", "N", "Par, s", "OpenMP, s", "Speed"]
KERNEL_COLUMNS += ["Share of bandwidth", "Share of arithmetic", "MB, Par / OpenMP"]


def print_line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*columns: str) -> None:
    """The tables are Markdown, as docs/performance.md has them."""
    print()
    print_line(*columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def size_text(definitions: str) -> str:
    value = definitions.removeprefix("N=")
    return f"{int(value):,}" if value.isdigit() else definitions


def times(row: Row, ours: str, theirs: str) -> list[str]:
    own, other = row[ours].best.seconds, row[theirs].best.seconds
    return [f"{own:.3f}", f"{other:.3f}", f"{other / own:.2f}×"]


def measure_peaks(settings: Settings) -> list[float]:
    """Bytes and floating-point operations per second."""
    executable = settings.scratch / "machine"
    subprocess.run([*sides.C_COMPILER, FOLDER / "machine.c", "-o", executable, "-lm"], check=True)
    words, _ = sides.execute(executable, settings.threads)
    return [float(word) for word in words]


def print_kernel(kernel: str, size: str, row: Row, peaks: list[float]) -> None:
    ours, theirs = row[PAR].best, row[OPENMP].best
    *seconds, speed = times(row, PAR, OPENMP)
    shares = [
        f"{work / ours.seconds / peak:.0%}" if work else ""
        for work, peak in zip(theirs.work, peaks)
    ]
    memory = f"{ours.megabytes:.0f} / {theirs.megabytes:.0f}"
    print_line(f"`{kernel}`", size_text(size), *seconds, f"**{speed}**", *shares, memory)


def mean_ratio(rows: list[Row], slower: str, faster: str) -> float:
    return geometric_mean(
        row[slower].best.seconds / row[faster].best.seconds
        for row in rows
        if slower in row and faster in row
    )


def faults_of(kernel: str, row: Row, broken: list[str]) -> list[str]:
    faults = [f"{kernel}: the side {name} could not be built" for name in broken]
    results = {(name, run.checksum) for name, side in row.items() for run in side.runs}
    if len({checksum for _, checksum in results}) > 1:
        faults.append(f"{kernel}: the results differ: {sorted(results)}")
    return faults


def print_summary(rows: dict[tuple[str, str], Row], settings: Settings) -> None:
    every = list(rows.values())
    print_heading("Over all of them", "")
    print_line("Speed, geometric mean", f"**{mean_ratio(every, OPENMP, PAR):.2f}×**")
    if settings.with_options:
        checks, gain = mean_ratio(every, PAR, UNCHECKED) - 1, mean_ratio(every, NO_ELIM, PAR)
        print_line(f"Time of the checks, against `{UNCHECKED}`, geometric mean", f"{checks:+.0%}")
        print_line(f"Speed over `{NO_ELIM}`, geometric mean", f"{gain:.2f}×")
    print_line("Longest compilation", f"{max(row[PAR].compile_seconds for row in every):.2f} s")
    for (kernel, _), row in rows.items():
        for ours, theirs in [(PAR, ISPC), (FROM_FORTRAN, OPENMP), (FROM_FORTRAN, GFORTRAN)]:
            if ours in row and theirs in row:
                notation = " in Fortran" if ours == FROM_FORTRAN else ""
                print_line(f"`{kernel}`{notation} against {theirs}", times(row, ours, theirs)[-1])


def compare(kernels: list[str], settings: Settings) -> list[str]:
    """Prints the tables. Returns the sides that were not built, or gave another checksum."""
    peaks = measure_peaks(settings)
    print(
        f"{settings.threads} threads, best of {settings.runs}. Measured peaks: "
        f"{peaks[0] / 1e9:.1f} GB/s, {peaks[1] / 1e9:.1f} Gflop/s without FMA."
    )
    print_heading(*KERNEL_COLUMNS)
    rows: dict[tuple[str, str], Row] = {}
    faults: list[str] = []
    for kernel in kernels:
        for size in sides.sizes_of(kernel):
            row, broken = sides.measure(sides.commands_for(kernel, size, settings), settings)
            faults += faults_of(kernel, row, broken)
            if PAR in row and OPENMP in row:
                print_kernel(kernel, size, row, peaks)
                rows[kernel, size] = row
    if rows:
        print_summary(rows, settings)
    return faults


def compare_fortran(sources: list[Path], settings: Settings) -> list[str]:
    """Likewise, for one source under two compilers."""
    unchecked = [f"Speed with `{UNCHECKED}`"] if settings.with_options else []
    print_heading("Kernel", "Par, s", f"{GFORTRAN}, s", "Speed", *unchecked)
    faults: list[str] = []
    for source in sources:
        row, broken = sides.measure(sides.fortran_commands(source, settings), settings)
        faults += faults_of(source.stem, row, broken)
        if not broken:
            further = times(row, UNCHECKED, GFORTRAN)[-1:] if unchecked else []
            print_line(f"`{source.stem}`", *times(row, PAR, GFORTRAN), *further)
    return faults


def compare_with_mpi(kernels: list[str], side: str, settings: Settings) -> list[str]:
    """Likewise, beside the same scheme written with MPI."""
    print_heading("Kernel", "N", f"{side}, s", f"{MPI}, s", "Speed")
    faults: list[str] = []
    for kernel in kernels:
        for size in sides.sizes_of(kernel):
            row, broken = sides.measure(sides.mpi_commands(kernel, size, side, settings), settings)
            faults += faults_of(kernel, row, broken)
            if not broken:
                print_line(f"`{kernel}`", size_text(size), *times(row, side, MPI))
    return faults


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
    print_line("`parc run` of 100 lines, new / cached", f"{new * 1e3:.0f} / {cached * 1e3:.0f} ms")


def count_barriers(settings: Settings) -> None:
    before = after = 0
    for sample in sorted((FOLDER.parent / "samples").glob("*.par")):
        explained = subprocess.check_output([settings.parc, "explain", sample, "--json"])
        for forall in json.loads(explained)["foralls"]:
            before += forall["sync_points"]
            after += forall["barriers"]
    print_line("Barriers removed in the Modula samples", f"{before - after} of {before}")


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
        faults = compare(kernels, settings) if kernels else []
        parts = [part for name, part in OTHER_PARTS.items() if name in names]
        if parts and not kernels:
            print_heading("Over all of them", "")
        for part in parts:
            part(settings)
        if sources := [each for each in fortran if each.stem in names or "fortran" in names]:
            faults += compare_fortran(sources, settings)
        if "nets" in names:
            faults += compare_with_mpi(sides.kernels_in("nets"), PAR, settings)
        if kernels := [each for each in on_ranks if each in names or "mpi" in names]:
            faults += compare_with_mpi(kernels, PAR_ON_RANKS, settings)
    print("", *(faults or ["All sides gave equal results."]), sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"bench: {failure}")
