"""Public traces and catalogues, against figures that Python works out from the same files."""

import csv
import json
import re
import unittest
from collections import Counter
from datetime import datetime, timezone

from harness import DATA, ROOT, CommandTest, small_scenario

HOUR = 3600
DAY = 24 * HOUR
SPOT_CATALOG = DATA / "catalog" / "alibaba_ecs_2024-10_with_spot.json"
needs_data = unittest.skipUnless(SPOT_CATALOG.exists(), f"no public data in {DATA}")


def read_json(path):
    return json.loads(path.read_text())


def read_rows(path, delimiter=","):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def epoch_seconds(text):
    moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()


def samples_of(rows, time, value):
    return sorted((epoch_seconds(row[time]), float(row[value])) for row in rows)


def price_history(path):
    return samples_of(read_json(path)["SpotPriceHistory"], "Timestamp", "SpotPrice")


def integral(samples, start, end):
    """Each value holds until the next sample, and the last until the end."""
    until = [time for time, _ in samples[1:]] + [end]
    return sum(value * max(0, min(stop, end) - max(time, start))
               for (time, value), stop in zip(samples, until))


def spot_group(instance_type, **fields):
    configuration = {"instance_types": [instance_type], "spot_strategy": "SpotAsPriceGo",
                     "spot_duration": 0}
    return {"configurations": {"v1": configuration}, **fields}


class RealDataTest(CommandTest):
    def metrics(self, scenario):
        return self.result("run", self.write("scenario.json", scenario))["metrics"]

    def assert_close(self, actual, expected, share=1e-7):
        self.assertAlmostEqual(actual, expected, delta=share * expected)


