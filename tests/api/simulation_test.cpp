// The public classes, through the public header alone.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <future>

#include "fleetsim/fleetsim.h"

namespace fleetsim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Six instances in two zones at 0.10 an hour, for two hours. A new one serves after 90 s.
constexpr const char* kWebTier = R"({
  "duration": "2h",
  "cloud": {"zones": ["a", "b"], "boot_time": "90s",
            "instance_types": {"t": {"vcpu": 2, "price": 0.1}}},
  "groups": {"web": {"min_size": 0, "max_size": 20, "desired_capacity": 6,
                     "multi_az_policy": "BALANCE",
                     "configurations": {"v1": {"instance_types": ["t"], "image_id": "app"}}}}
})";
constexpr const char* kGrowToEight = R"({"do": "set", "desired_capacity": 8})";

Scenario web_tier(const ScenarioOptions& options = {}) {
  return Scenario::from_text(kWebTier, options);
}

auto is_bad_input(const std::string& words) { return ThrowsMessage<BadInput>(HasSubstr(words)); }

TEST(PublicScenario, RunsWithSettingsAndMetrics) {
  const Scenario scenario = web_tier(
      {.settings = {"groups.web.desired_capacity=4"}, .metrics = {R"(in_a=in_service{zone="a"})"}});
  EXPECT_EQ(scenario.duration_s(), 7200);
  const RunResult result = scenario.run({.runs = 3, .threads = 2});
  EXPECT_TRUE(result.passed());
  EXPECT_NEAR(result.metric("cost").final, 4 * 0.1 * 2, 1e-9);
  EXPECT_EQ(result.metric("in_a").min, 2);
  EXPECT_THAT([&] { result.metric("cots"); }, is_bad_input("`cost`"));
  EXPECT_THAT([&] { result.metric("max(total)"); }, is_bad_input("`ScenarioOptions::metrics`"));
}

TEST(PublicScenario, RefusesBadInputWithItsPlace) {
  EXPECT_THAT([] { Scenario::from_file("no-such.json"); }, is_bad_input("no-such.json"));
  EXPECT_THAT([] { Scenario::from_text("{\n  \"duration\": }"); }, is_bad_input("<scenario>:2:"));
  EXPECT_THAT([] { web_tier().run({.runs = 0}); }, is_bad_input("`runs` cannot be 0"));
  EXPECT_THAT([] { web_tier().run({.threads = -1}); }, is_bad_input("`threads` cannot be -1"));
  EXPECT_THAT([] { web_tier().run({.seed = std::uint64_t{1} << 53U}); }, is_bad_input("`seed`"));
  EXPECT_THAT([] { Simulation(web_tier(), {.run = 0}); }, is_bad_input("`run` cannot be 0"));
}

TEST(PublicScenario, PassesOnItsWarnings) {
  EXPECT_THAT(web_tier().warnings(), testing::IsEmpty());
  const Scenario spot =
      web_tier({.settings = {"groups.web.configurations.v1.spot_strategy=SpotAsPriceGo"}});
  EXPECT_THAT(spot.warnings(), testing::Contains(HasSubstr("reclaim")));
  EXPECT_THAT(spot.run().warnings(), testing::Contains(HasSubstr("reclaim")));
}

TEST(PublicSimulation, StepsActsAndReads) {
  Simulation simulation(web_tier());
  EXPECT_EQ(simulation.value("in_service"), 6);
  simulation.run_until(1800);
  EXPECT_NEAR(simulation.value("cost"), 6 * 0.1 * 0.5, 1e-9);
  EXPECT_TRUE(simulation.act(kGrowToEight).accepted);
  EXPECT_EQ(simulation.value("desired"), 8);
  simulation.run_until(1889.999);
  EXPECT_EQ(simulation.value("in_service"), 6);
  simulation.run_until(1890);
  EXPECT_EQ(simulation.time_s(), 1890);
  EXPECT_EQ(simulation.value("in_service == 8"), 1);
  EXPECT_NEAR(simulation.finish().metric("cost").final, 6 * 0.1 * 2 + 2 * 0.1 * 1.5, 1e-9);
  EXPECT_EQ(simulation.time_s(), 7200);
}

