"""`explain`: the chains, the settings that they cite, and the answers to "why not"."""

import re
import unittest

from harness import ROOT, CommandTest, small_scenario

EVEN = {"multi_az_policy": "COMPOSABLE", "az_balance": True, "balance_mode": "BalancedOnly"}
OUTAGE = {"name": "outage", "at": "10m", "do": "zone_outage", "zone": "b", "for": "30m"}
FAILURE = {"at": "10m10s", "do": "fail_instances", "count": 2}
REFRESH = {"at": "10m", "do": "start_refresh", "desired_configuration_image_id": "new"}


def sentences(answer):
    return [each["text"] for each in answer["reasons"] + answer["steps"]]


def settings(answer):
    return [name for each in answer["reasons"] + answer["steps"] for name in each["settings"]]


class ExplainTest(CommandTest):
    def ask(self, scenario, *flags):
        return self.result("explain", self.write("s.json", scenario), *flags)["answers"]

    def assert_answers(self, scenario, time, question, sentence, setting=None):
        answers = self.ask(scenario, "--at", time)
        found = [each for each in answers if question in each["question"]]
        self.assertEqual(len(found), 1, answers)
        self.assertIn(sentence, "\n".join(sentences(found[0])))
        if setting:
            self.assertIn(setting, settings(found[0]))


class Chains(ExplainTest):
    def test_an_instance_is_traced_from_the_fault_that_called_for_it(self):
        # The outage falls on a check, so the replacement is launched at once and boots for 90 s.
        came, stayed = self.ask(small_scenario(timeline=[OUTAGE]), "--instance", "web-7")
        self.assertEqual(came["steps"][0], {
            "at_s": 600, "text": "zone b goes down for 30m", "settings": ["timeline.outage"]})
        self.assertEqual([step["at_s"] for step in came["steps"]], [600] * 5 + [690])
        self.assertRegex(came["steps"][-1]["text"], "web-7 in zone [ac] enters service")
        for setting in ("health_check_type=ECS", "desired_capacity=6", "multi_az_policy=BALANCE",
                        "cloud.boot_time=1m30s"):
            self.assertIn(setting, settings(came))
        self.assertIn("InService, as it has been since 11m30s", sentences(stayed)[0])

    def test_an_instance_that_a_hook_holds_is_launched_once(self):
        scenario = small_scenario({
            "instances": [], "server_groups": [{}],
            "lifecycle_hooks": {"h": {"lifecycle_transition": "SCALE_OUT"}}})
        story = "\n".join(sentences(self.ask(scenario, "--instance", "web-1")[0]))
        self.assertEqual(story.count("is launched"), 1)
        self.assertRegex(story, "(?s)is launched.*scale-out hook.*load balancer.*enters service")

    def test_settings_are_those_of_the_time(self):
        timeline = [{"at": "10m", "do": "set", "desired_capacity": 7},
                    {"at": "20m", "do": "set", "desired_capacity": 6,
                     "removal_policies": ["NewestInstance"]}]
        came, went = self.ask(small_scenario(timeline=timeline), "--instance", "web-7")
        self.assertIn("desired_capacity=7", settings(came))
        self.assertIn("desired_capacity=6", settings(went))
        self.assertIn("removal_policies=NewestInstance", settings(went))
        self.assertEqual(went["steps"][-1]["at_s"], 1260)

    def test_a_long_run_keeps_the_causes_of_its_first_and_last_instances(self):
        # About a million events, far more than are kept.
        month = ROOT / "bench/spot-month.json"
        for name, root in (("web-1001", "given notice"), ("web-110000", "given notice"),
                           ("web-1", "fleet at time 0")):
            came, went = self.result("explain", month, "--instance", name)["answers"]
            self.assertIn(root, came["steps"][0]["text"])
            self.assertRegex(went["steps"][0]["text"], name + " in zone . is given notice")
            self.assertIn("is released", went["steps"][-1]["text"])

    def test_a_failed_expectation_is_explained_in_the_middle_of_its_stretch(self):
        expect = [{"always": "in_service >= 1"}, {"finally": "longest(shortfall > 0) < 10m"}]
        root, short = self.ask(small_scenario(EVEN, timeline=[OUTAGE], expect=expect))
        # From the outage at 10m to its end at 40m and one boot.
        self.assertIn("its longest stretch lasts from 10m to 41m30s", sentences(root))
        self.assertEqual(root["steps"][0]["text"], "zone b goes down for 30m")
        self.assertEqual(short["question"], "Why is web short by 2 at 25m45s?")

    def test_dropped_requests_are_explained_at_their_worst(self):
        load = {"demand": [["0s", 100], ["20m", 700], ["30m", 900], ["40m", 100]],
                "per_instance": 100}
        answers = self.ask(small_scenario({"load": load}, expect=[{"finally": "unserved == 0"}]))
        self.assertEqual(answers[1]["question"], "Why does web drop requests at 30m?")
        self.assertIn("demand is 900 requests a second, and what is in service can take 600",
                      sentences(answers[1]))

    def test_of_many_cases_the_worst_is_explained(self):
        scenario = small_scenario({"multi_az_policy": "PRIORITY", "zones": ["c", "a"]},
                                  timeline=[{**OUTAGE, "zone": "each"}],
                                  expect=[{"always": "in_service > 0"}])
        result = self.result("explain", self.write("s.json", scenario))
        self.assertEqual(result["zone"], "c")
        self.assertIn("zone c goes down for 30m", sentences(result["answers"][0]))
        self.assertIn("No expectation fails",
                      self.result("explain", "s.json", "--zone", "a")["remark"])

    def test_a_refused_action_is_no_pass(self):
        answer, = self.ask(small_scenario(timeline=[{"at": "1m", "do": "rebalance"}]))
        self.assertIn("the zones are even enough already", sentences(answer)[0])

    def test_every_cited_setting_is_a_field(self):
        fields = set(re.findall(r"`(\w+)`", self.fleetsim("schema", "--format", "markdown").stdout))
        cited = set()
        for scenario in [*(ROOT / "scenarios").glob("*.json"),
                         *(ROOT / "scenarios/pools").glob("*.json")]:
            self.fleetsim("run", scenario, "--runs", 1, "--html", "r.html")
            cited.update(re.findall(r'["\[,]"[\w.\[\]-]*?(\w+)=', self.read("r.html")))
        self.assertGreater(len(cited), 25)
        self.assertEqual(cited - fields, set())


