#include "tests/input/series/reading.h"

namespace fleetsim {
namespace {

constexpr const char* kCountsWithAGap = "time,count\n0,60\n60,120\n120,600\n600,180\n660,60\n";

TEST(SeriesGaps, MissingCountsDrawAWarningThatGapsSettles) {
  const std::string per = R"(, "per": "1m")";
  // The rows from 3m to 9m are missing.
  EXPECT_TRUE(warns_of(kCountsWithAGap, per, "lacks 7 rows at one every 1m"));
  EXPECT_TRUE(warns_of(kCountsWithAGap, per, R"("gaps": "zero")"));
  const std::pair<std::string, const char*> cases[] = {
      {R"(, "gaps": "hold")", "0s=1 1m=2 2m=10 10m=3 11m=1"},
      {R"(, "gaps": "zero")", "0s=1 1m=2 2m=10 3m=0 10m=3 11m=1 12m=0"}};
  for (const auto& [gaps, changes] : cases) {
    EXPECT_EQ(read_data(kCountsWithAGap, per + gaps), changes);
    EXPECT_EQ(warnings_about(kCountsWithAGap, per + gaps), "");
  }
}

TEST(SeriesGaps, MostOfTheRowsMayBeMissing) {
  const char* data = "time,count\n0,60\n60,120\n600,60\n1200,180\n";
  EXPECT_TRUE(warns_of(data, R"(, "per": "1m")", "lacks 17 rows"));
  EXPECT_EQ(read_data(data, R"(, "per": "1m", "gaps": "zero")"),
            "0s=1 1m=2 2m=0 10m=1 11m=0 20m=3 21m=0");
}

TEST(SeriesGaps, RatesAndEvenlySampledCountsHaveNone) {
  EXPECT_EQ(warnings_about(kCountsWithAGap), "");
  const char* sampled = "time,count\n0,60\n299,120\n601,60\n";
  EXPECT_EQ(warnings_about(sampled, R"(, "per": "1m")"), "");
  EXPECT_TRUE(warns_of(sampled, R"(, "per": "1m", "gaps": "zero")", "`step`"));
  EXPECT_EQ(read_data(sampled, R"(, "per": "1m", "gaps": "zero", "step": "5m")"),
            "0s=1 4m59s=2 10m1s=1 15m1s=0");
}

TEST(SeriesGaps, ABlankValueIsAGap) {
  const char* data = "time,load\n0,\n60,5\n120,\n180,7\n";
  EXPECT_EQ(read_data(data, R"(, "gaps": "zero")"), "0s=0 1m=5 2m=0 3m=7 4m=0");
  EXPECT_EQ(warnings_about(data, R"(, "gaps": "zero")"), "");
}

constexpr const char* kLateHost =
    "time,host,load\n2026-01-05 00:00,web,1\n2026-01-05 00:30,web,1\n2026-01-05 00:30,api,5\n"
    "2026-01-05 01:00,api,9\n2026-01-05 01:30,web,1\n";

TEST(SeriesOrigin, ASeriesThatBeginsLateKeepsItsPlaceInTheFile) {
  const std::string api = R"(, "where": {"host": "api"})";
  EXPECT_EQ(read_data(kLateHost, api), "0s=5 1h=9");
  EXPECT_TRUE(warns_of(kLateHost, api, "begins at 30m"));
  EXPECT_EQ(read_data(kLateHost, api + R"(, "gaps": "zero")"), "0s=0 30m=5 1h=9 1h30m=0");
  // The file lasts two hours, though this series stops before that.
  EXPECT_EQ(read_data(kLateHost, api + R"(, "repeat": true)"), "0s=5 1h=9 2h=5");
  EXPECT_EQ(read_data("time,web,api\n0,1,\n1800,1,5\n3600,1,9\n", R"(, "column": "api")"),
            "0s=5 1h=9");
  // A Graphite table has no header, and nothing after the comma for a null.
  EXPECT_EQ(read_data("api,2026-01-05 00:00:00,\napi,2026-01-05 00:30:00,5\n"
                      "api,2026-01-05 01:00:00,9\n"),
            "0s=5 1h=9");
}

TEST(SeriesOrigin, ABadTimeInAnotherSeriesIsOnlyAWarning) {
  const std::string data = std::string(kLateHost) + "later,web,1\n";
  const std::string api = R"(, "where": {"host": "api"})";
  EXPECT_EQ(read_data(data, api), "0s=5 30m=9");
  EXPECT_TRUE(warns_of(data, api, "`origin`"));
}

TEST(SeriesOrigin, FilesThatOverlapButBeginApartDrawAWarning) {
  const auto is_warned = [](const std::string& second_begins) {
    const auto scenario = load_files({{"s.json", R"({"extends": "plain.json", "cloud": {"pools": [
             {"zone": "a", "stock": {"file": "a"}}, {"zone": "b", "stock": {"file": "b"}}]}})"},
                                      {"a", "time,stock\n2026-01-05 00:00,9\n"},
                                      {"b", "time,stock\n" + second_begins + ",9\n"}});
    return std::ranges::any_of(scenario->warnings, [](const Warning& warning) {
      return warning.message.find("both play from time 0") != std::string::npos;
    });
  };
  EXPECT_TRUE(is_warned("2026-01-05 01:00"));
  EXPECT_FALSE(is_warned("2026-01-05 00:01"));
  EXPECT_FALSE(is_warned("2016-01-05 00:00"));
}

}  // namespace
}  // namespace fleetsim
