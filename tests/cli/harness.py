"""Runs the built program as a user would, in a folder of its own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FLEETSIM_BUILD", ROOT / "build")).resolve()
DATA = Path(os.environ.get("FLEETSIM_DATA", ROOT / "data")).resolve()


def small_scenario(group=None, **fields):
    """Six on-demand instances at 0.10 an hour in three zones, for two hours."""
    return {
        "duration": "2h",
        "cloud": {
            "zones": ["a", "b", "c"],
            "instance_types": {"t": {"vcpu": 2, "price": 0.1, "spot_price": 0.03}},
            "boot_time": "90s",
            "remove_time": "60s",
        },
        "groups": {
            "web": {
                "min_size": 0,
                "max_size": 100,
                "desired_capacity": 6,
                "multi_az_policy": "BALANCE",
                "configurations": {"v1": {"instance_types": ["t"], "image_id": "app"}},
                **(group or {}),
            }
        },
        **fields,
    }


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content, indent=1)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def fleetsim(self, *arguments, status=0, stdin="", program="fleetsim"):
        done = subprocess.run(
            [BUILD / program, *map(str, arguments)],
            cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def result(self, *arguments, **options):
        return json.loads(self.fleetsim(*arguments, "--format", "json", **options).stdout)
