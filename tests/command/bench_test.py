"""`parc bench`. Programs that print a made-up time let the figures be checked exactly."""

import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

from browser import open_page
from runner.command_case import CommandCase, program
from runner.shell import ROOT, Word

QUICK = ("--repeats", "1", "--warmup", "0")

ECHO = """MODULE Echo;
FROM InOut IMPORT ReadInt, WriteInt, WriteLn, WriteString;
CONST N = 1;
VAR x : INTEGER; a : ARRAY [0..1] OF INTEGER;
BEGIN
  ReadInt(x); a[x] := 1; WriteInt(N * x, 0); WriteLn; WriteString("took 12"); WriteLn
END Echo.
"""

# A quarter of its "time" is serial, and each round adds to it. It logs its runs.
AMDAHL = """#!/bin/sh
echo "$1 $2 $OMP_NUM_THREADS $(cat)" >> log
echo "$3"
echo "N=7 took $((3 + 9 / $2 + $(grep -c "^$1 $2 " log) - 3)) units"
"""


class Bench(CommandCase):
    def results(self, *words: Word, status: int = 0, text: str = "") -> Any:
        command: list[Word] = [self.setup.parc, "bench", "--json", "-", *words]
        self.last = self.setup.run(command, self.folder, self.variables, text)
        self.assertEqual(self.last.status, status, self.last.errors)
        return json.loads(self.last.output)

    def test_figures_rounds_and_page(self) -> None:
        self.write("<b>é.par", ECHO)
        self.write("a script", AMDAHL, 0o755)
        commands = [f"--command='./a script' {name} {{p}} {{N}} $HOME;" for name in "AB"]
        options = ["--threads", "1,3", "--repeats", "3", "--measure", "took", "-DN=5"]
        found = self.results("<b>é.par", *commands, *options, "--report", "p.html", text="1")
        self.assertEqual((found["outputs_agree"], found["unit"]), (True, "took"))
        self.assertIn("-O3", found["flags"])
        self.assertTrue(found["cpu"] and found["compiler"] and found["cpus"])
        one_round = ["A 1 1 1", "A 3 3 1", "B 1 1 1", "B 3 3 1"]
        self.assertEqual((self.folder / "log").read_text().splitlines(), 4 * one_round)
        own, _, single, triple, *_ = found["results"]
        self.assertEqual((own["constants"], own["median"]), ({"N": "5"}, 12))
        self.assertEqual((single["times"], single["serial_share"]), ([11, 12, 13], None))
        expected = {"median": 6, "min": 5, "max": 7, "spread": 1 / 3, "speedup": 2}
        expected |= {"efficiency": 2 / 3, "serial_share": 0.25, "relative": 0.5, "threads": 3}
        for key, value in expected.items():
            self.assertAlmostEqual(triple[key], value, msg=key)
        self.assertRegex(self.last.errors, r"N=5 +3 threads +6 +33.3% +2.00 +67% +25.0% +0.50\n")
        with open_page(self.folder / "p.html") as page:
            self.assertEqual(page.text("h1"), "Benchmark of <b>é.par")
            titles = [f"{each} against processors" for each in ("Time", "Speed-up", "Efficiency")]
            self.assertEqual(page.texts("figcaption"), titles)
            self.assertEqual(len(page.texts("figure:first-child circle")), 6)

    def test_differences_and_failures(self) -> None:
        self.write("p.par", ECHO)
        found = self.results("p.par", "--threads=1", *QUICK, "--command=echo 7", status=4)
        self.assertFalse(found["outputs_agree"])
        self.assertIn("differs from that of p.par on 1 thread\n  < 0\n  > 7\n", self.last.errors)
        self.results("p.par", "--threads=1", *QUICK, "--command=echo 7", "--ignore-output")

        self.write("two", "2")
        words = ["p.par", "--threads=1,2", "--input=two", "--command=true"]
        failed, _, other, _ = self.results(*words, status=3)["results"]
        self.assertEqual(self.last.errors.count("index 2 is outside [0..1] of a"), 1)
        self.assertEqual((failed["median"], len(other["times"])), (None, 5))
        self.results("p.par", "--threads=1", "--measure=nothing", status=3)
        self.assertIn("no line of its output has 'nothing'", self.last.errors)

    def test_several_programs_and_their_constants(self) -> None:
        self.write("p.par", ECHO)
        self.write("m.f90", "module m\ninteger, parameter :: k = 1\nend\n")
        self.write("q.f90", "use m\nif (k /= 2) stop 1\nend\n")
        words = ["p.par", "q.f90", "m.f90", "--threads=2", "-DN=1,{log2p}0", "-Dk={p}", *QUICK]
        rows = [(each["side"], each["constants"]) for each in self.results(*words)["results"]]
        expected = [("p.par", {"N": "1"}), ("q.f90", {"k": "2"}), ("p.par", {"N": "10"})]
        self.assertEqual(rows, expected)

    def test_switches_reach_the_compiler(self) -> None:
        self.write("p.par", program("k := 9; s := k", "VAR k : INTEGER; s : [0..5];"))
        words = ["p.par", "--threads=1", "--compare=unchecked", "--compare=no-elim", *QUICK]
        rows = self.results(*words, status=3)["results"]
        self.assertEqual([row["failure"] is None for row in rows], [False, True, False])
        self.assertEqual([row["no_elim"] for row in rows], [False, False, True])

    def test_ranks_get_the_input_each_time(self) -> None:
        self.write("p.par", ECHO)
        found = self.results("p.par", "--threads=1", "--ranks=2", "--repeats=1", text="1")
        self.assertEqual([each["ranks"] for each in found["results"]], [None, 2])
        self.assertTrue(found["outputs_agree"])

    def test_all_to_all_takes_the_textbook_times(self) -> None:
        files = [ROOT / f"bench/all-to-all/{name}.par" for name in ("shift", "exchange")]
        keys = "ts=100,th=10,tb=1,op=0,tau=0,switching=store"
        machines = [f"--machine={kind}:{{p}},{keys}" for kind in ("ring", "hypercube")]
        words = ["--paired", "--nodes=8", "-DP={p}", "-DN=50"]
        ring, cube = self.results(*files, *machines, *words)["results"]
        self.assertAlmostEqual(ring["median"] * 1e6, 7 * (100 + 10 + 50))
        self.assertAlmostEqual(cube["median"] * 1e6, 3 * (100 + 10) + 7 * 50)
        self.assertEqual((ring["rounds"], cube["rounds"], cube["speedup"]), (7, 3, None))

    def test_an_interrupt_stops_the_run_and_writes_no_file(self) -> None:
        self.write("p.par", ECHO)
        self.write("slow", "#!/bin/sh\necho $$ > pid.new; mv pid.new pid; exec sleep 99\n", 0o755)
        terminal, device = pty.openpty()
        with subprocess.Popen(
            [self.setup.parc, "bench", "p.par", "--threads=1", "--command=./slow", "--json=r.json"],
            cwd=self.folder,
            env=self.setup.environment() | self.variables | {"TERM": "xterm"},
            stdin=device,
            stdout=subprocess.PIPE,
            stderr=device,
        ) as bench:
            while not (self.folder / "pid").exists() and bench.poll() is None:
                time.sleep(0.01)
            bench.terminate()
            self.assertEqual(bench.wait(), -signal.SIGTERM)
        self.assertIn(b"] 1/12 warming up ./slow on 1 thread", os.read(terminal, 4096))
        os.close(terminal)
        os.close(device)
        self.assertFalse(Path("/proc", (self.folder / "pid").read_text().strip()).exists())
        self.assertFalse((self.folder / "r.json").exists())

    def test_refusals(self) -> None:
        self.write("p.par", ECHO)
        self.write("bad.par", program("x := 1"))
        self.assert_fails(self.parc("bench", "bad.par"), 1, "'x' is not declared")
        many = ",".join(map(str, range(30)))
        for words, phrase in {
            "": "no file is named",
            "none.par": "cannot read 'none.par'",
            "p.par --threads 1,,2": "--threads takes a number from 1 to 1024, not ''",
            "p.par --repeats 0": "--repeats takes a number",
            "p.par -D N": "-D takes NAME=VALUE",
            "p.par p.par -D M=1": "no top-level constant M",
            f"p.par -D N={many} -D M={many}": "limit of 500 cases",
            "p.par --machine blob:4": "blob",
            "p.par --machine ring:{p}": "--nodes",
            "p.par --nodes 4": "--nodes needs a machine",
            "p.par --paired": "one --machine for each program",
            "p.par --machine ring:4 --command true": "cannot run on a simulated machine",
            "p.par --command no-such-tool": "'no-such-tool' is not found",
            "p.par --unchecked --compare unchecked": "leave --unchecked out",
            "p.par --json p.par": "is a source",
            "p.par --report no/p.html": "cannot write 'no/p.html'",
            "p.par --json r --report r": "the same file",
            "p.par --input none": "cannot read 'none'",
        }.items():
            self.assert_fails(self.parc("bench", *words.split()), 2, phrase)
        self.assertEqual((self.folder / "p.par").read_text(), ECHO)
