// What is refused or warned of in a load, in jobs, and in the metrics of both.

#include <gmock/gmock.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

using testing::HasSubstr;

std::string load_with(const std::string& more) {
  return R"("load": {)" + both(R"("demand": 100, "per_instance": 100)", more) + "}";
}

std::string alarm_on(const std::string& metric, const std::string& threshold = "0.5") {
  return rules({1}) + R"(, "alarms": {"a": {"metric_name": ")" + metric + R"(", "threshold": )" +
         threshold + R"(, "alarm_actions": ["+1"]}})";
}

std::string expecting(const std::string& condition) {
  return R"("expect": [{"always": ")" + condition + R"("}])";
}

constexpr const char* kSomeJobs = R"("jobs": {"arrivals": 0.01, "duration": "1m"})";

TEST(WorkInput, WhatMakesNoSenseIsAnError) {
  const std::string queued = load_with(R"("service_time": "40ms")");
  const std::vector<std::pair<Web, const char*>> cases{
      {{.cloud = R"("images": {"x": {"error_rate": 20}})"}, "from 0 to 1"},
      {{.cloud = R"("images": {"x": {"slowdown": 0}})"}, "from 0.01 to"},
      {{.cloud = R"("images": {"x": {"warm_up": {"for": "1m"}}})"}, "slowdown"},
      {{.group = both(load_with(""), kSomeJobs)}, "`jobs` cannot be combined with `load`"},
      {{.group = load_with(R"("slo": 99.9)")}, "99.9% as 0.999"},
      {{.group = load_with(R"("slo": 1)")}, "leaves no error budget"},
      {{.group = load_with(R"("service_time": 0)")}, "must be from 0.001ms to 1d"},
      {{.group = load_with(R"("service_time": 40000)")}, "a bare number is in seconds"},
      {{.group = load_with(R"("service_time": {"distribution": "lognormal", "median": "1s"})")},
       "p95"},
      {{.group = load_with(R"("balancer": {"eject_after": "soon"})")}, "never"},
      {{.group = load_with(R"("balancer": {"algorithm": "random"})")}, "round_robin"},
      {{.group = load_with(""), .top = expecting("latency < 1")}, "with a `service_time`"},
      {{.group = load_with(""), .top = expecting("slow_requests{over=1s} < 1")},
       "with a `service_time`"},
      {{.group = queued, .top = expecting("slow_requests < 1")}, "what counts as slow"},
      {{.group = queued, .top = expecting("latency{quantile=99} < 1")}, "quantile=0.99"},
      {{.group = queued, .top = expecting("slow_requests{over=long} < 1")}, "is not a time"},
      {{.group = queued, .top = expecting("availability{zone=a} < 1")}, "has no label `zone`"},
      {{.group = queued, .top = expecting("jobs_waiting < 1")}, "give the group `jobs`"},
      {{.group = kSomeJobs, .top = expecting("error_rate < 1")}, "give the group a `load`"},
      {{.group = both(load_with(""), alarm_on("latency"))}, "with a `service_time`"},
      {{.group = both(queued, alarm_on("jobs_waiting"))}, "give the group `jobs`"},
      {{.group = both(queued, alarm_on("error_rate{image=x}"))}, "matches nothing"},
      {{.group = both(queued, alarm_on("latency{} * 2"))}, "only one metric"},
      {{.group = R"("jobs": {"duration": "1m"})"}, "no job ever arrives"},
      {{.group = R"("jobs": {"arrivals": 1})"}, "how long a job takes"},
      {{.group = R"("jobs": {"arrivals": 1, "duration": 1, "slots": 2, "slots_per_vcpu": 1})"},
       "cannot be combined"},
      {{.group = R"("jobs": {"batches": [{"at": "2h", "count": 1}], "duration": 1})"},
       "past the end"}};
  for (const auto& [web, message] : cases) EXPECT_THAT(web.errors(), HasSubstr(message));
}

TEST(WorkInput, JobsHaveALimitOverAllSources) {
  const auto errors_with = [](const std::string& sources) {
    return Web{.group = R"("jobs": {"duration": 1, )" + sources + "}", .duration = "1000s"}
        .errors();
  };
  EXPECT_EQ(errors_with(R"("arrivals": 10000)"), "");
  for (const char* sources : {R"("arrivals": 10001)", R"("batches": [{"at": 0, "count": 1e12}])",
                              R"("arrivals": 10000, "batches": [{"at": 0, "count": 1}])",
                              R"("arrivals": {"steps": [[0, 0], [1, 20002]], "repeat": true})"}) {
    EXPECT_THAT(errors_with(sources), HasSubstr("over the limit of 10,000,000 jobs")) << sources;
  }
}

TEST(WorkInput, WhatHasNoEffectDrawsAWarning) {
  const std::string queued = load_with(R"("service_time": "40ms")");
  EXPECT_FALSE(
      Web{.group = both(queued, alarm_on("latency"))}.play().warns(WarningCode::kNoEffect));
  for (const Web& web :
       {Web{.group = load_with(R"("timeout": "2s")")},
        Web{.group = kSomeJobs, .cloud = R"("images": {"default": {"error_rate": 0.1}})"},
        Web{.group = both(queued, alarm_on("error_rate", "2"))},
        Web{.group = both(queued, alarm_on("latency", "300"))}}) {
    EXPECT_TRUE(web.play().warns(WarningCode::kNoEffect)) << web.group;
  }
}

TEST(WorkInput, AnExpressionInPercentOrMillisecondsDrawsAWarning) {
  const auto warns = [](const std::string& condition) {
    return Web{.group = load_with(R"("service_time": "40ms")"), .top = expecting(condition)}
        .play()
        .warns(WarningCode::kNoEffect);
  };
  for (const char* slip : {"latency <= 300", "5 > mean(error_rate, 5m)", "availability >= 99.9",
                           "slow_requests{over=300} < 1"})
    EXPECT_TRUE(warns(slip)) << slip;
  for (const char* sound : {"latency <= 300ms", "latency < 300s", "error_rate * 100 < 5",
                            "mean(latency > 1) < 0.5", "slow_requests{over=0.3} < 1000"})
    EXPECT_FALSE(warns(sound)) << sound;
}

TEST(WorkInput, AUsersOwnSeriesKeepsAName) {
  const Play play =
      Web{.group = both(R"("desired_capacity": 1, "metrics": {"latency": 7})", alarm_on("latency"))}
          .play();
  EXPECT_EQ(play.all<PolicyFired>().at(0).second.value, 7);
}

}  // namespace
}  // namespace fleetsim::one_group