@needs_data
class SpotStock(RealDataTest):
    """Twelve spot instances for 11 days, in three zones whose stock follows a trace each."""

    TRACES = sorted((DATA / "spot" / "availability-16node-2023-08-27").glob("*.json"))
    ZONES = ["cn-hangzhou-i", "cn-hangzhou-j", "cn-hangzhou-k"]
    TYPE = "ecs.g7.large"
    DESIRED = 12
    TICK = 300
    TICKS = 11 * DAY // TICK
    BOOT = 90

    def simulate(self, mode):
        scenario = small_scenario(
            spot_group(self.TYPE, desired_capacity=self.DESIRED, balance_mode=mode),
            duration=self.TICKS * self.TICK - 1)
        scenario["cloud"] = {
            "zones": self.ZONES, "boot_time": self.BOOT,
            "catalog": {"file": str(SPOT_CATALOG), "region": "cn-hangzhou"},
            "pools": [{"zone": zone, "market": "spot", "stock": {"file": str(trace)}}
                      for zone, trace in zip(self.ZONES, self.TRACES)]}
        return self.metrics(scenario)

    def work_out(self, zone_limit):
        """The trace's tick is also the notice period, so one step a tick is exact."""
        entry = read_json(SPOT_CATALOG)["cn-hangzhou"]["instanceTypePrices"][self.TYPE]
        prices = [entry["spotPricePerHour"][zone] for zone in self.ZONES]
        stocks = list(zip(*(read_json(trace)["data"] for trace in self.TRACES)))[:self.TICKS]
        held = [0, 0, 0]
        cost = short = reclaimed = 0
        for tick, stock in enumerate(stocks):
            while sum(held) < self.DESIRED:
                has_room = [zone for zone in range(3) if held[zone] < min(stock[zone], zone_limit)]
                if not has_room:
                    break
                held[min(has_room, key=held.__getitem__)] += 1
                short += self.BOOT if tick else 0
            is_last = tick == self.TICKS - 1
            seconds = self.TICK - is_last
            cost += sum(count * price for count, price in zip(held, prices)) * seconds / HOUR
            short += (self.DESIRED - sum(held)) * seconds
            kept = list(map(min, held, stock))
            reclaimed += 0 if is_last else sum(held) - sum(kept)
            held = kept
        return cost, short / (self.TICKS * self.TICK - 1), reclaimed

    def check(self, metrics, zone_limit):
        cost, shortfall, reclaimed = self.work_out(zone_limit)
        self.assert_close(metrics["cost"]["final"], cost)
        self.assert_close(metrics["shortfall"]["mean"], shortfall)
        self.assertEqual(metrics["reclaimed"]["final"], reclaimed)

    def test_balanced_only_holds_each_zone_to_its_share(self):
        metrics = self.simulate("BalancedOnly")
        self.check(metrics, zone_limit=self.DESIRED // 3)
        self.assertEqual(metrics["zone_skew"]["max"], self.DESIRED // 3)

    def test_best_effort_uses_whichever_zone_has_stock(self):
        metrics = self.simulate("BalancedBestEffort")
        self.check(metrics, zone_limit=self.DESIRED)
        self.assertEqual(metrics["zone_skew"]["max"], self.DESIRED)


@needs_data
class SpotPrices(RealDataTest):
    def test_fifty_days_bill_is_the_integral_of_the_price_up_to_on_demand(self):
        origin = "2016-02-26T00:00:00Z"
        start = epoch_seconds(origin)
        files = {zone: DATA / "spot" / "aws-price-2016" / f"c1.medium-us-east-1{zone}.json"
                 for zone in "abc"}
        for on_demand in (2, 0.13):  # Above every spike, and below many.
            with self.subTest(on_demand=on_demand):
                scenario = small_scenario(spot_group("t", desired_capacity=6), duration="50d")
                scenario["cloud"]["instance_types"]["t"]["price"] = on_demand
                scenario["cloud"]["pools"] = [
                    {"zone": zone, "market": "spot", "price": {"file": str(path), "origin": origin}}
                    for zone, path in files.items()]
                one_in_each = sum(
                    integral([(time, min(price, on_demand)) for time, price in price_history(path)],
                             start, start + 50 * DAY) / HOUR
                    for path in files.values())
                self.assert_close(self.metrics(scenario)["cost"]["final"], 2 * one_in_each)


@needs_data
class AwsListPrices(RealDataTest):
    def test_each_common_type_has_its_listed_size_and_price(self):
        common = re.compile(r"([cmr][5-8][agi]?|t[34][ag]?)\.(?!metal|96)\w+")
        rows = [row for row in read_rows(DATA / "aws" / "instance-types.csv")
                if common.fullmatch(row["instance_type"]) and row["on_demand_usd_per_hour"]]
        self.assertGreater(len(rows), 250)
        scenario = {"provider": "aws", "duration": "1h", "cloud": {"zones": ["a"]},
                    "launch_templates": {}, "groups": {}, "expect": []}
        for row in rows:
            name = row["instance_type"].replace(".", "-")
            price = float(row["on_demand_usd_per_hour"])
            scenario["launch_templates"][name] = {"instance_type": row["instance_type"]}
            scenario["groups"][name] = {
                "min_size": 1, "max_size": 1, "launch_template": {"id": name}}
            cost, vcpus = f"cost{{group={name}}}", f"vcpus{{group={name}}}"
            scenario["expect"] += [
                {"finally": f"{cost} >= {0.99 * price} and {cost} <= {1.01 * price}"},
                {"finally": f"{vcpus} == {row['vcpu']}"}]
        self.fleetsim("test", self.write("types.json", scenario))


@needs_data
class WorldCup(RealDataTest):
    TRACE = DATA / "load" / "worldcup98_requests_per_minute.csv"
    PER_INSTANCE_MINUTE = 12.5 * 60
    PRICE = 0.10

    def setUp(self):
        super().setUp()
        self.counts = [int(row["count"]) for row in read_rows(self.TRACE)]

    def simulate(self, policy):
        metrics = self.result("run", ROOT / "bench" / "world-cup" / f"{policy}.json",
                              "--set", f"groups.web.load.demand.file={self.TRACE}")["metrics"]
        self.assert_close(metrics["requests"]["final"], sum(self.counts), share=1e-9)
        return metrics

    def test_a_fixed_fleet_drops_what_exceeds_it(self):
        metrics = self.simulate("fixed")
        dropped = sum(max(0, count - 200 * self.PER_INSTANCE_MINUTE) for count in self.counts)
        self.assert_close(metrics["unserved"]["final"], dropped)
        self.assert_close(metrics["cost"]["final"], 200 * self.PRICE * 45 * 24)

    def test_scaling_follows_the_load(self):
        at_full_cpu = sum(self.counts) / self.PER_INSTANCE_MINUTE / 60 * self.PRICE
        for policy in ("tracking", "step"):
            with self.subTest(policy):
                metrics = self.simulate(policy)
                # The peak needs 510 instances at 60% CPU.
                self.assertAlmostEqual(metrics["in_service"]["max"], 510, delta=0.15 * 510)
                # Both policies hold the CPU between 45% and 65% most of the time.
                self.assertGreater(metrics["cost"]["final"], at_full_cpu / 0.65)
                self.assertLess(metrics["cost"]["final"], at_full_cpu / 0.45)
                self.assertLess(metrics["unserved"]["final"], 0.01 * sum(self.counts))


@needs_data
class EveryFile(RealDataTest):
    def check_series(self, path, samples, start=None, **options):
        """Reads the file as demand, whose total is the series' integral from the file's start."""
        start, end = start or samples[0][0], samples[-1][0] + 60
        samples = [(start, samples[0][1]), *samples]
        load = {"demand": {"file": str(path), **options}, "per_instance": 1}
        metrics = self.metrics(small_scenario({"load": load}, duration=end - start))
        self.assert_close(metrics["requests"]["final"], integral(samples, start, end))
        self.assert_close(metrics["demand"]["max"], max(value for _, value in samples))

    def check_load(self, path):
        rows = read_rows(path)
        columns = list(rows[0])
        if path.name.startswith("alibaba2018"):
            samples = [(300 * index, float(row[columns[0]])) for index, row in enumerate(rows)]
            self.check_series(path, samples, column=columns[0], step="300s")
        elif path.name.startswith("azure_llm"):
            times = [epoch_seconds(row["TIMESTAMP"][:26]) for row in rows]
            by_minute = Counter(int((time - min(times)) // 60) for time in times)
            samples = [(60 * minute, by_minute[minute] / 60)
                       for minute in range(max(by_minute) + 1)]
            self.check_series(path, samples, count_per="60s")
        else:
            self.check_series(path, samples_of(rows, *columns))

    def check_each_series(self, path, rows, keys, time, value):
        start = samples_of(rows, time, value)[0][0]
        for labels in sorted({tuple(row[key] for key in keys) for row in rows}):
            where = dict(zip(keys, labels))
            chosen = [row for row in rows if where.items() <= row.items()]
            self.check_series(path, samples_of(chosen, time, value), start,
                              where=where, time_column=time, column=value)

    def check_spot(self, path):
        if path.name.startswith("alibaba_price"):
            rows = [{**row, "date": row["date"] + ":00"} for row in read_rows(path, ";")]
            self.check_each_series(path, rows, ["name", "regionCategory"], "date", "price")
        elif path.suffix == ".csv":
            self.check_each_series(
                path, read_rows(path), ["AvailabilityZone"], "Timestamp", "SpotPrice")
        elif path.parent.name == "aws-price-2016":
            self.check_series(path, price_history(path))
        else:
            trace = read_json(path)
            gap = trace["metadata"]["gap_seconds"]
            for column in trace.keys() & {"data", "prices"}:
                samples = [(gap * index, value) for index, value in enumerate(trace[column])]
                self.check_series(path, samples, column=column)

    def check_region(self, path, region, types):
        """Runs one instance of every type that has a price and a zone, for an hour."""
        priced = {name: facts for name, facts in types.items()
                  if facts["onDemandPricePerHour"] and facts["zones"]}
        if not priced:
            return
        instances = [{"zone": facts["zones"][0], "instance_type": name}
                     for name, facts in priced.items()]
        group = {"desired_capacity": len(priced), "max_size": len(priced), "instances": instances,
                 "configurations": {"v1": {"instance_type": next(iter(priced))}}}
        scenario = small_scenario(group, duration="1h")
        scenario["cloud"] = {"catalog": {"file": str(path), "region": region}}
        metrics = self.metrics(scenario)
        self.assert_close(metrics["cost"]["final"],
                          sum(facts["onDemandPricePerHour"] for facts in priced.values()))
        self.assertEqual(metrics["vcpus"]["final"], sum(facts["vcpu"] for facts in priced.values()))

    def check_catalog(self, path):
        for region, content in read_json(path).items():
            with self.subTest(region):
                self.check_region(path, region, content["instanceTypePrices"])

    def check_folder(self, name, check):
        paths = sorted(path for path in (DATA / name).rglob("*") if path.is_file())
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                check(path)

    def test_load(self):
        self.check_folder("load", self.check_load)

    def test_spot(self):
        self.check_folder("spot", self.check_spot)

    def test_catalog(self):
        self.check_folder("catalog", self.check_catalog)


@needs_data
class PodsOnRealSpot(CommandTest):
    """World Cup traffic sets the replicas; real availability is the spot pool's stock."""

    def test_the_fallback_pool_covers_for_spot(self):
        load = DATA / "load" / "worldcup98_requests_per_minute.csv"
        zones, days, per_pod = SpotStock.ZONES, 11, 1000
        pool = {"instance_types": ["ecs.g7.large"], "multi_az_policy": "BALANCE"}
        scenario = {
            "duration": days * DAY,
            "cloud": {
                "zones": zones,
                "catalog": {"file": str(SPOT_CATALOG), "region": "cn-hangzhou"},
                "pools": [{"zone": zone, "market": "spot", "stock": {"file": str(trace)}}
                          for zone, trace in zip(zones, SpotStock.TRACES)]},
            "node_pools": {
                "spot": {**pool, "spot_strategy": "SpotAsPriceGo", "spot_duration": 0,
                         "scaling_config": {"max_size": 48}},
                "fallback": {**pool, "scaling_config": {"max_size": 48}}},
            "autoscaler": {"expander": "priority", "priorities": {"50": "spot", "10": "fallback"}},
            "workloads": {"web": {"cpu": "500m", "memory": "1Gi",
                                  "replicas": {"file": str(load), "scale": 1 / per_pod}}}}

        def measure(*flags):
            result = self.result("run", self.write("s.json", scenario), *flags)
            mean = {name: stats["mean"] for name, stats in result["metrics"].items()}
            print(f"{flags}: cost {result['metrics']['cost']['final']:.2f}, of it spot "
                  f"{result['spot_cost']:.2f}; {mean['pods_pending'] * days * 1440:.0f} pending "
                  f"pod-minutes of {sum(wanted)}")
            return mean

        wanted = [-(-int(row["count"]) // per_pod) for row in read_rows(load)[:days * 1440]]
        both = measure()
        alone = measure("--set", "node_pools.fallback.scaling_config.enable=false")
        for mean in (both, alone):
            self.assertAlmostEqual(mean["pods_running"] + mean["pods_pending"],
                                   sum(wanted) / len(wanted))
            # 1930m of allocatable holds three pods.
            self.assertLessEqual(mean["pods_running"], 3 * mean["in_service"])
        self.assertLess(both["pods_pending"], alone["pods_pending"] / 2)


if __name__ == "__main__":
    unittest.main()