class WhyNot(ExplainTest):
    def test_why_the_group_is_short(self):
        stock_out = {"at": "0s", "do": "stock_out", "for": "1h"}
        hook = {"lifecycle_hooks": {"h": {"lifecycle_transition": "SCALE_OUT",
                                          "heartbeat_timeout": 600}}}

        def suspend(process):
            return {"at": "0s", "do": "suspend_process", "process": process}

        for group, timeline, time, sentence, setting in [
            ({}, [FAILURE], "10m20s", "2 instances are serving nothing, and not yet removed",
             "assumptions.check_interval=30s"),
            ({}, [FAILURE], "11m", "2 instances are still starting", "cloud.boot_time=1m30s"),
            (hook, [FAILURE], "15m", "2 instances are held by a scale-out hook",
             "lifecycle_hooks.h.heartbeat_timeout=600"),
            ({"health_check_type": "NONE"}, [FAILURE], "1h", "the health check cannot see",
             "health_check_type=NONE"),
            ({}, [suspend("HealthCheck"), FAILURE], "1h", "the health check is not running",
             "suspended_processes=HealthCheck"),
            ({}, [suspend("ScaleOut"), FAILURE], "1h", "the ScaleOut process is suspended",
             "suspended_processes=ScaleOut"),
            ({}, [stock_out, FAILURE], "20m10s", "last at 20m: out of stock", "instance_types=t"),
            (EVEN, [OUTAGE], "20m", "launches nowhere else", "balance_mode=BalancedOnly"),
            ({}, [{"at": "5s", "do": "set", "desired_capacity": 8}], "10s",
             "the next check is at 30s", "desired_capacity=8"),
            ({}, [{"at": "1m", "do": "protect", "count": 6}, FAILURE], "1h", "but protected", None),
            ({}, [{"at": "1m", "do": "enter_standby", "count": 1}], "1h", "on standby", None),
        ]:
            with self.subTest(sentence):
                self.assert_answers(
                    small_scenario(group, timeline=timeline), time, "short by", sentence, setting)

    def test_why_the_refresh_waits(self):
        # 120% and 80% of 6 give batches of 2. The first ends after a boot and a removal, at 12m30s.
        canary = {**REFRESH, "checkpoints": [30, 100], "checkpoint_pause_time": 20}
        for timeline, time, sentence, setting in [
            ([canary], "11m", "2 instances are still starting", "cloud.boot_time=1m30s"),
            ([canary], "12m", "1 instance is still being removed", "cloud.remove_time=1m"),
            ([canary], "20m", "its 30% checkpoint until 32m30s", "checkpoint_pause_time=20"),
            ([REFRESH, {"at": "11m", "do": "suspend_refresh"}], "1h", "until a `resume_refresh`",
             None),
            ([{"at": "0s", "do": "stock_out"}, REFRESH], "1h", "the refresh's launches fail", None),
            ([{"at": "0s", "do": "suspend_process", "process": "ScaleIn"}, REFRESH], "1h",
             "the ScaleIn process is suspended", "suspended_processes=ScaleIn"),
        ]:
            with self.subTest(sentence):
                scenario = small_scenario({"multi_az_policy": "PRIORITY"}, timeline=timeline)
                self.assert_answers(scenario, time, "refresh of web waiting", sentence, setting)

    def test_why_nothing_is_rebalanced(self):
        skewed = {"instances": [{"zone": "a", "count": 6}]}
        auto = {**EVEN, "auto_rebalance": True}
        blocked = [{"at": "0s", "do": "stock_out"}]
        for group, timeline, time, sentence, setting in [
            ({"multi_az_policy": "PRIORITY"}, [], "1h", "does not aim at even zones",
             "multi_az_policy=PRIORITY"),
            ({}, [OUTAGE], "1h", "3 in a, 0 in b, 3 in c", "auto_rebalance=false"),
            ({**auto, "balance_mode": "BalancedBestEffort"}, [OUTAGE], "1h",
             "works only with BalancedOnly", "balance_mode=BalancedBestEffort"),
            (auto, [OUTAGE], "20m", "waits until it is whole", None),
            ({**auto, **skewed}, [], "1m", "a rebalance is under way", None),
            ({**auto, **skewed}, blocked, "7m", "the rebalance's launches fail in zone b", None),
            ({**auto, **skewed}, [{**blocked[0], "for": "6m"}, {**FAILURE, "at": "2h"}], "9m",
             "last at 5m", None),
        ]:
            with self.subTest(sentence):
                self.assert_answers(small_scenario(group, timeline=timeline), time,
                                    "not rebalanced", sentence, setting)

    def test_why_a_group_does_not_grow_under_load(self):
        load = {"load": {"demand": 2000, "per_instance": 100}}
        self.assert_answers(small_scenario({**load, "max_size": 6}), "1h", "drop requests",
                            "may grow no further", "max_size=6")
        self.assert_answers(small_scenario(load), "1h", "drop requests", "no alarm or tracking")

    def test_a_policy_that_asked_and_was_rejected_is_not_said_to_be_silent(self):
        # The notice at 10m starts a replacement that boots for 20 minutes, and no rule may act
        # beside it. Demand doubles at 10m, so the rule has asked by 14m.
        scenario = small_scenario({
            "multi_az_policy": "COST_OPTIMIZED", "spot_instance_remedy": True,
            "on_demand_percentage_above_base_capacity": 0,
            "configurations": {"v1": {"instance_types": ["t"], "spot_strategy": "SpotAsPriceGo",
                                      "spot_duration": 0}},
            "rules": {"cpu": {"scaling_rule_type": "TargetTrackingScalingRule",
                              "metric_name": "CpuUtilization", "target_value": 60}},
            "load": {"demand": [[0, 350], ["10m", 700]], "per_instance": 100},
        }, timeline=[{"at": "10m", "do": "spot_reclaim", "count": 1}])
        scenario["cloud"]["boot_time"] = "20m"
        self.assert_answers(scenario, "14m", "drop requests",
                            "was rejected because a replacement of spot under notice was running")

    def test_a_refresh_that_max_size_holds_back_names_it(self):
        # 120% of 6 would allow a seventh instance, which the assumption forbids.
        scenario = small_scenario(
            {"max_size": 6}, assumptions={"surge_above_max_size": False},
            timeline=[{**REFRESH, "min_healthy_percentage": 100, "max_healthy_percentage": 120}])
        self.assert_answers(scenario, "1h", "refresh", "above its max_size of 6",
                            "assumptions.surge_above_max_size=false")

    def test_of_several_suspensions_the_one_in_the_way_is_traced(self):
        later = {"at": "12m", "do": "suspend_process", "process": "ScheduledAction"}
        for first, words in (({"do": "disable"}, "while the group is disabled"),
                             ({"do": "suspend_process", "process": "ScaleOut"}, "ScaleOut")):
            scenario = small_scenario(timeline=[{"at": "5m", **first}, FAILURE, later])
            self.assert_answers(scenario, "20m", "short", words, "timeline[0]")
            for answer in self.ask(scenario, "--at", "20m"):
                self.assertNotIn("timeline[2]", settings(answer))

    def test_a_refresh_that_launches_first_is_not_blamed_for_a_shortfall(self):
        standby = {"at": "9m", "do": "enter_standby", "count": 1}
        refresh = {**REFRESH, "min_healthy_percentage": 100, "max_healthy_percentage": 150}
        answers = self.ask(small_scenario(timeline=[standby, refresh]), "--at", "10m30s")
        short, = (each for each in answers if "short" in each["question"])
        self.assertIn("on standby", sentences(short)[0])
        self.assertNotIn("may take instances out", "\n".join(sentences(short)))

    def test_a_policy_that_waits_for_its_own_scale_out_is_not_called_rejected(self):
        # Demand doubles at 10m, the rule acts after three periods, and a boot takes 20 minutes.
        scenario = small_scenario({
            "rules": {"cpu": {"scaling_rule_type": "TargetTrackingScalingRule",
                              "metric_name": "CpuUtilization", "target_value": 60}},
            "load": {"demand": [[0, 350], ["10m", 700]], "per_instance": 100}})
        scenario["cloud"]["boot_time"] = "20m"
        self.assert_answers(scenario, "15m", "drop requests",
                            "asked again at 15m, and can add no more until the scale-out ends")

    def test_a_group_at_rest_says_so(self):
        answer, = self.ask(small_scenario(), "--at", "2026-01-05T01:00:00Z")
        self.assertEqual(answer["question"], "How does web stand at 1h?")
        self.assertIn("it is not short", "".join(sentences(answer)))


