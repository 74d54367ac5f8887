"""The sides of a kernel, and how they are built and measured.

A kernel is NAME.par beside NAME.c, with OpenMP. NAME.ispc (linked into NAME.c, which then sees
WITH_ISPC) and NAME.f90 add further sides. Each side times its own work, and prints the seconds and
a checksum; the C side adds the bytes and the operations of the algorithm. A comment such as
`(* sizes: N=1000 N=10000 *)` in NAME.par asks for a row for each definition, given with -D.
Each file in fortran/ is a kernel too, whose sides parc and gfortran build from that one source.
In nets/ the C side is written with MPI, and has as many ranks as Par has threads. So it is in
mpi/, where Par runs on ranks too, and where NAME.par may be the one of this folder.
"""

import os
import re
import shutil
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
EXACT = ["-O3", "-march=native", "-ffp-contract=off"]
C_COMPILER = [os.environ.get("CC", "cc"), *EXACT, "-fno-math-errno", "-fopenmp"]
PATIENCE = 4.0  # seconds of work, after which a side is not run again

PAR, OPENMP, UNCHECKED, NO_ELIM = "Par", "OpenMP", "--unchecked", "--no-elim"
GFORTRAN, MPI, PAR_ON_RANKS = "gfortran", "MPI", "Par on ranks"
ISPC, FROM_FORTRAN = "ispc", "Par from Fortran"
# The ranks run on this machine, and talk through shared memory.
MPIRUN = "mpirun --allow-run-as-root --use-hwthread-cpus --oversubscribe --mca btl self,vader -n"

Commands = dict[str, list[str]]  # for each side, the command that builds it, but for its -o


@dataclass(frozen=True)
class Settings:
    parc: Path
    threads: int
    runs: int
    with_options: bool
    scratch: Path


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    checksum: str
    megabytes: float
    work: list[float]


@dataclass
class Side:
    executable: Path
    compile_seconds: float
    runs: list[Run] = field(default_factory=list)

    @property
    def best(self) -> Run:
        return min(self.runs)


def kernels() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.c") if path.with_suffix(".par").exists())


def par_source(kernel: str) -> Path:
    own = FOLDER / f"{kernel}.par"
    return own if own.exists() else FOLDER / own.name


def sizes_of(kernel: str) -> list[str]:
    found = re.search(r"\(\* sizes: (.*?) \*\)", par_source(kernel).read_text())
    return found[1].split() if found else [""]


def execute(executable: Path, threads: int, side: str = PAR) -> tuple[list[str], float]:
    """The words that a program prints, and its peak memory in megabytes."""
    launcher = f"{MPIRUN} {threads}".split() if side in (MPI, PAR_ON_RANKS) else []
    each = "1" if launcher else str(threads)
    variables = os.environ | {"PAR_THREADS": each, "OMP_NUM_THREADS": each}
    command = [*launcher, str(executable)]
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)  # the only wait that tells this child's memory
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise subprocess.CalledProcessError(child.returncode, executable.name)
    return output.split(), usage.ru_maxrss / 1024


def commands_for(kernel: str, size: str, settings: Settings) -> Commands:
    source = FOLDER / kernel
    define = ["-D", size] if size else []
    parc = [str(settings.parc), "build"]
    commands = {
        PAR: [*parc, f"{source}.par", *define],
        OPENMP: [*C_COMPILER, *define, f"{source}.c", "-lm"],
    }
    if settings.with_options:
        commands |= {option: [*commands[PAR], option] for option in (UNCHECKED, NO_ELIM)}
    if source.with_suffix(".ispc").exists() and shutil.which("ispc"):
        compiled = str(settings.scratch / f"{kernel}.o")
        ispc = ["ispc", "-O3", "--target=host", "--opt=disable-fma", "--pic"]
        subprocess.run([*ispc, f"{source}.ispc", "-o", compiled], check=True)
        commands[ISPC] = [*commands[OPENMP], "-DWITH_ISPC", compiled]
    if source.with_suffix(".f90").exists():
        commands[FROM_FORTRAN] = [*parc, f"{source}.f90"]
        commands[GFORTRAN] = ["gfortran", *EXACT, f"{source}.f90"]
    return commands


def fortran_kernels() -> list[Path]:
    return sorted((FOLDER / "fortran").iterdir())


def fortran_commands(source: Path, settings: Settings) -> Commands:
    """gfortran may fuse operations here, as it does for its users."""
    parc = [str(settings.parc), "build", str(source)]
    commands = {PAR: parc, GFORTRAN: ["gfortran", "-w", "-O3", "-march=native", str(source)]}
    return commands | ({UNCHECKED: [*parc, UNCHECKED]} if settings.with_options else {})


def kernels_in(folder: str) -> list[str]:
    return sorted(f"{folder}/{path.stem}" for path in (FOLDER / folder).glob("*.c"))


def mpi_commands(kernel: str, size: str, ours: str, settings: Settings) -> Commands:
    define = ["-D", size] if size else []
    parc = [str(settings.parc), "build", "--target", "mpi" if ours == PAR_ON_RANKS else "threads"]
    return {
        ours: [*parc, str(par_source(kernel)), "-I", str(FOLDER), *define],
        MPI: ["mpicc", *C_COMPILER[1:], *define, f"{FOLDER / kernel}.c", "-lm"],
    }


def measure(commands: Commands, settings: Settings) -> tuple[dict[str, Side], list[str]]:
    """The sides with their runs, and the names of those that could not be built."""
    environment = os.environ | {"XDG_CACHE_HOME": str(settings.scratch / "cache")}
    sides: dict[str, Side] = {}
    broken: list[str] = []
    for number, (name, command) in enumerate(commands.items()):
        executable = settings.scratch / f"side-{number}"
        start = time.perf_counter()
        if subprocess.run([*command, "-o", str(executable)], env=environment).returncode == 0:
            sides[name] = Side(executable, time.perf_counter() - start)
        else:
            broken.append(name)

    # The sides alternate, so that a slow spell of the machine falls on all of them.
    for _ in range(settings.runs):
        for name, side in sides.items():
            if sum(run.seconds for run in side.runs) < PATIENCE:
                words, megabytes = execute(side.executable, settings.threads, name)
                seconds, checksum, *work = words
                side.runs.append(Run(float(seconds), checksum, megabytes, [*map(float, work)]))
    return sides, broken