TEST(PublicSimulation, AnExpressionFirstAskedForLaterCoversThePast) {
  Simulation simulation(web_tier());
  simulation.run_until(600);
  simulation.act(R"({"do": "zone_outage", "zone": "a", "for": "1h"})");
  simulation.run_until(3000);
  EXPECT_EQ(simulation.value("in_service"), 6);
  EXPECT_EQ(simulation.value("min(in_service)"), 3);
  EXPECT_EQ(simulation.value(R"(in_service{zone="b"})"), 6);
}

TEST(PublicSimulation, ARefusedActionFailsTheRunUnlessItMayFail) {
  for (const std::string may_fail : {"false", "true"}) {
    Simulation simulation(web_tier());
    const ActionResult answer =
        simulation.act(R"({"do": "cancel_refresh", "may_fail": )" + may_fail + "}");
    EXPECT_FALSE(answer.accepted);
    EXPECT_THAT(answer.reason, HasSubstr("refresh"));
    EXPECT_EQ(simulation.finish().passed(), may_fail == "true");
  }
}

TEST(PublicSimulation, BadArgumentsLeaveTheRunAsItWas) {
  Simulation simulation(web_tier());
  simulation.run_until(60);
  for (const double time : {59.0, 7200.001, -1.0, std::nan(""), HUGE_VAL})
    EXPECT_THAT([&] { simulation.run_until(time); }, is_bad_input("cannot run until"));
  EXPECT_THAT([&] { simulation.value("in_servcie"); }, is_bad_input("`in_service`"));
  EXPECT_THAT([&] { simulation.act(R"({"do": "zone_outage", "zone": "z"})"); },
              is_bad_input("`z`"));
  EXPECT_THAT([&] { simulation.act(R"({"do": "zone_outage", "zone": "each"})"); },
              is_bad_input("name a zone"));
  EXPECT_THAT([&] { simulation.act(R"({"at": 9, "do": "zone_outage", "zone": "a"})"); },
              is_bad_input("cannot have `at`"));
  EXPECT_EQ(simulation.time_s(), 60);
  EXPECT_EQ(simulation.finish().json(), web_tier().run().json());
  EXPECT_THROW(simulation.run_until(7200), std::logic_error);
  EXPECT_THROW(simulation.finish(), std::logic_error);
}

TEST(PublicSimulation, NeedsTheZoneThatEachStandsFor) {
  const Scenario scenario =
      web_tier({.settings = {R"(timeline=[{"at": "1m", "do": "zone_outage", "zone": "each"}])"}});
  EXPECT_THAT([&] { Simulation{scenario}; }, is_bad_input("set the option `zone`"));
  Simulation simulation(scenario, {.zone = "b"});
  simulation.run_until(60);
  EXPECT_EQ(simulation.value(R"(in_service{zone="a"})"), 3);
  EXPECT_EQ(simulation.value(R"(in_service{zone="b"})"), 0);
}

TEST(PublicSimulation, AnActionMayBringANewInstanceType) {
  Simulation simulation(
      web_tier({.settings = {R"(launch_templates.lt={"instance_type": "t", "image_id": "app"})"}}));
  simulation.run_until(600);
  EXPECT_TRUE(simulation
                  .act(R"({"do": "start_refresh",
      "desired_configuration_launch_template_id": "lt",
      "desired_configuration_launch_template_overrides": [{"instance_type": "ecs.g7.large"}]})")
                  .accepted);
  simulation.run_until(7200);
  EXPECT_EQ(simulation.value(R"(in_service{instance_type="ecs.g7.large"})"), 6);
}

using Decide = std::function<std::optional<int>(const Observation&)>;

Scenario web_tier_under(const Decide& decide, std::vector<std::string> settings = {}) {
  struct Calling final : Policy {
    explicit Calling(Decide given) : call(std::move(given)) {}
    std::optional<int> decide(const Observation& group) override { return call(group); }
    Decide call;
  };
  const PolicyFactory make = [decide](const Parameters&) {
    return std::make_unique<Calling>(decide);
  };
  settings.emplace_back(R"(groups.web.custom_policy={"name": "mine", "period": "1m"})");
  return web_tier({.settings = std::move(settings), .policies = {{"mine", make}}});
}

