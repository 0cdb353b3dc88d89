// What `explain` says of a rollout. A node takes 7m30s in place, 8m with a new disk, and 2m to
// boot.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/run/explain/explanation.h"
#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

using Reasons = std::vector<std::string>;

/// Each reason that is given for the rollout of `main`, with its settings in brackets.
Reasons rollout_reasons(const std::string& fields, Time time) {
  const Play run = play_cluster(fields);
  Reasons reasons;
  for (const run::Account& account : run::explain_holdups({run.scenario(), {}, {}}, time)) {
    if (account.question.find("the rollout of main") == std::string::npos) continue;
    for (const run::Step& reason : account.reasons)
      reasons.push_back(fmt::format("{} [{}]", reason.text, fmt::join(reason.settings, ", ")));
  }
  return reasons;
}

/// A pool of three is upgraded in place at time 0.
std::string upgrade_of_three(const std::string& policy, const std::string& later_actions = "") {
  return R"("node_pools": {"main": {"desired_size": 3}}, "timeline": [
    {"at": 0, "do": "update_node_pool", "upgrade_policy": {}, "rolling_policy": {)" +
         policy + "}}" + later_actions + "]";
}

TEST(RolloutReason, IsItsBatchAndThenNoneOnceItHasSucceeded) {
  EXPECT_EQ(rollout_reasons(upgrade_of_three(""), 10 * kMinute),
            Reasons{"it is at work on 2 nodes until 15m [assumptions.in_place_time=7m30s]"});
  EXPECT_EQ(rollout_reasons(upgrade_of_three(""), 20 * kMinute), Reasons{});
}

TEST(RolloutReason, IsTheIntervalThatItBeganWith) {
  const std::string fields = upgrade_of_three(R"("batch_interval": 10)", R"(,
    {"at": "1m", "do": "update_node_pool", "upgrade_policy": null, "rolling_policy": {"batch_interval": 60}})");
  EXPECT_EQ(rollout_reasons(fields, 10 * kMinute),
            Reasons{"it rests between two batches until 17m30s "
                    "[node_pools.main.rolling_policy.batch_interval=10]"});
}

TEST(RolloutReason, TellsItsPolicyFromAnOperator) {
  EXPECT_EQ(rollout_reasons(upgrade_of_three(R"("pause_policy": "FirstBatch")"), 10 * kMinute),
            Reasons{"its policy pauses it after a batch, until a `resume_refresh` "
                    "[node_pools.main.rolling_policy.pause_policy=FirstBatch]"});
  const std::string suspended = upgrade_of_three("", R"(, {"at": "1m", "do": "suspend_refresh"})");
  const std::string words = "it is suspended until a `resume_refresh` []";
  EXPECT_EQ(rollout_reasons(suspended, 10 * kMinute), Reasons{words});
  EXPECT_EQ(
      rollout_reasons(suspended, 2 * kMinute),
      (Reasons{"it is at work on 1 node until 7m30s [assumptions.in_place_time=7m30s]", words}));
}

TEST(RolloutReason, NamesThePoolThatHasTheTurn) {
  const std::string fields = R"("node_pools": {"main": {"desired_size": 1},
      "other": {"desired_size": 1, "instance_types": ["four"]}}, "timeline": [
    {"at": 0, "do": "update_node_pool", "group": "other", "upgrade_policy": {}},
    {"at": 0, "do": "update_node_pool", "group": "main", "upgrade_policy": {}}])";
  EXPECT_EQ(rollout_reasons(fields, kMinute),
            Reasons{"pools are rolled one at a time, and other has the turn []"});
}

TEST(RolloutReason, IsAScaleInOfTheSameUpdate) {
  // The group removes the two nodes at its next check, at 30 s.
  const std::string fields = R"("node_pools": {"main": {"desired_size": 4}}, "timeline": [
    {"at": 1, "do": "update_node_pool", "desired_size": 2, "upgrade_policy": {}}])";
  EXPECT_EQ(rollout_reasons(fields, 10 * kSecond),
            Reasons{"the pool has 2 nodes too many, and it waits for that scale-in "
                    "[node_pools.main.desired_size=2]"});
}

