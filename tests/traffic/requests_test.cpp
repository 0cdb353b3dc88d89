#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

constexpr const char* kQueues = R"("service_time": "40ms")";

/// Instances that serve 100 a second each, `canaries` of them with the image `new`.
struct Service {
  int instances = 10;
  int canaries = 0;
  std::string demand = "500";
  std::string load;
  std::string new_image;
  std::string timeline;
  std::string duration = "10m";

  Web web() const {
    std::string fleet = fmt::format(R"({{"zone": "a", "count": {}}})", instances - canaries);
    if (canaries > 0)
      fleet += fmt::format(R"(, {{"zone": "b", "count": {}, "image": "new"}})", canaries);
    return {.group = fmt::format(R"("desired_capacity": {}, "instances": [{}], "load": {{{}}})",
                                 instances, fleet,
                                 both(R"("per_instance": 100, "demand": )" + demand, load)),
            .configuration = R"("instance_types": ["t1"], "image_id": "old")",
            .cloud = new_image.empty() ? "" : R"("images": {"new": {)" + new_image + "}}",
            .timeline = timeline,
            .duration = duration};
  }
  Play play(std::vector<std::string> settings = {}) const {
    return web().play(std::move(settings));
  }
};

double milliseconds_of(const Play& play, const std::string& selector) {
  return 1000 * play.at_end(selector);
}

// ---- Steady states, from the M/M/4 formula

TEST(Latency, T1AtHalfLoad) {
  const Play play = Service{.load = kQueues}.play();
  EXPECT_NEAR(milliseconds_of(play, "latency{quantile=0.5}"), 31.3, 0.05);
  EXPECT_NEAR(milliseconds_of(play, "latency{quantile=0.99}"), 190.6, 0.05);
  EXPECT_EQ(play.at_end("latency"), play.at_end("latency{quantile=0.99}"));
  EXPECT_EQ(play.at_end("availability"), 1);
}

TEST(Latency, T2AtEightyPercent) {
  const Play play = Service{.demand = "800", .load = kQueues}.play();
  EXPECT_NEAR(milliseconds_of(play, "latency{quantile=0.5}"), 53.8, 0.05);
  EXPECT_NEAR(milliseconds_of(play, "latency"), 275.7, 0.05);
  EXPECT_NEAR(play.at_end("slow_requests{over=300ms} / requests"), 0.0063, 0.00005);
}

TEST(Latency, T3AtNinetyPercent) {
  const Play play = Service{.demand = "900", .load = kQueues}.play();
  EXPECT_NEAR(milliseconds_of(play, "latency"), 487.7, 0.05);
  EXPECT_NEAR(play.at_end("slow_requests{over=300ms} / requests"), 0.065, 0.0005);
}

TEST(Latency, T4LeastConnectionsIsOneQueue) {
  const Play play =
      Service{.demand = "800",
              .load = both(kQueues, R"("balancer": {"algorithm": "least_connections"})")}
          .play();
  EXPECT_NEAR(milliseconds_of(play, "latency"), 184.9, 0.05);
}

TEST(Latency, T5RoundRobinGivesASlowCanaryItsFullShare) {
  const Play play = Service{.canaries = 2,
                            .demand = "600",
                            .load = both(kQueues, R"("balancer": {})"),
                            .new_image = R"("slowdown": 1.4)"}
                        .play();
  EXPECT_NEAR(milliseconds_of(play, "latency"), 315, 0.5);
  EXPECT_NEAR(milliseconds_of(play, "latency{image=old}"), 199, 0.5);
  EXPECT_NEAR(milliseconds_of(play, "latency{image=new}"), 455, 0.5);
  EXPECT_EQ(play.at_end("latency{zone=b}"), play.at_end("latency{image=new}"));
}

TEST(Latency, OneServerGivesTheExponentialOfMM1) {
  // 25 a second at 40 ms is one request at a time. The response is exponential at 25 - 20.
  const Play play =
      Service{.demand = "200", .load = kQueues}.play({"groups.web.load.per_instance=25"});
  EXPECT_NEAR(play.at_end("latency"), std::log(100) / 5, 1e-6);
  // Little's law: each queue holds 0.8² / 0.2.
  EXPECT_NEAR(play.at_end("backlog"), 10 * 3.2, 1e-9);
}

