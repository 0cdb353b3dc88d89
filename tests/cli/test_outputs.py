"""An output is whole, or the old file stays."""

import os
import resource
import signal
import subprocess
import time
import unittest

from harness import BUILD, CommandTest, small_scenario

CHURN = [{"every": "1m", "do": "fail_instances", "count": 1}]
WRITERS = [
    ["run", "s.json", "--events"], ["run", "s.json", "--series"], ["run", "s.json", "--html"],
    ["test", "s.json", "--junit"], ["hunt", "sound.json", "--out"], ["drill", "s.json", "--html"],
]


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("s.json", small_scenario(timeline=CHURN, expect=[{"always": "total == 0"}]))
        self.write("sound.json", small_scenario(expect=[{"always": "in_service >= 6"}]))
        self.write("old", "precious")

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen([BUILD / "fleetsim", *arguments], cwd=self.folder, text=True,
                                **options)

    def finish(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            errors = process.communicate()[1]
        return process.returncode, errors

    def assert_nothing_changed(self):
        self.assertEqual(self.read("old"), "precious")
        self.assertEqual(sorted(os.listdir(self.folder)), ["old", "s.json", "sound.json"])

    def test_a_closed_standard_output_does_not_send_the_report_into_a_file(self):
        for writer in WRITERS:
            with self.subTest(writer):
                status, errors = self.finish(*writer, "old", preexec_fn=lambda: os.close(1))
                self.assertEqual(status, 2)
                self.assertIn("standard output", errors)
                self.assert_nothing_changed()

    def test_a_closed_standard_error_does_not_send_warnings_into_a_file(self):
        too_many = ["--set", 'timeline=[{"at":"1m","do":"fail_instances","count":7}]']
        self.finish("run", "sound.json", *too_many, "--events", "old",
                    preexec_fn=lambda: os.close(2))
        self.assertNotIn("warning", self.read("old"))

    def test_another_name_for_standard_output_gets_it_to_itself(self):
        self.finish("run", "sound.json", "--series", "expected.csv")
        for name in ("/dev/stdout", "/dev/fd/1", "out.csv"):
            with self.subTest(name), open(self.folder / "out.csv", "w") as out:
                _, errors = self.finish("run", "sound.json", "--series", name, stdout=out)
                self.assertEqual(self.read("out.csv"), self.read("expected.csv"))
                self.assertIn("1 expectation met", errors)

    def test_no_room_for_the_file(self):
        def leave_no_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

        for writer in WRITERS:
            with self.subTest(writer):
                status, errors = self.finish(*writer, "old", preexec_fn=leave_no_room)
                self.assertEqual(status, 2)
                self.assertIn("cannot write old", errors)
                self.assert_nothing_changed()

    def test_a_folder_that_is_not_there(self):
        for writer in WRITERS:
            with self.subTest(writer):
                done = self.fleetsim(*writer, "nowhere/out", status=2)
                self.assertIn("cannot write nowhere/out", done.stderr)
                self.assertEqual(done.stdout, "")

    @unittest.skipUnless(os.path.exists("/dev/full"), "this system has no /dev/full")
    def test_one_full_disk_keeps_every_old_file(self):
        status, errors = self.finish("run", "s.json", "--events", "old", "--series", "/dev/full")
        self.assertEqual(status, 2)
        self.assertIn("No space left", errors)
        with open("/dev/full", "w") as full:
            status, errors = self.finish("run", "s.json", "--events", "old", stdout=full)
        self.assertEqual(status, 2)
        self.assertIn("cannot write to standard output", errors)
        self.assert_nothing_changed()

    def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(self):
        for arguments, verdict in [(["run", "s.json"], 1), (["run", "sound.json"], 0),
                                   (["schema"], 0), (["--help"], 0)]:
            reader, writer = os.pipe()
            os.close(reader)
            self.assertEqual(self.finish(*arguments, stdout=writer), (verdict, ""))
            os.close(writer)

    def test_an_interrupt_leaves_no_draft(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.start("run", "s.json", "--set=duration=3000d", "--events=old") as process:
                while process.poll() is None and not list(self.folder.glob(".fleetsim-*")):
                    time.sleep(0.005)
                process.send_signal(number)
                process.communicate()
            self.assertEqual(process.returncode, 130)
            self.assert_nothing_changed()

    def test_a_link_and_its_files_permissions_stay(self):
        (self.folder / "old").chmod(0o640)
        (self.folder / "link").symlink_to("old")
        self.fleetsim("run", "sound.json", "--series", "link")
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertTrue(self.read("old").startswith("t,"))
        self.assertEqual((self.folder / "old").stat().st_mode & 0o777, 0o640)

    def test_a_new_file_has_the_permissions_that_the_umask_leaves(self):
        for mask, mode in [(0o022, 0o644), (0o007, 0o660)]:
            self.addCleanup(os.umask, os.umask(mask))
            self.fleetsim("run", "sound.json", "--series", f"{mode}.csv")
            self.assertEqual((self.folder / f"{mode}.csv").stat().st_mode & 0o777, mode)

    def test_an_input_is_never_overwritten(self):
        before = self.read("s.json")
        refusal = self.fleetsim("run", "s.json", "--html", "./s.json", status=2)
        self.assertIn("is an input", refusal.stderr)
        self.assertEqual(self.read("s.json"), before)


if __name__ == "__main__":
    unittest.main()
