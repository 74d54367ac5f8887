"""The MPI target: starting, streams, every way of ending, and what is really distributed."""

import json
import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

from runner.command_case import CommandCase, program
from runner.shell import TIME_LIMIT, Result, Word

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1"]

ECHO = """MODULE Echo;
FROM Args IMPORT GetArg, Narg;
FROM FIO IMPORT StdIn, ReadString;
FROM InOut IMPORT Write, WriteLn, WriteString;
VAR word : ARRAY [0..99] OF CHAR; k : CARDINAL;
BEGIN
  FOR k := 0 TO Narg() - 1 DO
    IF GetArg(word, k) THEN WriteString(word); Write("|") END
  END;
  ReadString(StdIn, word); WriteString(word); WriteLn;
  FOR k := 0 TO 255 DO Write(CHR(k)) END
END Echo.
"""
ALL_BYTES = bytes(range(256)).decode(errors="surrogateescape")

# It says when it has started, and then keeps all ranks at work for ever.
ENDLESS = """MODULE Endless;
FROM FIO IMPORT FlushOutErr;
FROM InOut IMPORT WriteLn, WriteString;
VAR a : ARRAY [0..99999] SPREAD OF REAL;
BEGIN
  LOOP
    FORALL i : [1..99998] IN SYNC a[i] := a[i - 1] * 0.5 + a[i + 1] * 0.25 + 1.0 END;
    IF a[99998] > 0.0 THEN WriteString("at work"); WriteLn; FlushOutErr END
  END
END Endless.
"""