class Pods(ExplainTest):
    """A node has 4 vCPUs, less what is reserved, so it takes three pods of 1."""

    def cluster(self, pool, workload, timeline=()):
        return {"extends": str(ROOT / "scenarios/base/cluster.json"), "duration": "2h",
                "node_pools": {"main": {"instance_types": ["ecs.g7.xlarge"], **pool}},
                "workloads": {"web": {"replicas": 8, "cpu": "1", "memory": "1Gi", **workload}},
                "timeline": list(timeline)}

    def test_why_pods_are_pending(self):
        for pool, workload, question, sentence, setting in [
            ({"desired_size": 2}, {}, "2 pods", "no node has room",
             "node_pools.main.desired_size=2"),
            ({"scaling_config": {"min_size": 1, "max_size": 2}}, {}, "2 pods", "is at max_size",
             "node_pools.main.scaling_config.max_size=2"),
            ({"desired_size": 3}, {"cpu": "5"}, "8 pods", "they request more",
             "workloads.web.cpu=5000m"),
            ({"desired_size": 3}, {"node_selector": {"disk": "ssd"}}, "8 pods", "the labels",
             "workloads.web.node_selector=disk:ssd"),
        ]:
            with self.subTest(sentence):
                self.assert_answers(self.cluster(pool, workload), "1h",
                                    f"Why are {question} of web pending", sentence, setting)

    def test_why_a_rollout_waits(self):
        upgrade = {"at": "10m", "do": "update_node_pool",
                   "upgrade_policy": {"image_id": "os-2", "use_replace": True}}
        scenario = self.cluster({"desired_size": 4}, {"max_unavailable": 0}, [upgrade])
        self.assert_answers(scenario, "20m", "rollout of main waiting",
                            "the disruption budget of web", "workloads.web.max_unavailable=0")
        self.assert_answers(scenario, "1h", "rollout of main failed",
                            "at 40m, the drain of main-1 timed out after waiting 30m")

    def test_a_rollout_keeps_nodes_only_while_it_runs(self):
        # The nodes are idle from 11m, when the upgrade has begun. The autoscaler is told to wait
        # long, so that they are still there once it is over.
        upgrade = {"at": "10m", "do": "update_node_pool", "upgrade_policy": {"image_id": "os-2"}}
        scenario = self.cluster({"scaling_config": {"min_size": 0, "max_size": 5}},
                                {"replicas": [["0s", 8], ["11m", 1]]}, [upgrade])
        scenario["autoscaler"] = {"unneeded_duration": "60m"}
        for time, is_rolling in (("12m", True), ("50m", False)):
            said = str(self.ask(scenario, "--at", time))
            self.assertEqual("being rolled" in said, is_rolling, said)

    def test_why_a_pool_does_not_shrink(self):
        pool = {"scaling_config": {"min_size": 0, "max_size": 5}}
        pods = {"replicas": [["0s", 3], ["20m", 1]], "safe_to_evict": False}
        self.assert_answers(self.cluster(pool, pods), "2h", "main not shrink",
                            "not safe to evict", "workloads.web.safe_to_evict=false")


class BadQuestions(ExplainTest):
    def test_each_is_refused_with_a_remedy(self):
        self.write("s.json", small_scenario(expect=[{"name": "whole", "always": "total > 0"}]))
        for flags, message in [
            (["--instance", "web-7"], "no instance `web-7`"),
            (["--at", "3h"], "from 0s to 2h"),
            (["--at", "soon"], "--at cannot be `soon`"),
            (["--expect", "whle"], "did you mean `whole`?"),
            (["--at", "1h", "--instance", "web-1"], "excludes"),
            (["--metric", "cost"], "--metric"),
        ]:
            self.assertIn(message, self.fleetsim("explain", "s.json", *flags, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
