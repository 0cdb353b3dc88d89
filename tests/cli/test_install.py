"""The .deb, unpacked away from the checkout: the program, the library, the schema and completion."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

from harness import BUILD, ROOT, small_scenario


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        if not shutil.which("dpkg-shlibdeps"):
            raise unittest.SkipTest("a .deb needs Debian's tools")
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.prefix = cls.folder / "root/usr"
        cls.share = cls.prefix / "share"
        cls.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder)
        cls.deb, = cls.folder.glob("fleetsim_*.deb")
        cls.call("dpkg-deb", "--extract", cls.deb, "root")

    @classmethod
    def call(cls, *command):
        path = f"{cls.prefix}/bin:{os.environ['PATH']}"
        done = subprocess.run(command, cwd=cls.folder, env={**os.environ, "PATH": path}, text=True,
                              capture_output=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def test_the_program_runs_an_installed_example(self):
        version = self.call("dpkg-deb", "--field", self.deb, "Version")
        self.assertEqual(self.call("fleetsim", "--version"), f"fleetsim {version}")
        self.assertIn("3 expectations met",
                      self.call("fleetsim", "run", self.share / "fleetsim/scenarios/zone-outage.json"))

    def test_another_project_finds_the_library(self):
        example = self.share / "fleetsim/examples/custom-policy"
        self.call("cmake", "-S", example, "-B", "theirs", "-G", "Ninja",
                  f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.call("cmake", "--build", "theirs")
        result = json.loads(self.call("theirs/fleetsim-lookahead", "run", example / "lookahead.json",
                                      "--format", "json"))
        self.assertGreater(result["metrics"]["launched"]["final"], 0)

    def test_the_schema_takes_the_examples_and_refuses_mistakes(self):
        schema = json.loads((self.share / "fleetsim/fleetsim.schema.json").read_text())
        jsonschema.Draft7Validator.check_schema(schema)
        validator = jsonschema.Draft7Validator(schema)
        examples = list((ROOT / "scenarios").rglob("*.json"))
        self.assertGreater(len(examples), 30)
        for example in examples:
            lines = example.read_text().splitlines()
            with self.subTest(example.name):
                validator.validate(json.loads("\n".join(line.split("// ")[0] for line in lines)))
        for mistake in ({"max_sise": 3}, {"max_size": -1}, {"max_size": "many"},
                        {"multi_az_policy": "EVEN"}):
            self.assertFalse(validator.is_valid(small_scenario(mistake)), mistake)

    def test_a_scenario_may_name_the_schema(self):
        scenario = small_scenario(**{"$schema": str(self.share / "fleetsim/fleetsim.schema.json")})
        (self.folder / "s.json").write_text(json.dumps(scenario))
        self.assertIn("Capacity", self.call("fleetsim", "run", "s.json", "--strict"))

    def test_completion(self):
        def bash(line):
            return self.call("bash", "-c", f"""
                source {self.share}/bash-completion/completions/fleetsim
                COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                _fleetsim; printf '%s\\n' "${{COMPREPLY[@]}}" """)

        def fish(line):
            script = self.share / "fish/vendor_completions.d/fleetsim.fish"
            return self.call("fish", "--no-config", "-c", f"source {script}; complete -C '{line}'")

        def zsh(line):
            # Completion works only at a prompt, so this types into a second shell.
            return self.call("zsh", "-f", "-c", f"""
                zmodload zsh/zpty; zpty shell zsh -f -i
                zpty -w shell 'fpath+={self.share}/zsh/vendor-completions; autoload compinit; compinit -uD'
                zpty -w shell 'fleetsim() {{ print -r -- "${{@[-1]}}" > typed }}; bindkey -e'
                zpty -w shell '{line}\t; exit'
                while zpty -r shell > /dev/null; do :; done; cat typed""").replace("=", "")

        for complete in (bash, fish, zsh):
            for line, word in [("fleetsim opt", "optimize"), ("fleetsim run --ht", "--html"),
                               ("fleetsim drill --fail-on w", "worse")]:
                with self.subTest(shell=complete.__name__, line=line):
                    offers = [offer.split("\t")[0] for offer in complete(line).splitlines()]
                    self.assertEqual(offers, [word])


if __name__ == "__main__":
    unittest.main()