TEST(Latency, AFractionOfAServerLiesBetweenItsNeighboursAndKeepsTheCapacity) {
  const auto backlog_with = [](const char* time) {
    return Service{.demand = "800", .load = fmt::format(R"("service_time": "{}")", time)}
        .play()
        .at_end("backlog");
  };
  // Erlang C at 80% is 0.8 for one server and 32/45 for two, and each queue holds 4 times that.
  EXPECT_NEAR(backlog_with("10ms"), 40 * 0.8, 1e-9);
  EXPECT_NEAR(backlog_with("20ms"), 40 * 32 / 45.0, 1e-9);
  EXPECT_NEAR(backlog_with("15ms"), 20 * (0.8 + 32 / 45.0), 0.5);
  EXPECT_NEAR(backlog_with("2.5ms"), 40 * 0.8, 1e-9);
}

TEST(Latency, AnIdleInstanceTakesItsServiceTime) {
  const auto idle = [](const char* time, const char* quantile) {
    return milliseconds_of(
        Service{.demand = "1e-6", .load = fmt::format(R"("service_time": {})", time)}.play(),
        fmt::format("latency{{quantile={}}}", quantile));
  };
  const char* lognormal = R"({"distribution": "lognormal", "median": "30ms", "p95": "120ms"})";
  EXPECT_NEAR(idle(lognormal, "0.5"), 30, 0.01);
  EXPECT_NEAR(idle(lognormal, "0.95"), 120, 0.01);
  EXPECT_NEAR(idle(R"({"distribution": "uniform", "min": "10ms", "max": "30ms"})", "0.75"), 25,
              0.01);
  EXPECT_NEAR(idle(R"({"distribution": "empirical", "samples": ["5ms", "9ms", "1s"]})", "0.5"), 9,
              0.05);
  EXPECT_NEAR(idle(R"("0.25ms")", "0.5"), 0.25 * std::log(2), 1e-5);
}

TEST(Latency, AFixedServiceTimeHalvesTheQueue) {
  // Pollaczek and Khinchine: M/D/1 at 80% holds 0.8² / (2 × 0.2).
  const Play play =
      Service{.demand = "800",
              .load = R"("service_time": {"distribution": "empirical", "samples": ["10ms"]})"}
          .play();
  EXPECT_NEAR(play.at_end("backlog"), 10 * 1.6, 1e-9);
}

// ---- Overload

