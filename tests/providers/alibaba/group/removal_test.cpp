// Which instances a scale-in takes.

#include <gtest/gtest.h>

#include <set>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

/// The five instances of the vendor's table of removal policies. Its zones H and I are a and b.
Web vendor_fleet(const std::string& policy, int remove) {
  return {.group = R"("multi_az_policy": ")" + policy + R"(", "zones": ["a", "b"],
            "desired_capacity": )" +
                   std::to_string(5 - remove) + R"(,
            "active_configuration": "new",
            "configurations": {"old": {"instance_types": ["t1", "t2", "t3"], "age": "9d"},
                               "new": {"instance_types": ["t3"], "age": "3d"}},
            "instances": [
              {"id": "i-1", "zone": "a", "age": "5d", "configuration": "old", "instance_type": "t1"},
              {"id": "i-2", "zone": "b", "age": "4d", "configuration": "old", "instance_type": "t2"},
              {"id": "i-3", "zone": "b", "age": "3d", "configuration": "old", "instance_type": "t3"},
              {"id": "i-4", "zone": "a", "age": "2d"},
              {"id": "i-5", "zone": "b", "age": "1d"}])",
          .configuration = ""};
}

/// Every instance that goes first under some seed.
std::string first_to_go(const std::string& policy, const std::string& removal_policies) {
  std::set<std::string> names;
  for (int seed = 1; seed <= 24; ++seed) {
    const Play play = vendor_fleet(policy, 1).play(
        {"groups.web.removal_policies=[" + removal_policies + "]", "seed=" + std::to_string(seed)});
    names.insert(entered(play, State::kRemoving));
  }
  std::string all;
  for (const std::string& name : names) all = both(all, name);
  return all;
}

TEST(Removal, FollowsTheVendorsTable) {
  const std::string configuration = R"("OldestScalingConfiguration")";
  const std::string oldest = R"("OldestInstance")";
  const std::string newest = R"("NewestInstance")";
  const struct {
    std::string first, second, priority, balance, cost_optimized;
  } rows[] = {
      {configuration, oldest, "i-1", "i-2", "i-3"},
      {configuration, newest, "i-3", "i-3", "i-3"},
      {configuration, "", "i-1, i-2, i-3", "i-2, i-3", "i-3"},
      {oldest, newest, "i-1", "i-2", "i-3"},
      {oldest, configuration, "i-1", "i-2", "i-3"},
      {oldest, "", "i-1", "i-2", "i-3"},
      {newest, oldest, "i-5", "i-5", "i-5"},
      {newest, configuration, "i-5", "i-5", "i-5"},
      {newest, "", "i-5", "i-5", "i-5"},
  };
  for (const auto& row : rows) {
    const std::string policies = both(row.first, row.second);
    EXPECT_EQ(first_to_go("PRIORITY", policies), row.priority) << policies;
    EXPECT_EQ(first_to_go("BALANCE", policies), row.balance) << policies;
    EXPECT_EQ(first_to_go("COST_OPTIMIZED", policies), row.cost_optimized) << policies;
  }
}

TEST(Removal, RecountsAfterEachPick) {
  const struct {
    const char *policy, *zone_order, *order;
  } rows[] = {
      {"PRIORITY", "ignore_zones", "i-1 i-2 i-3"},
      {"BALANCE", "ignore_zones", "i-2 i-1 i-3"},
      {"COST_OPTIMIZED", "ignore_zones", "i-3 i-4 i-5"},
      {"PRIORITY", "last_zone_first", "i-2 i-3 i-5"},
      {"PRIORITY", "first_zone_first", "i-1 i-4 i-2"},
  };
  for (const auto& row : rows) {
    const Play play = vendor_fleet(row.policy, 3)
                          .play({std::string("assumptions.priority_scale_in=") + row.zone_order});
    EXPECT_EQ(entered(play, State::kRemoving), row.order) << row.policy << " " << row.zone_order;
  }
}

