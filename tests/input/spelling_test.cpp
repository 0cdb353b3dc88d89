#include "sim/input/document/literals.h"
#include "sim/providers/alibaba/settings.h"
#include "tests/input/loading.h"

namespace fleetsim {

using input::parse_duration;
using input::parse_timestamp;

namespace {

std::shared_ptr<const ScenarioSpec> with_group_fields(const std::string& fields) {
  return load_files(
      {{"group.json", R"({"extends": "plain.json", "groups": {"web": {)" + fields + "}}}"}});
}

TEST(Spellings, TerraformPulumiAndApiNamesMeanTheSame) {
  for (const std::string key : {"multi_az_policy", "multiAzPolicy", "MultiAZPolicy"}) {
    EXPECT_EQ(
        alibaba::own_settings(first_settings(*with_group_fields('"' + key + R"(": "BALANCE")")))
            .policy,
        alibaba::ZonePolicy::kBalance);
  }
}

TEST(Spellings, PulumisPluralsMeanTheSame) {
  const auto scenario = with_group_fields(R"("albServerGroups": [{"weight": 40}])");
  EXPECT_EQ(alibaba::own_settings(first_settings(*scenario)).alb_server_groups, std::vector{40});
}

TEST(Spellings, OneFieldUnderTwoNamesIsAnError) {
  EXPECT_TRUE(is_one_error(errors_from([] { with_group_fields(R"("max_size": 8, "MaxSize": 9)"); }),
                           "another spelling of `max_size`"));
}

TEST(Spellings, UsersOwnNamesAreKept) {
  const auto scenario = with_group_fields(
      R"("rules": {"MaxSize": {"AdjustmentType": "TotalCapacity", "AdjustmentValue": 3}})");
  EXPECT_EQ(scenario->groups[GroupId{}].rules[RuleId{}].name, "MaxSize");
}

TEST(Spellings, CommentsAndAByteOrderMarkAreAllowed) {
  const auto scenario = load_files(
      {{"notes.json",
        "\xEF\xBB\xBF// why\n{\"extends\": \"plain.json\", /* how */ \"name\": \"a // b\"}"}});
  EXPECT_EQ(scenario->name, "a // b");
}

TEST(Literals, Durations) {
  EXPECT_EQ(parse_duration("90s"), 90 * kSecond);
  EXPECT_EQ(parse_duration("1h30m"), 90 * kMinute);
  EXPECT_EQ(parse_duration("1.5 hours"), 90 * kMinute);
  EXPECT_EQ(parse_duration("2w"), 14 * kDay);
  EXPECT_EQ(parse_duration("250ms"), Duration{250});
  EXPECT_EQ(parse_duration("45"), 45 * kSecond);
  for (const char* wrong : {"", "h", "1h30", "-5s", "-5", "3 months", "1..5h", "nan"}) {
    EXPECT_FALSE(parse_duration(wrong)) << wrong;
  }
}

TEST(Literals, Timestamps) {
  // 56 years with 14 leap days, then 31 + 28 + 13 days.
  const Timestamp afternoon = (56 * 365 + 14 + 72) * kDay + 15 * kHour + 30 * kMinute;
  for (const char* text :
       {"2026-03-14T15:30:00Z", "2026-03-14 15:30", "2026-03-14T23:30:00+08:00",
        "2026-03-14T10:00:00-0530", "20260314T153000Z", "14 Mar 2026 15:30 UTC",
        "Sat, March 14, 2026 3:30 PM", "2026年3月14日 15:30", "2026/3/14 下午 3:30:00"}) {
    EXPECT_EQ(parse_timestamp(text), afternoon) << text;
  }
  EXPECT_EQ(parse_timestamp("2026/3/14 上午 12:00"), parse_timestamp("2026-03-14"));
  for (const char* wrong : {"2026-02-30", "2026-03-14 25:00", "2026-03-14 15:30 CST", "3/4/2026"}) {
    EXPECT_FALSE(parse_timestamp(wrong)) << wrong;
  }
}

}  // namespace
}  // namespace fleetsim