TEST(Overload, T8FillsTheBacklogBeforeItDrops) {
  const Play play = Service{.demand = R"([[0, 500], ["1m", 1200], ["2m", 500]])",
                            .load = both(kQueues, R"("timeout": "2s")")}
                        .play();
  // 200 a second too many fill 2 s of 1,000 a second in 10 s, and 500 to spare drain it in 4 s.
  EXPECT_NEAR(play.at("65s", "backlog"), 1000, 150);
  EXPECT_LT(play.at("65s", "unserved"), 10);
  EXPECT_NEAR(play.at("75s", "backlog"), 2000, 100);
  EXPECT_NEAR(play.at("122s", "backlog"), 1000, 150);
  EXPECT_NEAR(play.at_end("unserved"), 10'000, 150);
  EXPECT_NEAR(milliseconds_of(play, "latency"), 190.6, 0.05);
  EXPECT_EQ(play.at_end("errors"), 0);
}

TEST(Overload, AtExactlyFullLoadTheClosedFormHolds) {
  // M/M/1 with a patience of 50 services: idle, waiting and lost weigh 1, 50 and 1.
  const Play play =
      Service{.demand = "1000", .load = R"("service_time": "10ms", "timeout": "0.5s")"}.play();
  EXPECT_NEAR(play.at_end("error_rate"), 1 / 52.0, 1e-12);
}

TEST(Overload, WithoutAServiceTimeTheExcessIsLostAtOnce) {
  const Play play = Service{.demand = R"([[0, 500], ["1m", 1200], ["2m", 500]])"}.play();
  EXPECT_DOUBLE_EQ(play.at_end("unserved"), 12'000);
  EXPECT_EQ(play.steps("error_rate"), "0s=0 1m=0.166667 2m=0");
  // 342,000 requests in all, of which 0.1% may fail.
  EXPECT_NEAR(play.at_end("availability"), 1 - 12.0 / 342, 1e-12);
  EXPECT_NEAR(play.at_end("error_budget_used"), 12'000 / 342.0, 1e-9);
  EXPECT_NEAR(play.at_end("min(availability)"), 1 - 12.0 / 102, 1e-12);
}

TEST(Overload, TheStatisticsOfAvailabilityAreExactBetweenEvents) {
  // Everything is lost from 5m on, so availability is 300 / t, whose integral is a logarithm.
  const Play play = Service{.timeline = R"({"at": "5m", "do": "zone_outage", "zone": "a"})"}.play(
      {R"(groups.web.zones=["a"])"});
  EXPECT_NEAR(play.outcome().of(Metric::kAvailability).mean, (1 + std::log(2)) / 2, 1e-12);
  EXPECT_NEAR(play.outcome().of(Metric::kAvailability).min, 0.5, 1e-12);
  EXPECT_NEAR(play.at_end("seconds(availability < 0.75)"), 200, 0.002);
}

TEST(Overload, NewInstancesDoNotShareTheBacklogOfTheOld) {
  // The old ten are 30 s behind at 60s, when 90 more come. Each then drains 0.85 s a second.
  const Play play = Service{.demand = "1500",
                            .load = both(kQueues, R"("balancer": {})"),
                            .timeline = R"({"at": "60s", "do": "set", "desired_capacity": 100})"}
                        .play({"cloud.boot_time=0"});
  EXPECT_NEAR(play.at("70s", "latency{quantile=0.95}"), 21.5, 1.5);
  EXPECT_LT(play.at("70s", "latency{quantile=0.85}"), 0.2);
  EXPECT_LT(play.at("110s", "latency"), 0.2);
}

// ---- Errors and retries

TEST(Errors, T6ACanaryFailsItsShareAndARetryMostlyHidesIt) {
  Service service{
      .instances = 20, .canaries = 2, .demand = "1000", .new_image = R"("error_rate": 0.2)"};
  const Play plain = service.play();
  EXPECT_NEAR(plain.at_end("errors"), 20 * 600, 1e-6);
  EXPECT_NEAR(plain.at_end("error_rate"), 0.02, 1e-12);
  EXPECT_NEAR(plain.at_end("error_budget_used"), 20, 1e-9);
  EXPECT_EQ(plain.at_end("unserved + errors{image=old} + retries"), 0);

  service.load = R"("retries": 1, "slo": 0.99)";
  const Play retried = service.play();
  EXPECT_NEAR(retried.at_end("errors"), 0.4 * 600, 1e-6);
  EXPECT_NEAR(retried.at_end("retries"), 20 * 600, 1e-6);
  EXPECT_NEAR(retried.at_end("error_budget_used"), 0.04, 1e-9);
  // The canary's own log still shows what it does.
  EXPECT_NEAR(retried.at_end("error_rate{image=new}"), 0.2, 1e-12);
  EXPECT_NEAR(retried.at_end("utilization"), 51, 1e-9);
}

TEST(Errors, RetriesOfAnOverloadAddLoadAndSaveNothing) {
  // With a share p failing, 1,200 (1 + p) (1 - p) are served, which must be 1,000.
  const Play play = Service{.demand = "1200", .load = R"("retries": 1)"}.play();
  EXPECT_NEAR(play.at_end("unserved"), 200 * 600, 1e-3);
  EXPECT_NEAR(play.at_end("retries"), 1200 * std::sqrt(1 / 6.0) * 600, 1e-3);
}

TEST(Errors, ManyRetriesSettleExactlyAtFullLoad) {
  // Each zone gets half of the attempts, so it takes 600 for the larger one to serve its 300. Only
  // one request in 6^11 fails every time.
  const Play play = Service{.instances = 5,
                            .canaries = 3,
                            .demand = R"([[0, 3000], ["1m", 500]])",
                            .load = R"("retries": 10, "balancer": {"cross_zone": false})"}
                        .play();
  EXPECT_NEAR(play.at_end("increase(retries, 100s) / 100"), 100, 1e-4);
}

TEST(Errors, AFullQueueAtExactlyFullLoadLosesNextToNothing) {
  // The instance is never idle and serves all that is asked, so only its backlog can be lost. That
  // wanders by 100 * sqrt(2 * 1000 / 100), or about 450 requests, in 1,000 s.
  // The run is long because it is quick only if the steps grow.
  const Play play = Service{.instances = 1,
                            .demand = R"([[0, 200], ["5m", 100]])",
                            .load = both(kQueues, R"("retries": 10)"),
                            .duration = "30d"}
                        .play();
  EXPECT_LT(play.at("1h", "increase(unserved, 1000s)"), 450);
}

TEST(Errors, ARetryStormEndsWhenTheDemandFalls) {
  const Play play = Service{.demand = R"([[0, 700], ["1m", 1100], ["5m", 700]])",
                            .load = R"("service_time": "10ms", "timeout": "0.5s", "retries": 3)"}
                        .play();
  // The excess, less the 500 that fit in the queues.
  EXPECT_NEAR(play.at_end("unserved"), 100 * 240 - 500, 200);
  EXPECT_NEAR(play.at_end("utilization"), 70, 0.01);
}

// ---- The balancer

constexpr const char* kOneDies = R"({"at": "1m", "do": "fail_instances", "count": 1})";

TEST(Balancer, T7ADeadInstanceFailsItsShareUntilItIsEjected) {
  const Play play =
      Service{.load = R"("balancer": {"eject_after": "20s"})", .timeline = kOneDies}.play();
  EXPECT_NEAR(play.at_end("errors"), 1000, 1e-6);
  EXPECT_EQ(play.steps("error_rate"), "0s=0 1m=0.1 1m20s=0");
  EXPECT_NEAR(play.at("70s", "utilization"), 50, 1e-9);
  EXPECT_FALSE(play.outcome().assumptions_used[index_of(Assumption::kEjectAfter)]);
}

TEST(Balancer, EjectionIsAnAssumptionUnlessGiven) {
  const Play play = Service{.load = R"("balancer": {})", .timeline = kOneDies}.play();
  EXPECT_NEAR(play.at_end("errors"), 50 * 19, 1e-6);
  EXPECT_TRUE(play.outcome().assumptions_used[index_of(Assumption::kEjectAfter)]);
}

TEST(Balancer, WithoutEjectionTheErrorsLastUntilTheRemovalEnds) {
  const Play play =
      Service{.load = R"("balancer": {"eject_after": "never"})", .timeline = kOneDies}.play();
  EXPECT_EQ(play.steps("error_rate"), "0s=0 1m=0.1 2m=0");
}

TEST(Balancer, WithoutOneADeadInstanceGetsNothing) {
  EXPECT_EQ(Service{.timeline = kOneDies}.play().at_end("errors + unserved"), 0);
}

TEST(Balancer, AHealthyInstanceLeavesWithoutErrors) {
  const Play play = Service{.load = R"("balancer": {"eject_after": "never"})",
                            .timeline = R"({"at": "1m", "do": "set", "desired_capacity": 6})"}
                        .play();
  EXPECT_EQ(play.at_end("errors + unserved"), 0);
}

TEST(Balancer, ABrokenImageIsAdmittedOnlyByACheckThatCannotSeeIt) {
  Service service{.canaries = 2, .load = R"("balancer": {})", .new_image = R"("broken_rate": 1)"};
  EXPECT_EQ(service.play().at_end("errors"), 0);
  service.load = R"("balancer": {"eject_after": "never"})";
  EXPECT_NEAR(service.play().at_end("errors"), 100 * 600, 1e-6);
}

TEST(Balancer, WithNoInstanceLeftRequestsAreUnserved) {
  const Play play = Service{.load = R"("balancer": {"eject_after": "20s"})",
                            .timeline = R"({"at": "1m", "do": "zone_outage", "zone": "a"})"}
                        .play({R"(groups.web.zones=["a"])"});
  EXPECT_NEAR(play.at_end("errors"), 500 * 20, 1e-6);
  EXPECT_NEAR(play.at_end("unserved"), 500 * 520, 1e-6);
}

TEST(Balancer, WithoutCrossZoneASmallZoneGetsAFullShare) {
  // Zone b has 2 of the 10, and gets 250 of the 500.
  const Play play = Service{.canaries = 2, .load = R"("balancer": {"cross_zone": false})"}.play();
  EXPECT_NEAR(play.at_end("unserved"), 50 * 600, 1e-6);
  EXPECT_NEAR(play.at_end("error_rate{zone=b}"), 0.2, 1e-12);
  EXPECT_EQ(play.at_end("error_rate{zone=a}"), 0);
}

TEST(Balancer, RoundRobinOverloadsTheSmallOfMixedSizes) {
  const auto lost_with = [](const std::string& balancer) {
    return Web{.group = both(R"("desired_capacity": 2, "instances": [{"zone": "a"},
                                {"zone": "a", "instance_type": "big"}])",
                             R"("load": {"per_vcpu": 50, "demand": 300)" + balancer + "}"),
               .cloud = R"("instance_types": {"big": {"vcpu": 6, "price": 1}})"}
        .play()
        .at("1s", "unserved");
  };
  EXPECT_NEAR(lost_with(R"(, "balancer": {})"), 150 - 100, 1e-9);
  EXPECT_EQ(lost_with(R"(, "balancer": {"algorithm": "least_connections"})"), 0);
  EXPECT_EQ(lost_with(""), 0);
}

// ---- Images

TEST(Images, ASlowdownDividesCapacity) {
  const Play play = Service{.canaries = 4, .demand = "900", .new_image = R"("slowdown": 2)"}.play();
  EXPECT_NEAR(play.at_end("unserved"), 100 * 600, 1e-6);
}

TEST(Images, OnlyNewInstancesAreCold) {
  const Play play =
      Service{.demand = "600", .timeline = R"({"at": "1m", "do": "set", "desired_capacity": 20})"}
          .play({R"(cloud.images={"old": {"warm_up": {"for": "2m", "slowdown": 5}}})"});
  EXPECT_EQ(play.steps("utilization"), "0s=60 2m30s=50 4m30s=30");
}

TEST(Images, ACrashComesThatLongAfterEnteringService) {
  const Play play = Web{.group = R"("desired_capacity": 1, "instances": [])",
                        .configuration = R"("instance_types": ["t1"], "image_id": "leaky")",
                        .cloud = R"("images": {"leaky": {"crash_after": "10m"}})",
                        .duration = "20m"}
                        .play();
  EXPECT_EQ(play.steps("in_service"), "0s=0 1m30s=1 11m30s=0 13m=1");
  EXPECT_EQ(play.all<InstanceCrashed>().size(), 1);
}

TEST(Images, AnInstanceThatWasStoppedCountsAnewFromItsRestart) {
  const Play play = Web{.group = R"("desired_capacity": 1, "scaling_policy": "recycle")",
                        .configuration = R"("instance_types": ["t1"], "image_id": "leaky")",
                        .cloud = R"("images": {"leaky": {"crash_after": "10m"}})",
                        .timeline = R"({"at": "1m", "do": "set", "desired_capacity": 0},
                                       {"at": "5m", "do": "set", "desired_capacity": 1})",
                        .duration = "17m"}
                        .play();
  EXPECT_EQ(play.steps("in_service"), "0s=1 1m=0 6m30s=1 16m30s=0");
}