TEST(Removal, ProtectionAndStandbyBlockAScaleIn) {
  const Web web{.group = R"("desired_capacity": 4, "instances": [{"zone": "a", "count": 2},
                  {"zone": "a", "state": "Protected"}, {"zone": "a", "state": "Standby"}])",
                .timeline = R"({"at": "1m", "do": "set", "desired_capacity": 1})"};
  const Play play = web.play();
  EXPECT_EQ(play.steps("total"), "0s=4 2m=2");
  EXPECT_EQ(play.steps("in_service"), "0s=3 1m=1");
  EXPECT_EQ(activities(play, 3),
            (Lines{"1m30s scale_in Failed no_candidate", "2m scale_in Warning no_candidate",
                   "2m scale_in Failed no_candidate"}));
  EXPECT_EQ(activities(web.play({"assumptions.blocked_scale_in_status=Rejected"}), 1),
            Lines{"1m30s scale_in Rejected no_candidate"});
}

TEST(Removal, ProtectedInstancesCountInTheirZoneButAZoneWithoutCandidatesIsPassedOver) {
  const Play play = Web{.group = R"("multi_az_policy": "BALANCE", "desired_capacity": 7,
    "instances": [{"zone": "a", "count": 4, "state": "Protected"},
                  {"zone": "b", "count": 2, "state": "Protected"}, {"zone": "b"},
                  {"zone": "c", "count": 2, "age": "1d"}])"}
                        .play();
  EXPECT_EQ(spread(play, "5m"), "4/2/1");
  EXPECT_TRUE(entered(play, State::kRemoving).starts_with("web-7 "));
}

TEST(Removal, AttachedInstancesGoLast) {
  const Play play = Web{.group = R"("desired_capacity": 0,
    "instances": [{"id": "guest", "zone": "a", "age": "9d", "attached": true},
                  {"id": "own", "zone": "a"}])"}
                        .play();
  EXPECT_EQ(entered(play, State::kRemoving), "own guest");
}

TEST(Removal, ATieCanGoToTheLowestId) {
  const Play play = Web{.group = both(R"("desired_capacity": 6)", fleet(3, 3, 3)),
                        .assumptions = R"("removal_tie_break": "lowest_id")"}
                        .play();
  EXPECT_EQ(entered(play, State::kRemoving), "web-1 web-2 web-3");
}

TEST(Removal, ADroppedZoneEmptiesFirst) {
  const Web web{
      .group = both(R"("multi_az_policy": "BALANCE", "desired_capacity": 8)", fleet(3, 3, 2)),
      .timeline = R"({"at": "1m", "do": "set", "zones": ["a", "b"]},
                               {"at": "10m", "do": "set", "desired_capacity": 6})"};
  EXPECT_EQ(spread(web.play(), "9m"), "3/3/2");
  EXPECT_EQ(spread(web.play(), "15m"), "3/3/0");
  EXPECT_EQ(spread(web.play({"assumptions.drain_dropped_zones=false"}), "15m"), "2/2/2");
}

TEST(Removal, ZonesComeBeforeMarketsUnlessAssumedOtherwise) {
  // At 3 the share is 2 on-demand, so the surplus is spot; but the fullest zone has no spot.
  const Web web{.group = R"("multi_az_policy": "COMPOSABLE", "az_balance": true,
                  "desired_capacity": 3, "on_demand_base_capacity": 2,
                  "on_demand_percentage_above_base_capacity": 0,
                  "instances": [{"zone": "a", "count": 2, "market": "on_demand"},
                                {"zone": "b"}, {"zone": "c"}])",
                .configuration = kSpot};
  EXPECT_EQ(by_market(web.play(), "5m"), "1+2");
  EXPECT_EQ(by_market(web.play({"assumptions.scale_in_order=billing_first"}), "5m"), "2+1");
}

TEST(Removal, ATemplateVersionIsAsOldAsItsOldestInstanceInAnyOrderOfListing) {
  const Play play = Web{.group = R"("desired_capacity": 1, "launch_template_id": "lt",
    "instances": [{"id": "young", "zone": "a", "configuration": "lt:3", "age": "1d"},
                  {"id": "middle", "zone": "a", "configuration": "lt:2", "age": "5d"},
                  {"id": "old", "zone": "a", "configuration": "lt:3", "age": "9d"}])",
                        .configuration = "",
                        .top = R"("launch_templates": {"lt": {"instance_type": "t1",
                                          "versions": {"1": {}, "2": {}, "3": {}}}})"}
                        .play();
  EXPECT_EQ(entered(play, State::kRemoving), "old young");
}

}  // namespace
}  // namespace fleetsim::one_group
