"""parc net describes networks, routes patterns through them, and draws them."""

import json
from typing import Any
from xml.etree import ElementTree

from runner.command_case import CommandCase

IMPOSSIBLE = {
    "hypercube:12": "power of two",
    "dragon:6": "power of two",
    "dragon:1": "power of two",
    "benes:128,k=16": "power of k=16",
    "benes:8,k=1": "k takes",
    "benes:16,k=16,spare_switches=1": "no inner stage",
    "debruijn:3,d=4": "at least 4 nodes",
    "debruijn:8,buffer=1": "buffer takes",
    "dragon:2048,spread=always": "1024",
    "ring:0": "from 1 to 65536",
    "ring:65537": "from 1 to 65536",
    "ring:99999999999999999999": "from 1 to 65536",
    "mesh:65536x65536x65536": "from 1 to 65536",
    "ring:-4": "'-4'",
    "ring:4x4": "a number of nodes",
    "ring": "needs a size",
    "mesh:16": "two or three extents",
    "mesh:4x": "'4x'",
    "torus:2x2x2x2": "two or three extents",
    "star:8": "'star'",
    "": "triton1",
    "ring:8,ts=-1": "ts=-1: a time cannot be negative",
    "ring:8,th=nan": "'nan'",
    "ring:8,tb=1/0": "at most",
    "ring:8,tb=1e10": "at most",
    "ring:8,op=1ms": "'1ms'",
    "ring:8,ts": "needs a value",
    "ring:8,": "key=value",
    "ring:8,speed=1": "unknown key 'speed'",
    "ring:8,k=4": "is for benes",
    "ring:8,switching=worm": "store|cut",
    "triton1,spares=-1": "spares takes",
}