// ---- Alarms

Play with_alarm(const Service& service, const std::string& condition) {
  return service.play(
      {R"(groups.web.rules={"more": {"adjustment_type": "TotalCapacity", "adjustment_value": 20}})",
       R"(groups.web.alarms={"high": {"period": 60, "evaluation_count": 1, "comparison_operator": ">",
          "alarm_actions": ["more"], )" +
           condition + "}}"});
}

TEST(TrafficAlarms, LatencyAnswersToScaling) {
  const Play play = with_alarm({.demand = R"([[0, 500], ["2m", 900]])", .load = kQueues},
                               R"("metric_name": "latency", "threshold": 0.3)");
  EXPECT_EQ(play.steps("desired"), "0s=10 3m=20");
  EXPECT_LT(play.at_end("latency"), 0.2);
}

TEST(TrafficAlarms, ATrackingRuleFollowsTheLatency) {
  // Three minutes at a p99 of 487.7 ms make 10 instances into 10 × 487.7 / 300, rounded up.
  const Play play = Service{.demand = "900", .load = kQueues}.play(
      {R"(groups.web.rules={"p99": {"scaling_rule_type": "TargetTrackingScalingRule",
          "metric_name": "latency", "target_value": 0.3}})"});
  EXPECT_EQ(play.steps("desired"), "0s=10 3m=17");
}