class RanksCase(CommandCase):
    """All tests share one cache, and so compile the transport once."""

    def setUp(self) -> None:
        super().setUp()
        self.variables["XDG_CACHE_HOME"] = str(self.setup.scratch)
        # Shared memory that a killed mpirun leaves behind goes with the test's other files.
        self.variables["OMPI_MCA_btl_vader_backing_directory"] = str(self.setup.new_folder())

    def on_ranks(self, ranks: int, *words: Word, **variables: str) -> Result:
        return self.parc("run", "--target", "mpi", "--ranks", str(ranks), *words, **variables)

    def processes(self) -> dict[int, str]:
        """Those that this test has started, which its own TMPDIR tells, with their names."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                if f"TMPDIR={self.temporary}\0".encode() in (folder / "environ").read_bytes():
                    found[int(folder.name)] = (folder / "comm").read_text().strip()
            except OSError:
                continue
        return found

    def assert_nothing_left(self) -> None:
        self.assertEqual(self.processes(), {})
        self.assertEqual(list(self.temporary.iterdir()), [])

    def statistics(self, result: Result) -> dict[str, int]:
        self.assertEqual(result.status, 0, result.errors)
        return {name: int(n) for name, n in re.findall(r"^(\w+): (\d+)$", result.errors, re.M)}


class Starting(RanksCase):
    def test_without_mpi(self) -> None:
        self.write("p.par", program("WriteInt(7, 0)"))
        self.write("no-headers", "#!/bin/sh\necho 'mpi.h: No such file' >&2\nexit 1\n", 0o755)
        for tools in [{"MPICC": "absent"}, {"MPICC": "./no-headers"}, {"MPIRUN": "absent"}]:
            result = self.on_ranks(2, "p.par", **tools)
            self.assert_fails(result, 2, "libopenmpi-dev and openmpi-bin", *tools)
            self.assertNotIn("mpi.h", result.errors)
        self.assertEqual(self.output("run", "p.par", MPICC="absent", MPIRUN="absent"), "7")

    def test_mpirun_that_cannot_start(self) -> None:
        self.write("p.par", program("WriteInt(7, 0)"))
        self.write("refuses", "#!/bin/sh\necho 'no slots today' >&2\nexit 1\n", 0o755)
        self.assert_fails(self.on_ranks(2, "p.par", MPIRUN="./refuses"), 2, "no slots today")
        self.assert_fails(self.on_ranks(100000, "p.par"), 2, "at most", "parc build")

    def test_arguments_and_streams_are_untouched(self) -> None:
        self.write("echo.par", ECHO)
        words = [":", "-n", "", "a 'b'", "+", "$x"]
        command: list[Word] = [self.setup.parc, "run", "--target", "mpi", "echo.par", "--", *words]
        result = self.setup.run(command, self.folder, self.variables, "typed\n")
        expected = "|".join(["echo.par", *words, "typed\n"]) + ALL_BYTES
        self.assertEqual(result, Result(0, expected, ""))
        self.assert_nothing_left()

    def test_input_from_a_terminal(self) -> None:
        self.write("echo.par", ECHO)
        keyboard, terminal = pty.openpty()
        os.write(keyboard, b"typed\n")
        command = f"exec '{self.setup.parc}' run --target mpi echo.par < {os.ttyname(terminal)}"
        result = self.start("sh", "-c", command)  # opening it makes it the controlling terminal
        os.close(keyboard)
        os.close(terminal)
        self.assertEqual(result, Result(0, f"echo.par|typed\n{ALL_BYTES}", ""))

    def test_the_shell_s_other_children_live_on(self) -> None:
        self.write("p.par", program("WriteInt(7, 0)"))
        command = 'exec "$0" run --target mpi p.par > >(read x; sleep 0.2; echo "$x$x")'
        self.assertEqual(self.start("bash", "-c", command, self.setup.parc), Result(0, "77\n", ""))

    def test_built_program(self) -> None:
        self.write("echo.par", ECHO)
        self.output("build", "--target", "mpi", "echo.par")
        for launcher in [list[str](), [*MPIRUN, "-n", "3"]]:
            result = self.setup.run([*launcher, "./echo", "x"], self.folder, self.variables, "y\n")
            self.assertEqual(result, Result(0, f"./echo|x|y\n{ALL_BYTES}", ""))

    def test_ranks_share_out_the_cpus(self) -> None:
        self.write("p.par", program("WriteInt(7, 0)"))
        cpus = self.statistics(self.parc("run", "--stats", "p.par"))["threads"]
        for ranks, wish, threads in [(1, "", cpus), (2, "", cpus // 2), (3, "5", 5)]:
            counts = self.statistics(self.on_ranks(ranks, "--stats", "p.par", PAR_THREADS=wish))
            self.assertEqual((counts["ranks"], counts["threads"]), (ranks, max(threads, 1)))

    def test_threads_are_not_bound_to_one_core(self) -> None:
        imports = "FROM libc IMPORT system; FROM SYSTEM IMPORT ADR;"
        self.write("p.par", program('system(ADR("nproc"))', imports))
        self.output("build", "--target", "mpi", "p.par")
        result = self.start(*MPIRUN, "--bind-to", "hwthread", "-n", "1", "./p", PAR_THREADS="2")
        self.assertEqual(result, self.start("nproc"))

    def test_bad_setting_is_reported_once(self) -> None:
        self.write("p.par", program("WriteInt(7, 0)"))
        result = self.on_ranks(3, "p.par", PAR_THREADS="many")
        self.assertEqual((result.status, result.errors.count("\n")), (2, 1), result.errors)


class Stopping(RanksCase):
    """From outside."""

    def start_endless(self) -> "subprocess.Popen[Any]":
        self.write("endless.par", ENDLESS)
        job = subprocess.Popen(
            [self.setup.parc, "run", "--target", "mpi", "--ranks", "3", "endless.par"],
            cwd=self.folder,
            env=self.setup.environment() | self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(job.kill)
        assert job.stdout
        self.assertEqual(job.stdout.readline(), "at work\n")
        return job

    def finish(self, job: "subprocess.Popen[Any]") -> tuple[int, str]:
        _, errors = job.communicate(timeout=TIME_LIMIT)
        self.assertEqual(self.processes(), {})
        return job.returncode, errors

    def test_killed_rank_or_mpirun(self) -> None:
        for place in range(3):
            job = self.start_endless()
            os.kill(sorted(set(self.processes()) - {job.pid})[place], signal.SIGKILL)
            message = "endless.par: runtime error: a rank was killed, or MPI failed\n"
            self.assertEqual(self.finish(job), (3, message))

    def test_interrupt(self) -> None:
        job = self.start_endless()
        job.send_signal(signal.SIGTERM)
        self.assertEqual(self.finish(job), (-signal.SIGTERM, ""))
        self.assert_nothing_left()

    def test_killed_parc(self) -> None:
        job = self.start_endless()
        job.kill()
        job.communicate(timeout=TIME_LIMIT)  # which waits for all that have its streams
        deadline = time.monotonic() + TIME_LIMIT
        while self.processes() and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual(self.processes(), {})

    def test_closed_pipe(self) -> None:
        job = self.start_endless()
        assert job.stdout
        job.stdout.close()
        self.assertEqual(self.finish(job), (0, ""))
        self.assert_nothing_left()

    def test_full_disk(self) -> None:
        self.write("p.par", program("WriteInt(7, 0)"))
        result = self.start("sh", "-c", '"$0" run --target mpi p.par > /dev/full', self.setup.parc)
        self.assert_fails(result, 3, "the output cannot be written")
        self.assertEqual(result.errors.count("\n"), 1)


class Failing(RanksCase):
    def check(self, statements: str, status: int, message: str, *words: str) -> None:
        body = f'WriteString("before"); {statements}; WriteString("after")'
        self.write("p.par", program(body, "VAR a, b : ARRAY [0..399] SPREAD OF INTEGER;"))
        result = self.on_ranks(4, "p.par", *words, PAR_GRAIN="0")
        self.assertEqual((result.status, result.output), (status, "before"), result.errors)
        errors = rf"p.par:5:\d+: runtime error: {message}\n" if message else ""
        self.assertRegex(result.errors, rf"\A{errors}\Z")
        self.assert_nothing_left()

    def test_on_all_threads_of_all_ranks(self) -> None:
        statements = "FORALL i : [0..399] IN PARALLEL a[i] := 1 DIV b[i] END"
        self.check(statements, 3, r"division by zero, in process i = \d+", "--threads", "3")

    def test_while_the_others_wait_for_data(self) -> None:
        statements = """FORALL i : [0..399] IN SYNC
            a[i] := 1 DIV (399 - i); b[i] := a[399 - i]; a[i] := b[a[i] MOD 400] END"""
        self.check(statements.replace("\n", ""), 3, "division by zero, in process i = 399")

    def test_while_the_others_never_end(self) -> None:
        statements = "FORALL i : [0..399] IN PARALLEL LOOP a[i] := 1 DIV (200 - i) END END"
        self.check(statements, 3, "division by zero, in process i = 200")

    def test_the_earliest_error_counts_even_if_it_comes_last(self) -> None:
        slow = "IF i = 399 THEN LOOP INC(a[i], 1 + b[i] MOD 2); b[i] := b[i] MOD 7 + 2 END END"
        later = "FORALL i : [0..398] IN SYNC b[i] := 1 DIV b[i] END; HALT"
        statements = f"FORALL i : [0..399] IN PARALLEL a[i] := 2100000000; {slow} END; {later}"
        self.check(statements, 3, "value .* is outside .*, in process i = 399")

    def test_halt_in_a_process(self) -> None:
        statements = "FORALL i : [0..399] IN PARALLEL a[i] := i; IF i = 399 THEN HALT(7) END END"
        self.check(statements, 7, "")


# Blocks of one element or none, reads three places away, and a shift of megabytes.
SIZES = """MODULE Sizes;
FROM InOut IMPORT WriteInt, WriteLn;
VAR one : ARRAY [0..0] SPREAD OF INTEGER;
    two : ARRAY [0..1] SPREAD OF INTEGER;
    thin : ARRAY [0..6] SPREAD OF INTEGER;
    dealt : ARRAY [0..6] CYCLE OF INTEGER;
    grid : ARRAY [0..2] SBLOCK, [0..4] SBLOCK OF INTEGER;
    long : ARRAY [0..299999] SPREAD OF INTEGER;

