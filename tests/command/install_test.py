"""`make install`, `dist` and `deb`, the manual page, and completion in three shells."""

import os
import re
import shutil
import tarfile
from pathlib import Path

from runner.command_case import CommandCase, program
from runner.shell import ROOT, Result

HELLO = program("WriteString('hello'); WriteLn")

# Each prints what its shell offers for the line in $1, given the script in $0.
BASH = """source "$0"; read -ra COMP_WORDS <<< "${1//=/ = }."; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
COMP_WORDS[-1]=${COMP_WORDS[-1]%.}; _parc parc "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""
FISH = "source $argv[1]; complete --do-complete $argv[2]"
ZSH = r"""zmodload zsh/zpty; zpty shell zsh -f -i
zpty -w shell "PS1=; LISTMAX=999; fpath=(${0:h} \$fpath); autoload compinit; compinit -u -D"
zpty -w shell 'finish() { print "\nall""listed"; exit }; zle -N finish
bindkey -e; bindkey "^B" finish'
zpty -w shell 'print "all""ready"'
zpty -r shell text '*allready*'
zpty -w -n shell "$1"$'\t\x02'
zpty -r shell text '*alllisted*'; print -r -- "$text"
"""


class Install(CommandCase):
    def make(self, *words: str) -> Result:
        """It builds nothing, because other tests are using the build folder."""
        build = os.path.relpath(self.setup.build, ROOT)
        return self.start("make", "-s", "--old-file=all", "-C", ROOT, f"BUILD={build}", *words)

    def made(self, *words: str) -> None:
        result = self.make(*words)
        self.assertEqual(result.status, 0, result.errors)

    def assert_runs_programs(self, parc: Path) -> None:
        self.write("p.par", HELLO)
        result = self.start(parc, "run", "p.par")
        self.assertEqual(result.output, "hello\n", result.errors)

    def version(self) -> str:
        return self.output("--version").split()[1]

    def test_install_move_and_uninstall(self) -> None:
        staging = self.folder / "it's a \"stage\" 100%"
        mine = self.write(f"{staging.name}/opt/bin/mine", "")
        self.made("install", f"DESTDIR={staging}", "PREFIX=/opt")
        for path in staging.rglob("*"):
            self.assertTrue(path.stat().st_mode & 0o004, path)
        moved = shutil.copytree(staging / "opt", self.folder / "moved")
        self.made("uninstall", f"DESTDIR={staging}", "PREFIX=/opt")
        self.assertEqual([path for path in staging.rglob("*") if not path.is_dir()], [mine])
        self.assert_runs_programs(moved / "bin/parc")

    def test_a_folder_of_the_users_is_not_replaced(self) -> None:
        notes = self.write("lib/parc/notes", "")
        for target in "install", "uninstall":
            self.assert_fails(self.make(target, f"PREFIX={self.folder}"), 2, "another PREFIX")
        self.assertTrue(notes.exists())

    def test_tarball_holds_all_that_a_build_needs(self) -> None:
        self.made("dist")
        name = f"parc-{self.version()}"
        with tarfile.open(self.setup.build / f"{name}.tar.gz") as archive:
            archive.extractall(self.folder)
        self.assertEqual(os.listdir(self.folder), [name])
        self.assertFalse((self.folder / name / "build").exists())
        rehearsal = self.start("make", "--dry-run", "-C", name, "install", "unit-tests")
        self.assertEqual(rehearsal.status, 0, rehearsal.errors)

    def test_debian_package(self) -> None:
        self.made("deb")
        (package,) = self.setup.build.glob(f"parc_{self.version()}_*.deb")
        needed = self.start("dpkg-deb", "--field", package, "Depends").output
        for name in "gcc", "libc6-dev", "libisl", "libjansson", "libffi", "libnettle":
            self.assertIn(name, needed)
        self.start("dpkg-deb", "--extract", package, "root")
        self.assert_runs_programs(self.folder / "root/usr/bin/parc")


class Descriptions(CommandCase):
    def options_by_command(self) -> dict[str, set[str]]:
        commands = re.findall(r"^  ([a-z]+) ", self.output("--help"), re.MULTILINE)
        self.assertIn("run", commands)
        pattern = re.compile(r"^  (?:-\w, )?(--[\w-]+)", re.MULTILINE)
        return {name: set(pattern.findall(self.output(name, "--help"))) for name in commands}

    def offers(self, shell: str, line: str) -> set[str]:
        script = self.folder / "functions/_parc"
        self.write("functions/_parc", (self.setup.build / f"packaging/parc.{shell}").read_text())
        driver = {"bash": BASH, "fish": FISH, "zsh": ZSH}[shell]
        home = str(self.temporary)
        result = self.start(shell, "-c", driver, script, line, HOME=home, TERM="xterm")
        self.assertEqual(result.errors, "")
        return set(re.findall(r"[\w.-]+", re.sub(r"\x1b\[[\d;?]*\w", " ", result.output)))

    def test_manual_page(self) -> None:
        page = self.start("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", "-rLL=200n",
                          self.setup.build / "packaging/parc.1")
        self.assertEqual(page.errors, "")
        for command, options in self.options_by_command().items():
            for phrase in f"parc {command}", *options:
                self.assertIn(phrase, page.output)

    def test_completion(self) -> None:
        self.write("prefix.par", "")
        self.write("premature.par", "")
        listed = self.options_by_command()
        for shell in "bash", "fish", "zsh":
            with self.subTest(shell):
                self.assertLessEqual(set(listed), self.offers(shell, "parc "))
                self.assertLessEqual(listed["sim"], self.offers(shell, "parc sim --"))
                self.assertNotIn("--stage", self.offers(shell, "parc check --"))
                for line in "parc emit --stage asy", "parc emit p.par --stage=asy":
                    self.assertTrue(any("async" in word for word in self.offers(shell, line)), line)
                self.assertIn("prefix.par", self.offers(shell, "parc run pre"))