TEST(TrafficAlarms, TakeAQuantileOrAnImage) {
  const auto fires = [](const Service& service, const char* metric, double threshold) {
    return with_alarm(service,
                      fmt::format(R"("metric_name": "{}", "threshold": {})", metric, threshold))
               .at("1m", "desired") == 20;
  };
  const Service busy{.demand = "800", .load = kQueues};
  EXPECT_TRUE(fires(busy, "latency{quantile=0.5}", 0.053));
  EXPECT_FALSE(fires(busy, "latency{quantile=0.5}", 0.055));
  // Erlang C is 0.596, so the ten queues hold 23.9.
  EXPECT_TRUE(fires(busy, "backlog", 23));
  EXPECT_FALSE(fires(busy, "backlog", 24));
  const Service canary{.canaries = 1, .new_image = R"("error_rate": 0.2)"};
  EXPECT_TRUE(fires(canary, "error_rate{image=new}", 0.1));
  EXPECT_FALSE(fires(canary, "error_rate", 0.1));
}

TEST(TrafficAlarms, CpuFollowsAttemptsAndItsMaximumIsTheBusiestInstance) {
  const auto reading = [](const Service& service, const char* statistic) {
    return with_alarm(service, fmt::format(R"("metric_name": "CpuUtilization", "threshold": 0,
                                              "statistics": "{}")",
                                           statistic))
        .all<PolicyFired>()
        .at(0)
        .second.value;
  };
  EXPECT_NEAR(
      reading({.canaries = 5, .load = R"("retries": 1)", .new_image = R"("error_rate": 0.4)"},
              "Average"),
      60, 1e-6);
  const Service uneven{
      .canaries = 2, .load = R"("balancer": {})", .new_image = R"("slowdown": 1.5)"};
  EXPECT_NEAR(reading(uneven, "Minimum"), 50, 1e-9);
  EXPECT_NEAR(reading(uneven, "Average"), 55, 1e-9);
  EXPECT_NEAR(reading(uneven, "Maximum"), 75, 1e-9);
}