PROCEDURE Turn(VAR a : ARRAY OF INTEGER; by : INTEGER);
VAR n, step, k : INTEGER; sum : LONGINT;
BEGIN
  n := HIGH(a) + 1;
  FORALL i : [0..n - 1] IN PARALLEL a[i] := i MOD 1000 + 1 END;
  FOR step := 1 TO 2 DO
    FORALL i : [0..n - 1] IN SYNC a[i] := 2 * a[(i + by) MOD n] + a[(i - 1) MOD n] END
  END;
  FOR k := 0 TO n - 1 DO sum := (3 * sum + a[k]) MOD 1000003 END;
  WriteInt(sum, 0); WriteLn
END Turn;

BEGIN
  Turn(one, 1); Turn(two, 1); Turn(thin, 3); Turn(dealt, 3); Turn(long, 140000);
  FORALL i : [0..2], j : [0..4] IN SYNC
    grid[i, j] := 10 * i + j;
    IF j >= 3 THEN grid[i, j] := grid[2 - i, j - 3] + grid[i, j] END
  END;
  WriteInt(grid[0, 3], 3); WriteInt(grid[2, 4], 3); WriteLn
END Sizes.
"""

LARGE = """MODULE Large;
FROM InOut IMPORT WriteInt;
CONST N = 100000000;
VAR a : ARRAY [0..N - 1] SPREAD OF LONGINT;
BEGIN
  FORALL i : [0..N DIV 10000 - 1] IN PARALLEL a[10000 * i] := i END;
  WriteInt(a[10000] + a[N - 10000], 0)