Observation first_observation(std::vector<std::string> settings) {
  Observation first;
  const Decide note = [&](const Observation& group) {
    if (group.time_s == 60) first = group;
    return std::nullopt;
  };
  web_tier_under(note, std::move(settings)).run();
  return first;
}

TEST(PublicPolicy, SeesErrorsLatencyAndTheBacklog) {
  const Observation seen = first_observation(
      {R"(groups.web.load={"demand": 480, "per_instance": 100, "service_time": "40ms"})",
       "cloud.images.app.error_rate=0.2"});
  EXPECT_NEAR(seen.error_rate.value_or(0), 0.2, 1e-9);
  // Six M/M/4 queues at 80%. In each, 59.64% of requests wait, so the mean queue is 4 times that.
  EXPECT_NEAR(seen.latency_p99_s.value_or(0), 0.2757, 1e-4);
  EXPECT_NEAR(seen.backlog, 6 * 4 * 0.5964, 0.01);
}

TEST(PublicPolicy, SeesTheJobs) {
  const Observation seen = first_observation(
      {R"(groups.web.jobs={"batches": [{"at": "20s", "count": 10}], "duration": "10m"})"});
  EXPECT_EQ(seen.jobs_running, 6);
  EXPECT_EQ(seen.jobs_waiting, 4);
  EXPECT_EQ(seen.oldest_job_age_s, 40);
  EXPECT_EQ(seen.error_rate, std::nullopt);
}

TEST(PublicSimulation, GoesOnFromTheLastStopAfterAPolicyThrows) {
  bool has_failed = false;
  const Scenario scenario = web_tier_under([&](const Observation& group) {
    if (group.time_s >= 600 && !std::exchange(has_failed, true)) throw std::domain_error("mine");
    return 9;
  });
  Simulation simulation(scenario);
  simulation.run_until(300);
  EXPECT_THROW(simulation.run_until(900), std::domain_error);
  EXPECT_EQ(simulation.time_s(), 300);
  EXPECT_EQ(simulation.value("in_service"), 9);
  EXPECT_EQ(simulation.finish().json(), scenario.run().json());
}

TEST(PublicSimulation, AReplayKeepsWhatAPolicyDecided) {
  int wanted = 6;
  int calls = 0;
  Simulation simulation(web_tier_under([&](const Observation&) {
    ++calls;
    return wanted;
  }));
  simulation.run_until(1830);
  wanted = 20;
  EXPECT_EQ(simulation.value("max(total)"), 6);
  EXPECT_EQ(simulation.finish().metric("total").final, 20);
  EXPECT_EQ(calls, 120);
}

TEST(PublicSimulation, MisuseThrowsAndDoesNotCrash) {
  std::optional<Simulation> simulation;
  simulation.emplace(web_tier_under(
      [&](const Observation&) { return static_cast<int>(simulation->value("max(total)")); }));
  EXPECT_THROW(simulation->run_until(120), std::logic_error);
  const Simulation moved = std::move(*simulation);
  EXPECT_EQ(moved.time_s(), 0);
  EXPECT_THROW(simulation->time_s(), std::logic_error);
  EXPECT_THAT(
      [] {
        web_tier({.settings = {R"(groups.web.custom_policy={"name": "mine"})"},
                  .policies = {{"mine", nullptr}}});
      },
      is_bad_input("makes no policy"));
}

TEST(PublicScenario, KeepsItsFilesAsTheyWereRead) {
  const std::string path = testing::TempDir() + "./fleetsim-kept.json";
  std::ofstream(path) << kWebTier;
  const Scenario scenario = Scenario::from_file(path);
  std::filesystem::remove(path);
  EXPECT_EQ(Simulation(scenario).finish().json(), scenario.run().json());
}

TEST(PublicSimulation, ThreadsShareAScenario) {
  const Scenario scenario = web_tier();
  const auto play = [&] {
    Simulation simulation(scenario);
    simulation.act(kGrowToEight);
    simulation.value("max(in_service)");
    return simulation.finish().json();
  };
  std::future<std::string> other = std::async(std::launch::async, play);
  const std::string own = play();
  EXPECT_EQ(own, other.get());
}

}  // namespace
}  // namespace fleetsim
