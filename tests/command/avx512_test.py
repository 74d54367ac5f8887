"""The generated C on a machine with AVX-512, judged by its assembly."""

import platform
import re
import subprocess
import unittest

from runner.command_case import CommandCase
from runner.shell import ROOT

FLAGS = "-O3 -march=skylake-avx512 -mprefer-vector-width=512 -ffp-contract=off -S -o - -x c -"


@unittest.skipUnless(platform.machine() == "x86_64", "it needs a compiler for x86-64")
class Avx512(CommandCase):
    def test_complex_products_fill_the_registers_and_are_not_fused(self) -> None:
        code = self.output("emit", ROOT / "tests/programs/fortran/complex-rounding.f90")
        command = ["gcc", *FLAGS.split(), f"-I{ROOT / 'src'}"]
        assembly = subprocess.check_output(command, input=code, text=True)
        self.assertTrue(re.search(r"vmulpd.*zmm", assembly))
        self.assertEqual(re.findall(r"vfn?m(?:add|sub)\w*", assembly), [])