END Large.
"""


class Distributing(RanksCase):
    def test_sizes_on_any_number_of_ranks(self) -> None:
        self.write("sizes.par", SIZES)
        expected = Result(0, self.output("run", "sizes.par"), "")
        for ranks in [1, 2, 3, 4, 11]:  # with 11, some rank passes orders on
            self.assertEqual(self.on_ranks(ranks, "sizes.par"), expected, f"{ranks} ranks")

    def test_array_beyond_the_memory_of_one_rank(self) -> None:
        self.write("large.par", LARGE)
        limited = 'ulimit -v 700000; exec "$0" run --target mpi --threads 1 --ranks $1 large.par'
        four, one = (self.start("sh", "-c", limited, self.setup.parc, ranks) for ranks in "41")
        self.assertEqual(four, Result(0, "10000", ""))
        self.assert_fails(one, 3, "out of memory")

    def test_indirect_subscripts_travel_in_batches(self) -> None:
        statements = """FORALL i : [0..99999] IN PARALLEL next[i] := 7919 * i MOD 100000 END;
            FORALL i : [0..99999] IN SYNC next[i] := next[next[i]] END; WriteInt(next[1], 0)"""
        self.write("p.par", program(statements, "VAR next : ARRAY [0..99999] SPREAD OF INTEGER;"))
        result = self.on_ranks(3, "--stats", "p.par")
        self.assertEqual(result.output, str(7919 * 7919 % 100000))
        counts = self.statistics(result)
        self.assertLess(counts["messages"], 40)
        self.assertGreater(counts["bytes"], 100000)


ARRAY_FILES = """MODULE ArrayFiles;
FROM FIO IMPORT Close, File, OpenToRead, OpenToWrite, ReadAny, ReadChar, WriteAny, WriteChar;
FROM InOut IMPORT Write, WriteInt;
CONST N = 300;
VAR rows : ARRAY [0..N * N - 1] SPREAD OF INTEGER;
    dealt : ARRAY [0..N * N - 1] CYCLE OF INTEGER;
    tiles : ARRAY [0..N - 1] SBLOCK, [0..N - 1] SBLOCK OF INTEGER;
    f : File;
BEGIN
  FORALL i : [0..N * N - 1] IN PARALLEL rows[i] := i END;
  FORALL i : [1..N * N - 1] IN PARALLEL dealt[i] := -i END;
  FORALL i : [0..N - 1], j : [0..N - 1] IN PARALLEL tiles[i, j] := 2 * (N * i + j) END;
  rows[N * N - 1] := 7;
  f := OpenToWrite("arrays");
  WriteChar(f, "<"); WriteAny(f, rows); WriteAny(f, dealt); WriteAny(f, tiles); WriteChar(f, ">");
  Close(f);
  f := OpenToRead("arrays");
  Write(ReadChar(f)); ReadAny(f, dealt); ReadAny(f, tiles); ReadAny(f, rows); Write(ReadChar(f));
  FORALL i : [0..N * N - 2] IN PARALLEL dealt[i] := 1 DIV ORD(dealt[i] = i) END;
  FORALL i : [0..N - 1], j : [0..N - 1] IN PARALLEL
    tiles[i, j] := 1 DIV ORD(tiles[i, j] = -(N * i + j))
  END;
  WriteInt(dealt[N * N - 1], 2); WriteInt(rows[N * N - 1], 7)
END ArrayFiles.
"""

RECORDS = """integer, parameter :: n = 50000
real(8) :: a(n), b(n)
integer :: first, last
forall (i = 1:n) a(i) = i
open (1, file='records', form='unformatted')
write (1) 11, a, 12
write (1) a, a
write (1) 13
open (2, file='stream', access='stream')
write (2) 14, a
open (3, file='direct', access='direct', recl=8 * n + 12)
write (3, rec=2) 15, a
rewind 1
read (1) first, b, last
print *, first, last, sum(abs(b - a))
forall (i = 1:n) b(i) = 0
read (1) b
read (1) last
print *, last, sum(abs(b - a))
forall (i = 1:n) b(i) = 0
read (2, pos=5) b
print *, sum(abs(b - a))
forall (i = 1:n) b(i) = 0
read (3, rec=2) first, b
print *, first, sum(abs(b - a))
read (3, rec=2, iostat=last) a, b
print *, last
end
"""


class ArrayFiles(RanksCase):
    STRAY_BYTES = 200000  # of elements that serial code uses

    def check(self, source: str, *names: str) -> None:
        """The files and the output are those of threads, and the arrays stay with their owners."""

        def take_files() -> list[bytes]:
            contents = [(self.folder / name).read_bytes() for name in names]
            for name in names:
                (self.folder / name).unlink()
            return contents

        expected = self.output("run", source), take_files()
        result = self.on_ranks(4, "--stats", source)
        self.assertTrue((result.output, take_files()) == expected, result)
        self.assertLess(self.statistics(result)["bytes"], self.STRAY_BYTES)
        output = self.output("sim", source, "--machine", "triton1", "--json", "figures")
        self.assertTrue((output, take_files()) == expected, output)
        figures = json.loads((self.folder / "figures").read_text())
        self.assertGreater(figures["disk_bytes"], sum(map(len, expected[1])))

    def test_modula(self) -> None:
        self.write("p.par", ARRAY_FILES)
        self.check("p.par", "arrays")

    def test_fortran(self) -> None:
        self.write("p.f90", RECORDS)
        self.check("p.f90", "records", "stream", "direct")
