#include "sim/input/loading/settings.h"

#include "sim/providers/alibaba/settings.h"
#include "tests/input/loading.h"

namespace fleetsim {

using input::parse_variation;

namespace {

std::shared_ptr<const ScenarioSpec> with_settings(const std::vector<std::string>& settings) {
  return load_files({{"rollout.json", R"({"extends": "plain.json", "timeline": [
    {"name": "rollout", "at": "1h", "do": "start_refresh", "checkpoints": [50, 100]}]})"}},
                    settings);
}

const RefreshRequest& rollout_of(const ScenarioSpec& scenario) {
  return std::get<RefreshRequest>(scenario.timeline[EntryId{}].detail);
}

TEST(Settings, TakeJsonOrABareWord) {
  const auto scenario =
      with_settings({"groups.web.max_size=40", "groups.web.multi_az_policy=BALANCE", "duration=90m",
                     "name=a=b, c"});
  EXPECT_EQ(first_settings(*scenario).max_size, 40);
  EXPECT_EQ(alibaba::own_settings(first_settings(*scenario)).policy, alibaba::ZonePolicy::kBalance);
  EXPECT_EQ(scenario->duration, 90 * kMinute);
  EXPECT_EQ(scenario->name, "a=b, c");
}

TEST(Settings, StepIntoAListByNameOrIndex) {
  for (const std::string entry : {"timeline.rollout", "timeline[0]", "timeline.0"}) {
    EXPECT_EQ(rollout_of(*with_settings({entry + ".checkpoints=[10,100]"})).checkpoints,
              (std::vector{10, 100}));
    EXPECT_EQ(rollout_of(*with_settings({entry + ".checkpoints[0]=5"})).checkpoints,
              (std::vector{5, 100}));
  }
}

TEST(Settings, QuoteAKeyWithDots) {
  const auto scenario = with_settings({R"(cloud.instance_types["ecs.g7.large"].vcpu=16)"});
  EXPECT_EQ(scenario->cloud.types[TypeId{}].vcpus, 16);
}

TEST(Settings, PlusSetsTwoPathsTogether) {
  const auto scenario = with_settings({"groups.web.max_size+groups.web.desired_capacity=30"});
  EXPECT_EQ(first_settings(*scenario).max_size, 30);
  EXPECT_EQ(first_settings(*scenario).desired, 30);
}

TEST(Settings, TakeOtherSpellingsAndTheLastWins) {
  const auto scenario = with_settings({"groups.web.max_size=20", "groups.web.maxSize=21",
                                       "timeline.rollout.MinHealthyPercentage=55"});
  EXPECT_EQ(first_settings(*scenario).max_size, 21);
  EXPECT_EQ(rollout_of(*scenario).min_healthy_percent, 55);
}

TEST(Settings, NullUnsetsAField) {
  EXPECT_FALSE(first_settings(*with_settings({"groups.web.desired_capacity=null"})).desired);
}

TEST(Settings, AWrongPathIsNeverIgnored) {
  for (const auto& [setting, words] : NamedTexts{
           {"groups.wbe.max_size=4", "did you mean `web`?"},
           {"groups.web.max_sise=4", "did you mean `max_size`?"},
           {"groups.web.max_sise=null", "did you mean `max_size`?"},
           {"groups.web.configurations.v2.image_id=x", "v2"},
           {"cloud.instance_types.ecs.g7.large.price=1", R"(instance_types["ecs.g7.large"])"},
           {"groups.web.default_cooldown=5m", "own unit. Seconds"},
           {"groups.web.max_size=9-12", "9..12"},
           {R"(groups.web.load={"per_instance": 1, "demand": [5]})", R"(["1h", 400])"},
           {"timeline.rolout.at=2h", "did you mean `rollout`?"},
           {"timeline[1].at=2h", "give an index from 0 to 0"},
           {"groups.web.max_size.x=4", "max_size"},
           {"groups..web=4", "not a path"},
           {"groups.web.max_size", "has no `=`"},
           {"groups.web.zones=[a]", "not valid JSON"}}) {
    const std::vector<std::string> settings{setting};
    const auto errors = errors_from([&] { with_settings(settings); });
    ASSERT_FALSE(errors.empty()) << setting;
    EXPECT_TRUE(is_one_error({errors[0]}, words)) << setting;
    EXPECT_EQ(errors[0].file, "--set") << setting;
  }
}

TEST(Variations, SplitAtTopLevelCommasAndExpandRanges) {
  using Values = std::vector<std::string>;
  EXPECT_EQ(parse_variation(R"(x=[1,2],"a,b",c)").values, (Values{"[1,2]", R"("a,b")", "c"}));
  EXPECT_EQ(parse_variation("x=0..25:10,99").values, (Values{"0", "10", "20", "99"}));
  EXPECT_EQ(parse_variation("x=0.1..0.3:0.1").values, (Values{"0.1", "0.2", "0.3"}));
  EXPECT_EQ(parse_variation("x=1m..2m:30s").values, (Values{"1m", "1m30s", "2m"}));
  EXPECT_TRUE(is_one_error(errors_from([] { parse_variation("x=5..1"); }), "must rise"));
  EXPECT_TRUE(is_one_error(errors_from([] { parse_variation("x=1,,2"); }), "missing"));
}

}  // namespace
}  // namespace fleetsim
