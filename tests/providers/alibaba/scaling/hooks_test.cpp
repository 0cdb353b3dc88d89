#include "tests/providers/alibaba/scaling/policy.h"

namespace fleetsim::policy {
namespace {

/// The states of the instance that comes or goes at time 0, by second, up to 20 minutes.
std::string states(const char* transition, const std::vector<std::string>& hooks,
                   Settings settings = {}) {
  const bool out = std::string_view(transition) == "SCALE_OUT";
  std::string map;
  for (const std::string& hook : hooks) {
    map += fmt::format(R"({}"hook{}": {{"lifecycle_transition": "{}", {}}})",
                       map.empty() ? "" : ",", map.size(), transition, hook);
  }
  settings.insert(settings.end(), {"duration=20m", "cloud.boot_time=0"});
  const Play run =
      play(out ? 0 : 1,
           R"("rules": {"it": )" + adds(out ? 1 : -1) + R"(}, "lifecycle_hooks": {)" + map + "}",
           execute(0, "it"), std::move(settings));
  std::string text;
  for (const auto& [time, change] : run.all<InstanceChanged>()) {
    if (time == Time{}) continue;
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", to_seconds(time), name_of(change.to));
  }
  return text;
}

std::string times_out(int seconds, const char* result) {
  return fmt::format(R"("heartbeat_timeout": {}, "default_result": "{}")", seconds, result);
}

TEST(HookResults, OnScaleOutTheLastToEndDecides) {
  EXPECT_EQ(states("SCALE_OUT", {times_out(300, "CONTINUE"), times_out(600, "CONTINUE")}),
            "600=InService");
  EXPECT_EQ(states("SCALE_OUT", {times_out(300, "CONTINUE"), times_out(600, "ABANDON")}),
            "600=Terminated");
  EXPECT_EQ(states("SCALE_OUT", {times_out(300, "ABANDON"), times_out(600, "CONTINUE")}),
            "600=InService");
}

TEST(HookResults, AnyAbandonReleasesWhenAssumedTo) {
  EXPECT_EQ(states("SCALE_OUT", {times_out(300, "ABANDON"), times_out(600, "CONTINUE")},
                   {"assumptions.scale_out_hook_result=any_abandon"}),
            "600=Terminated");
}

TEST(HookResults, OnScaleInAbandonAndRollbackEndTheOthers) {
  EXPECT_EQ(states("SCALE_IN", {times_out(300, "ABANDON"), times_out(600, "CONTINUE")}),
            "300=Removing 330=Terminated");
  EXPECT_EQ(states("SCALE_IN", {times_out(300, "ROLLBACK"), times_out(600, "CONTINUE")}),
            "300=InService");
}

TEST(HookResults, CompletionEndsTheWaitEarly) {
  EXPECT_EQ(states("SCALE_OUT", {times_out(600, "ABANDON") + R"(, "completes_after": 45)"}),
            "45=InService");
}

TEST(HookResults, AHeartbeatExtendsTheWait) {
  EXPECT_EQ(
      states("SCALE_OUT", {times_out(600, "CONTINUE") + R"(, "heartbeats": [{"after": 500}])"}),
      "1100=InService");
}

TEST(HookResults, ACompletionAtTheDeadlineCounts) {
  EXPECT_EQ(states("SCALE_OUT", {times_out(300, "ABANDON") + R"(, "completes_after": 300)"}),
            "300=InService");
}

}  // namespace
}  // namespace fleetsim::policy
