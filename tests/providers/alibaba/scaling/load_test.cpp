#include "sim/api/providers.h"
#include "sim/input/loading/loader.h"
#include "sim/run/simulation.h"
#include "tests/providers/alibaba/scaling/policy.h"

namespace fleetsim::policy {
namespace {

std::string demand_of(const std::string& series) {
  return R"("load": {"per_instance": 100, "demand": )" + series + "}";
}

Play under(const std::string& series, Settings settings = {}) {
  return play(2, demand_of(series), "", std::move(settings));
}

/// Runs an hour under a series that may name `cpu.json`, a range query's answer for two hosts.
run::Outcome under_prometheus(const std::string& series) {
  input::Loader loader(api::providers());
  loader.provide("cpu.json", R"({"status": "success", "data": {"resultType": "matrix", "result": [
    {"metric": {"job": "web"}, "values": [[1767571200, "10"], [1767573000, "30.5"]]},
    {"metric": {"job": "api"}, "values": [[1767571200, "70"], [1767573000, "90"]]}]}})");
  const std::vector<std::string> texts = layers(2, demand_of(series));
  loader.provide("base.json", texts[0]);
  loader.provide("load.json", texts[1]);
  const auto scenario = loader.load({.files = {"base.json", "load.json"}}).scenario;
  return run::Simulation(*scenario, {}).run();
}

TEST(LoadSeries, DemandAboveCapacityGoesUnserved) {
  const Play run = under(R"([[0, 100], ["10m", 300], ["20m", 200]])");
  EXPECT_EQ(run.steps("utilization"), "0s=50 10m=150 20m=100");
  EXPECT_DOUBLE_EQ(run.at_end("requests"), 100 * 600 + 300 * 600 + 200 * 2400);
  EXPECT_DOUBLE_EQ(run.at_end("unserved"), 100 * 600);
}

TEST(LoadSeries, ARampIsStairsWithTheLinesArea) {
  const Play run = under(R"({"shape": "ramp", "from": 0, "to": 300, "at": "10m", "over": "3m"})");
  EXPECT_EQ(run.steps("demand"), "0s=0 10m=50 11m=150 12m=250 13m=300");
}

TEST(LoadSeries, ASpikeRisesHoldsAndFalls) {
  EXPECT_EQ(
      under(R"({"shape": "spike", "base": 10, "peak": 50, "at": "10m", "over": "2m", "for": "5m"})")
          .steps("demand"),
      "0s=10 10m=20 11m=40 12m=50 17m=40 18m=20 19m=10");
  EXPECT_EQ(under(R"({"shape": "spike", "base": 10, "peak": 50, "for": "5m", "repeat": "40m"})")
                .steps("demand"),
            "0s=50 5m=10 40m=50 45m=10");
}

TEST(LoadSeries, ADailyWavePeaksAtItsTimeOfDay) {
  const Play run = under(R"({"shape": "daily", "min": 100, "max": 300, "peak_at": "9h"})",
                         {"duration=2d", "start=2026-01-05T06:00:00Z"});
  EXPECT_NEAR(run.at("3h", "demand"), 300, 1e-9);
  EXPECT_NEAR(run.at("9h", "demand"), 200, 1e-9);
  EXPECT_NEAR(run.at("39h", "demand"), 100, 1e-9);
  EXPECT_NEAR(run.at_end("mean(demand)"), 200, 1e-6);
}

TEST(LoadSeries, NoiseHasItsSpreadAndFollowsTheSeed) {
  // 1,440 draws: the mean's standard error is 0.26, and the variance's 3.7.
  const char* noise = R"({"shape": "noise", "base": 100, "noise": 0.1})";
  const Play run = under(noise, {"duration=1d"});
  EXPECT_NEAR(run.at_end("mean(demand)"), 100, 1.1);
  EXPECT_NEAR(run.at_end("mean((demand - 100) * (demand - 100))"), 100, 15);
  EXPECT_EQ(under(noise).steps("demand"), under(noise).steps("demand"));
  EXPECT_NE(under(noise).steps("demand"), under(noise, {"seed=2"}).steps("demand"));
}

TEST(LoadSeries, StepsCanBeScaledAndRepeated) {
  EXPECT_EQ(under(R"({"steps": [[0, 60], ["20m", 120]], "scale": 3, "per": "1m", "repeat": true})")
                .steps("demand"),
            "0s=3 20m=6 40m=3 1h=6");
}

TEST(LoadSeries, ACpuTraceBecomesDemandOnTheSizeItWasRecordedOn) {
  // 40% of 10 vCPUs at 50 requests each is 200, which fills the 4 vCPUs here.
  const Play by_vcpu = play(2, R"("load": {"cpu": 40, "recorded_on": 10, "per_vcpu": 50})");
  EXPECT_DOUBLE_EQ(by_vcpu.at_end("demand"), 200);
  EXPECT_DOUBLE_EQ(by_vcpu.at_end("utilization"), 100);
  EXPECT_EQ(
      play(2, R"("load": {"cpu": [[0, 10], [60, 30]], "recorded_on": 4, "per_instance": 100})")
          .steps("utilization"),
      "0s=20 1m=60");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "recorded_on",
                      errors_of(layers(2, R"("load": {"cpu": 40, "per_vcpu": 50})")));
}

TEST(LoadSeries, APrometheusAnswerIsPickedByLabel) {
  const observe::Stats demand =
      under_prometheus(R"({"file": "cpu.json", "where": {"job": "web"}})").of(Metric::kDemand);
  EXPECT_EQ(demand.min, 10);
  EXPECT_EQ(demand.max, 30.5);
  EXPECT_DOUBLE_EQ(demand.mean, 20.25);
  EXPECT_THROW(under_prometheus(R"({"file": "cpu.json"})"), input::InputError);
}

TEST(LoadSeries, WrongStepsAreInputErrors) {
  for (const auto& [series, cause] :
       {std::pair{"[[60, 1]]", "must be at time 0"},
        {"[[0, 1], [60, 2], [30, 3]]", "not later than"},
        {"[[0, -1]]", "0 or more"},
        {R"({"shape": "daily", "min": 2, "max": 1})", "`min` is above"}}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, errors_of(layers(2, demand_of(series))));
  }
}

}  // namespace
}  // namespace fleetsim::policy