TEST(RolloutReason, IsTheWindowBeforeItBeginsAndAfterThatCloses) {
  // Time 0 is Monday 00:00 UTC. The first batch outlasts the window, which is open from 1h to 2h.
  const std::string fields = R"("duration": "2d", "assumptions": {"in_place_time": "90m"},
    "cluster": {"maintenance_window": {"maintenance_time": "01:00:00Z", "duration": "1h", "weekly_period": "Monday,Tuesday"}},
    "node_pools": {"main": {"desired_size": 2, "management": {}}}, "timeline": [{"at": 0, "do": "offer_update"}])";
  const auto opens_at = [](const std::string& time) {
    return Reasons{"it waits for the maintenance window, which opens at " + time +
                   " [cluster.maintenance_window]"};
  };
  EXPECT_EQ(rollout_reasons(fields, kMinute), opens_at("1h"));
  EXPECT_EQ(rollout_reasons(fields, 3 * kHour), opens_at("1d1h"));
}

TEST(RolloutReason, IsItsSurgeComingAndGoing) {
  // The second pod takes the surge node, and cannot leave it. The one batch ends at 2m + 7m30s.
  const std::string fields =
      R"("node_pools": {"main": {"desired_size": 1, "management": {"surge": 1}}},
    "workloads": {"app": {"replicas": 2, "cpu": 3, "max_unavailable": 0}},
    "timeline": [{"at": 0, "do": "offer_update"}])";
  EXPECT_EQ(rollout_reasons(fields, kMinute),
            Reasons{"it has added its surge, and waits for 1 node to start "
                    "[node_pools.main.management.surge=1]"});
  EXPECT_EQ(rollout_reasons(fields, 20 * kMinute),
            Reasons{"it is taking back its surge: the drain of 1 node waits for the disruption "
                    "budget of app, and is given up at 39m30s "
                    "[node_pools.main.management.surge=1, workloads.app.max_unavailable=0]"});
}

TEST(RolloutReason, IsANodeThatIsStartingOrBeingRepaired) {
  const std::string starting = R"("node_pools": {"main": {"desired_size": 0}}, "timeline": [
    {"at": 0, "do": "update_node_pool", "desired_size": 1},
    {"at": "1m", "do": "update_node_pool", "upgrade_policy": {}}])";
  EXPECT_EQ(rollout_reasons(starting, 90 * kSecond),
            Reasons{"it has yet to roll 1 node that must first finish starting []"});
  // The repair lasts from 3m to 4m.
  const std::string repaired =
      R"("node_pools": {"main": {"desired_size": 1, "management": {}}}, "timeline": [
    {"at": 0, "do": "node_not_ready", "count": 1},
    {"at": 190, "do": "update_node_pool", "upgrade_policy": {}}])";
  EXPECT_EQ(rollout_reasons(repaired, 200 * kSecond),
            Reasons{"it has yet to roll 1 node that a repair or the autoscaler is at work on []"});
}

TEST(RolloutReason, IsABudgetUntilTheDrainTimesOut) {
  const std::string fields = R"("node_pools": {"main": {"desired_size": 1}},
    "workloads": {"app": {"replicas": 1, "min_available": 1}},
    "timeline": [{"at": "5m", "do": "update_node_pool", "upgrade_policy": {"use_replace": true}}])";
  EXPECT_EQ(rollout_reasons(fields, 10 * kMinute),
            Reasons{"the drain of 1 node waits for the disruption budget of app, and is given up "
                    "at 35m [workloads.app.min_available=1]"});
  EXPECT_EQ(rollout_reasons(fields, kHour),
            Reasons{"at 35m, the drain of main-1 timed out after waiting 30m for the disruption "
                    "budget of app [workloads.app.min_available=1]"});
}

TEST(RolloutFailure, IsABrokenImageUntilAnotherRolloutBegins) {
  const std::string fields = R"("cloud": {"images": {"bad": {"broken_rate": 1}}},
    "node_pools": {"main": {"desired_size": 1}}, "timeline": [
    {"at": 0, "do": "update_node_pool", "upgrade_policy": {"use_replace": true, "image_id": "bad"}},
    {"at": "1h", "do": "update_node_pool", "upgrade_policy": {"use_replace": true, "image_id": "good"}}])";
  EXPECT_EQ(rollout_reasons(fields, 30 * kMinute),
            Reasons{"at 8m, main-1 did not come back, as its image keeps it from being Ready []"});
  EXPECT_EQ(rollout_reasons(fields, 2 * kHour), Reasons{});
}

TEST(RolloutFailure, IsANodeThatStaysNotReady) {
  const std::string fields = R"("node_pools": {"main": {"desired_size": 1}}, "timeline": [
    {"at": 0, "do": "node_not_ready", "count": 1},
    {"at": "1m", "do": "update_node_pool", "upgrade_policy": {}}])";
  EXPECT_EQ(rollout_reasons(fields, kHour),
            Reasons{"at 8m30s, main-1 was still not Ready after its turn, which does not fix its "
                    "fault []"});
}

}  // namespace
}  // namespace fleetsim
