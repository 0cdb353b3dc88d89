"""tools/packages.sh, with stand-ins for the package manager."""

import os
import subprocess
import unittest

from harness import ROOT, CommandTest

LOCKED = "E: Could not get lock /var/lib/apt/lists/lock. It is held by process 7 (apt-get)"


class SetUp(CommandTest):
    def install(self, first_error):
        """Installs a missing package. Each of apt-get's commands fails once, with this error."""
        programs = {
            "sudo": 'exec "$@"',
            "dpkg-query": "exit 1",
            "apt-get": f'echo "$2" >> calls; [ -e "$2" ] && exit; : > "$2"; echo "{first_error}"; '
                       "exit 100",
        }
        for name, script in programs.items():
            (self.folder / self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")).chmod(0o755)
        return subprocess.run(
            ["bash", "-euc", 'source "$0"; install_packages absent', ROOT / "tools/packages.sh"],
            env={**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}"},
            cwd=self.folder, capture_output=True, text=True, check=False)

    def test_it_waits_for_the_lock(self):
        done = self.install(LOCKED)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("waiting for another program", done.stderr)
        self.assertEqual(self.read("calls").split(), ["update", "update", "install", "install"])

    def test_another_error_ends_it(self):
        done = self.install("E: No space left on device")
        self.assertEqual(done.returncode, 3)
        self.assertIn("No space left", done.stderr)
        self.assertEqual(self.read("calls").split(), ["update"])


if __name__ == "__main__":
    unittest.main()