constexpr const char* kWatchedRefresh = R"(
  {"at": "10m", "do": "start_refresh", "desired_configuration_image_id": "new",
   "min_healthy_percentage": 100, "checkpoints": [10, 100], "checkpoint_pause_time": 20},
  {"when": "increase(errors, 5m) / increase(requests, 5m) > 14.4 * 0.001", "do": "rollback_refresh"})";

TEST(BurnRateAlert, RollsABadRefreshBack) {
  const Play play =
      Service{.new_image = R"("error_rate": 0.2)", .timeline = kWatchedRefresh, .duration = "1h"}
          .play();
  // From 11m30s one of ten instances fails a fifth: 2%, which takes 72% of the window to
  // average 1.44%.
  EXPECT_EQ(play.all<ActionTaken>().at(1).first, 690 * kSecond + 216 * kSecond + Duration{1});
  EXPECT_EQ(play.at_end("refreshes{status=RollbackSuccessful}"), 1);
  EXPECT_EQ(play.at_end("error_rate"), 0);
}

TEST(BurnRateAlert, RollsAGoodRefreshBackWhenSomethingElseFails) {
  Service service{.load = R"("balancer": {"eject_after": "20s"})",
                  .timeline = kWatchedRefresh,
                  .duration = "1h"};
  EXPECT_EQ(service.play().at_end("refreshes{status=Successful}"), 1);
  // Three of ten for 20 s is 2% of five minutes.
  service.timeline += R"(, {"at": "20m", "do": "fail_instances", "count": 3})";
  EXPECT_EQ(service.play().at_end("refreshes{status=RollbackSuccessful}"), 1);
}

}  // namespace
}  // namespace fleetsim::one_group