class Net(CommandCase):
    def net(self, *words: str) -> Any:
        return json.loads(self.output("net", *words, "--json"))

    def assert_facts(self, words: str, **expected: float) -> None:
        facts = self.net(*words.split())
        for name, value in expected.items():
            self.assertAlmostEqual(facts[name], value, places=6, msg=f"{name} of {words}")

    def destinations(self, *words: str) -> list[int]:
        return [int(path[-1][1:]) for path in self.net(*words)["paths"]]

    def test_sizes_and_distances(self) -> None:
        self.assert_facts("ring:1", nodes=1, diameter=0, mean_distance=0)
        self.assert_facts("ring:65536", diameter=32768, mean_distance=65536**2 / 4 / 65535)
        self.assert_facts("torus:4x4x4,spares=2", nodes=64, spares=2, diameter=6)
        self.assert_facts("debruijn:260", diameter=9, mean_distance=6.460024)
        self.assert_facts("debruijn:256,d=4", diameter=4, mean_distance=3.598529)
        self.assert_facts("benes:256", stages=15, switches=1920)
        self.assert_facts("dragon:8", stages=3, switches=12)

    def test_presets_take_sizes_and_keys(self) -> None:
        self.assert_facts("saarbruecken", nodes=256, stages=3, switches=48)
        self.assert_facts("triton1", nodes=256, spares=4, diameter=9)
        self.assert_facts("matisses:3x5,tau=2", nodes=15, barrier_time=12)
        self.assert_facts("line:9,tau=5,tau=1/2,chains=1", barrier_time=8)

    def test_impossible_machines(self) -> None:
        for spec, cause in IMPOSSIBLE.items():
            with self.subTest(spec):
                self.assert_fails(self.parc("net", spec), 2, cause)

    def test_named_patterns(self) -> None:
        for pattern, expected in {
            "bit-reversal": [0, 4, 2, 6, 1, 5, 3, 7],
            "transpose": [0, 3, 6, 1, 4, 7, 2, 5, 8],
            "butterfly": [0, 8, 2, 10, 4, 12, 6, 14, 1, 9, 3, 11, 5, 13, 7, 15],
            "shuffle": [0, 2, 4, 6, 1, 3, 5, 7],
        }.items():
            actual = self.destinations(f"ring:{len(expected)}", "--route", pattern)
            self.assertEqual(actual, expected, pattern)
        self.assert_fails(self.parc("net", "ring:12", "--route", "butterfly"), 2, "power of two")
        self.assert_facts("benes:8 --route all-to-all", delivered=56, rounds=7, max_link_load=1)
        self.assert_facts("dragon:8 --route all-to-all", delivered=56, rounds=8, max_link_load=1)
        self.assert_facts("hypercube:32 --route torus:4x8", delivered=128, max_hops=1)

    def test_the_seed_decides_a_random_permutation(self) -> None:
        first, again, other = (
            self.destinations("triton1", "--route", "random", "--seed", seed) for seed in "112"
        )
        self.assertEqual(sorted(first), list(range(256)))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_paths_and_time(self) -> None:
        self.write("p", "3 1 2 3")
        words = "mesh:2x2,ts=10,th=2,tb=1", "--route", "p", "--size", "5"
        self.assertEqual(self.net(*words)["paths"], [["n0", "n1", "n3"], ["n1"], ["n2"], ["n3"]])
        self.assertRegex(self.output("net", *words), r"\ntime: +24 µs\n(.*\n)*paths: +n0 n1 n3\n")

    def test_pattern_files(self) -> None:
        for text in "1 2 3 0", "\ufeff1\r\n2\r\n3\r\n0\r\n", " 1\t2\u00a03\r0\n\n":
            self.write("p", text)
            self.assertEqual(self.destinations("benes:4", "--route", "p"), [1, 2, 3, 0])
        for text, cause in {
            "": "0 destinations",
            "1 2 3": "3 destinations",
            "1 2 3 0 1": "5 destinations",
            "1 2\n3 4": "p:2:3: '4'",
            "1 -2 3 0": "'-2'",
            "1,2,3,0": "'1,2,3,0'",
            "1\0 2 3 0": "zero bytes",
            "1 1 3 0": "not a permutation",
        }.items():
            self.write("p", text)
            self.assert_fails(self.parc("net", "benes:4", "--route", "p"), 2, cause)
        self.assert_facts("ring:4 --route p", delivered=4)
        self.assert_fails(self.parc("net", "ring:4", "--route", "p", "--svg", "p"), 2, "pattern")
        self.assert_fails(self.parc("net", "ring:4", "--route", "rnd"), 2, "no file", "random")

    def test_faults(self) -> None:
        for spec, rounds in ("saarbruecken", 2), ("saarbruecken,spare_switches=1", 1):
            facts = self.net(spec, "--route", "random", "--fail", "switch=1.3")
            self.assertEqual((facts["rounds"], facts["delivered"]), (rounds, 256))
            self.assertNotIn("s1.3", [name for path in facts["paths"] for name in path])
        self.assert_facts("ring:8,spares=1 --route all-to-all --fail node=2", spares=0, max_hops=5)
        for spec, fault, cause in [
            ("ring:8", "node=3", "no spare"),
            ("ring:8,spares=1", "node=8", "no such node"),
            ("ring:8", "switch=1.3", "no switches"),
            ("benes:8", "switch=0.1", "outer stage"),
            ("benes:8", "switch=1.4", "no such switch"),
            ("dragon:8", "switch=1.1", "only one path"),
            ("ring:8", "link=3", "node=NUMBER"),
        ]:
            self.assert_fails(self.parc("net", spec, "--fail", fault), 2, cause)

    def test_limits(self) -> None:
        self.assert_facts("line:2 --route all-to-all --repeat 524288 --no-paths", delivered=2**20)
        for words, cause in {
            "line:2 --route all-to-all --repeat 524289": "1048576 messages",
            "ring:1025 --route all-to-all": "1048576 messages",
            "ring:65536 --route random": "25000000",
            "hypercube:4096,spares=425 --svg x.svg": "50000 links",
            "ring:4 --route random --size 0": "--size takes",
            "ring:4 --size 4": "needs --route",
            "ring:4 ring:8": "one machine",
        }.items():
            self.assert_fails(self.parc("net", *words.split()), 2, cause)

    def test_drawings_have_every_link_and_route(self) -> None:
        for spec in "ring:8 line:32 torus:2x4x4 hypercube:16 benes:16,k=4 dragon:8 triton1".split():
            facts = self.net(spec, "--route", "random", "--svg", "net.svg")
            drawing = ElementTree.parse(self.folder / "net.svg")
            classes = [part.get("class", "").split(" ")[0] for part in drawing.iter()]
            self.assertEqual(classes.count("link"), facts["links"])
            self.assertEqual(classes.count("switch"), facts.get("switches", 0))
            self.assertEqual(classes.count("route"), sum(len(path) > 1 for path in facts["paths"]))
