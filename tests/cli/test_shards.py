"""Shards add up to the whole study, also in a later release than the one that wrote them."""

import json
import unittest
import zlib

from harness import CommandTest, small_scenario

STORMY = small_scenario(
    timeline=[{"every": {"distribution": "exponential", "mean": "40m"}, "do": "fail_instances",
               "count": 1},
              {"at": "1h", "do": "zone_outage", "zone": "each", "for": "10m"}],
    expect=[{"always": "in_service >= 5"}])
RUN = ["run", "s.json", "--runs", 6, "--metric", "in_service{zone=a}"]


def sealed(shard):
    """The text of a shard, with the CRC-32 of all that comes before its last field."""
    del shard["checksum"]
    text = json.dumps(shard)[:-1]
    return f'{text},"checksum":"{zlib.crc32(text.encode()):08x}"}}'


class Shards(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("s.json", STORMY)

    def shards(self, *study, count=3):
        return [self.write(f"{k}.out", self.fleetsim(*study, "--shard", f"{k}/{count}").stdout)
                for k in range(1, count + 1)]

    def rewritten(self, change, names=None):
        """The shards of RUN, as another release would have written them."""
        names = names or self.shards(*RUN)
        for name in names:
            shard = json.loads(self.read(name))
            change(shard, shard["trials"][0]["subject"], shard["trials"][0]["jobs"])
            self.write(name, sealed(shard))
        return names

    def refusal(self, *files):
        return self.fleetsim("merge", *files, status=2).stderr

    def test_merged_equals_unsharded(self):
        vary = ["--vary", "groups.web.desired_capacity=6,9"]
        for study, status in [(["run"], 1), (["test"], 1), (["compare", *vary], 0)]:
            whole = [*study, "s.json", "--runs", 11]
            parts = self.shards(*whole, count=4)[::-1]
            for form in ("text", "json", "markdown"):
                with self.subTest((study, form)):
                    self.assertEqual(
                        self.fleetsim("merge", *parts, "--format", form, status=status).stdout,
                        self.fleetsim(*whole, "--format", form, status=status).stdout)

    def test_shards_that_do_not_add_up(self):
        one, two, three = self.shards(*RUN)
        for other in (["--seed", 2], ["--set", "duration=3h"], ["--metric", "1"]):
            self.write("foreign", self.fleetsim(*RUN, *other, "--shard", "3/3").stdout)
            self.assertIn("another study", self.refusal(one, two, "foreign"))
        for files, said in [
            ([one, three], "missing shard 2 of 3"),
            ([one, two, three, two], "both shard 2/3"),
            ([one, two, "s.json"], "not a shard"),
            ([one, two, self.write("cut", self.read(three)[:-99])], "cut short"),
            ([one, two, self.write("edit", self.read(three).replace("false", "true"))], "changed"),
        ]:
            with self.subTest(said):
                self.assertIn(said, self.refusal(*files))

    def test_an_earlier_release_knew_less(self):
        def forget(shard, subject, jobs):
            shard["release"] = "0.0.1"
            position = [each["name"] for each in subject["figures"]].index("unserved")
            for holder in (subject, *jobs):
                del holder["figures"][position]
            del subject["assumptions"]["check_interval"]
            for job in jobs:
                job["assumptions"].remove("check_interval")
                del job["subscription_cost"]

        wanted = self.result(*RUN, status=1)
        wanted["subscription_cost"] = None
        for result in (wanted, *wanted["zones"]):
            result["metrics"]["unserved"] = dict.fromkeys(["min", "max", "mean", "final"])
        wanted["spread"]["unserved"] = dict.fromkeys(
            ["min", "max", "mean", "final"],
            {"ci95": None, "p5": None, "p50": None, "p95": None})
        wanted["assumptions"] = [each for each in wanted["assumptions"]
                                 if each["name"] != "check_interval"]
        parts = self.rewritten(forget)
        self.assertEqual(self.result("merge", *parts, status=1), wanted)
        self.assertIn("FAILED", self.fleetsim("merge", *parts, status=1).stdout)

    def test_the_order_of_the_metrics_means_nothing(self):
        def reverse(_, subject, jobs):
            for holder in (subject, *jobs):
                holder["figures"].reverse()

        self.assertEqual(self.fleetsim("merge", *self.rewritten(reverse), status=1).stdout,
                         self.fleetsim(*RUN, status=1).stdout)

    def test_impossible_values_under_a_right_checksum(self):
        [sound] = map(self.read, self.shards(*RUN, count=1))
        for change, said in [
                (lambda subject, _: subject.update(first_run=2**31 - 1), "not a shard"),
                (lambda subject, _: subject.update(first_run=2**32), "not a shard"),
                (lambda subject, _: subject.update(seed=1e300), "not a shard"),
                (lambda subject, _: subject.update(duration_ms=-2**63), "not a shard"),
                (lambda subject, _: subject.update(runs=10**6, zones=["a"] * 999), "not a shard"),
                (lambda _, jobs: jobs[0].update(job=0.5), "not a shard"),
                (lambda _, jobs: jobs[0].update(hindsight_cost=1), "measured differently")]:
            names = self.rewritten(lambda _, *parts, change=change: change(*parts),
                                   [self.write("1.out", sound)])
            self.assertIn(said, self.refusal(*names))

    def test_variants_with_different_figures(self):
        study = ["compare", *RUN[1:], "--vary", "max_size=7,8"]
        names = self.rewritten(lambda _, subject, __: subject["figures"][-1].update(name="other"),
                               self.shards(*study, count=1))
        self.assertIn("variants were measured differently", self.refusal(*names))

    def test_releases_are_not_mixed(self):
        parts = self.shards(*RUN)
        self.rewritten(lambda shard, *_: shard.update(release="0.0.1"), parts[2:])
        self.assertIn("3.out is from fleetsim 0.0.1", self.refusal(*parts))

    def test_a_later_release_asks_for_an_upgrade(self):
        for change in (lambda shard, *_: shard.update(version=2),
                       lambda _, subject, __: subject["assumptions"].update(new_guess=1),
                       lambda _, subject, __: subject["allow"].append("new-warning")):
            self.assertIn("upgrade fleetsim", self.refusal(*self.rewritten(change)))


if __name__ == "__main__":
    unittest.main()
