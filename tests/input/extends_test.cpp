#include "tests/input/loading.h"

namespace fleetsim {
namespace {

constexpr const char* kDrill = R"({"extends": "plain.json",
  "cloud": {"pools": [{"zone": "a", "stock": 5}]},
  "timeline": [{"name": "outage", "at": "1h", "do": "zone_outage", "zone": "a", "for": "10m"}],
  "expect": [{"name": "floor", "always": "in_service >= 1"}, {"finally": "cost < 9"}]})";

std::shared_ptr<const ScenarioSpec> over_drill(const std::string& fields) {
  return load_files(
      {{"child.json", R"({"extends": "drill.json", )" + fields + "}"}, {"drill.json", kDrill}});
}

TEST(Extends, ObjectsMergeAndNullDeletes) {
  const auto scenario =
      over_drill(R"("groups": {"web": {"max_size": 20, "desired_capacity": null}})");
  EXPECT_EQ(first_settings(*scenario).min_size, 1);
  EXPECT_EQ(first_settings(*scenario).max_size, 20);
  EXPECT_FALSE(first_settings(*scenario).desired);
}

TEST(Extends, OrdinaryListsAreReplaced) {
  const auto scenario = over_drill(R"("groups": {"web": {"zones": ["b"]}})");
  const auto& subnets = first_settings(*scenario).subnets;
  ASSERT_EQ(subnets.size(), 1U);
  EXPECT_EQ(scenario->cloud.subnets[subnets[0]].zone, ZoneId{1});
}

TEST(Extends, ExpectationsTimelineAndPoolsAppend) {
  const auto scenario = over_drill(R"("cloud": {"pools": [{"zone": "b", "stock": 7}]},
    "timeline": [{"at": "2h", "do": "stock_out"}], "expect": [{"always": "total < 9"}])");
  ASSERT_EQ(scenario->timeline.size(), 2U);
  EXPECT_EQ(scenario->timeline[EntryId{1}].verb, Verb::kStockOut);
  EXPECT_EQ(scenario->expectations.size(), 3U);
  const auto stock_in = [&](ZoneId zone) {
    const CloudSpec& cloud = scenario->cloud;
    return present(cloud.pools[cloud.pool_of(zone, TypeId{}, Market::kOnDemand)].stock)
        .steps[0]
        .value;
  };
  EXPECT_EQ(stock_in(ZoneId{0}), 5);
  EXPECT_EQ(stock_in(ZoneId{1}), 7);
}

TEST(Extends, AnEmptyListDropsNoChecks) {
  EXPECT_EQ(over_drill(R"("expect": [])")->expectations.size(), 2U);
}

TEST(Extends, ANamedEntryMergesIntoTheEarlierOne) {
  const auto scenario = over_drill(R"("timeline": [{"name": "outage", "for": "25m"}])");
  ASSERT_EQ(scenario->timeline.size(), 1U);
  EXPECT_EQ(scenario->timeline[EntryId{}].at, kHour);
  EXPECT_EQ(present(scenario->timeline[EntryId{}].length).typical(), 25 * kMinute);
}

TEST(Extends, RemoveDropsANamedEntry) {
  const auto scenario = over_drill(R"("expect": [{"name": "floor", "remove": true}])");
  ASSERT_EQ(scenario->expectations.size(), 1U);
  EXPECT_EQ(scenario->expectations[0].condition.text(), "cost < 9");
  EXPECT_TRUE(is_one_error(
      errors_from([] { over_drill(R"("expect": [{"name": "flor", "remove": true}])"); }),
      "did you mean `floor`?"));
}

TEST(Extends, SpellingsAreNormalisedBeforeMerging) {
  EXPECT_EQ(first_settings(*over_drill(R"("groups": {"web": {"MaxSize": 12}})")).max_size, 12);
}

TEST(Extends, SpellingsAreNormalisedInAnEntryThatOmitsItsAction) {
  const auto scenario = load_files({{"child.json", R"({"extends": "base.json",
         "timeline": [{"name": "rollout", "minHealthyPercentage": 90}]})"},
                                    {"base.json", R"({"extends": "plain.json", "timeline": [
         {"name": "rollout", "at": 0, "do": "start_refresh", "min_healthy_percentage": 50}]})"}});
  EXPECT_EQ(std::get<RefreshRequest>(scenario->timeline[EntryId{}].detail).min_healthy_percent, 90);
}

TEST(Extends, NullInANamedSetStillSwitchesDesiredCapacityOff) {
  const auto scenario = over_drill(
      R"("timeline": [{"name": "free", "at": "2h", "do": "set", "desired_capacity": null}])");
  GroupSettings settings = first_settings(*scenario);
  std::get<GroupChange>(scenario->timeline[EntryId{1}].detail).settings.apply_to(settings);
  EXPECT_FALSE(settings.desired);
}

TEST(Extends, LaterBasesWinAndACommonBaseCountsOnce) {
  const auto scenario =
      load_files({{"child.json", R"({"extends": ["one.json", "two.json"]})"},
                  {"one.json", R"({"extends": "drill.json", "seed": 1, "runs": 5})"},
                  {"two.json", R"({"extends": "drill.json", "seed": 2})"},
                  {"drill.json", kDrill}});
  EXPECT_EQ(scenario->seed, 2U);
  EXPECT_EQ(scenario->runs, 5);
  EXPECT_EQ(scenario->expectations.size(), 2U);
}

TEST(Extends, ACircleIsAnError) {
  const auto errors = errors_from([] {
    load_files(
        {{"one.json", R"({"extends": "two.json"})"}, {"two.json", R"({"extends": "one.json"})"}});
  });
  ASSERT_TRUE(is_one_error(errors, "one.json extends itself"));
  EXPECT_EQ(errors[0].file, "two.json");
}

TEST(Extends, AnErrorInABaseNamesTheBase) {
  const auto errors = errors_from([] {
    load_files({{"child.json", R"({"extends": "base.json"})"},
                {"base.json", "{\"extends\": \"plain.json\",\n \"runs\": 0}"}});
  });
  ASSERT_TRUE(is_one_error(errors, "runs"));
  EXPECT_EQ(errors[0].file, "base.json");
  EXPECT_EQ(errors[0].line, 2);
}

}  // namespace
}  // namespace fleetsim
