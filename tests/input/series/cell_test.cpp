#include "sim/input/document/literals.h"
#include "tests/input/series/reading.h"

namespace fleetsim {

using input::parse_timestamp;

namespace {

std::string table_with(const std::string& cell) { return "time\tload\n0\t" + cell + "\n60\t2.5\n"; }

TEST(SeriesNumbers, SignsSeparatorsAndUnitsOfADashboard) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 200", "1200"},       {"1'200'300", "1200300"}, {"$ 1,200", "1200"},
      {"0.04 USD", "0.04"},    {"0.123 45", "0.12345"},  {"250 req/s", "250"},
      {"1.20K req/s", "1200"}, {"1.5 K", "1500"},        {"2.5 Mil", "2500000"},
      {"3k ops/s", "3000"},    {"40 QPS", "40"}};
  for (const auto& [cell, value] : cases)
    EXPECT_EQ(read_data(table_with(cell)), fmt::format("0s={} 1m=2.5", value)) << cell;
}

TEST(SeriesNumbers, WhatIsNotOneNumberIsRefused) {
  for (const std::string cell : {"1 2", "12 34", "1234 567", "1'2", "1%2", "5€50", "1. 5", "1 e3",
                                 "12 ms", "500m", "3 B", "5 million", "1.2 MB/s"}) {
    const auto errors = errors_in_data(table_with(cell));
    EXPECT_TRUE(is_one_error(errors, "`" + cell + "` in the column `load` is not a number"));
  }
}

TEST(SeriesNumbers, AUnitMustAgreeWithPer) {
  const char* data = "time,load\n0,120 req/m\n60,1.2K req/m\n";
  EXPECT_TRUE(is_one_error(errors_in_data(data), R"("per": "1m")"));
  EXPECT_EQ(read_data(data, R"(, "per": "1m")"), "0s=2 1m=20");
  EXPECT_TRUE(is_one_error(errors_in_data("time,load\n0,5 req/s\n", R"(, "per": "1m")"), "for 1s"));
}

TEST(SeriesNumbers, WordsForAMissingValue) {
  for (const std::string word : {"undefined", "None", "No data", "\\N", "—", "<NA>"}) {
    const std::string data = "time,load\n0,5\n60," + word + "\n120,7\n";
    EXPECT_EQ(read_data(data), "0s=5 2m=7") << word;
    EXPECT_TRUE(warns_of(data, "", "1 row without a value")) << word;
  }
}

TEST(SeriesNumbers, APointThatMayGroupThousandsDrawsAWarning) {
  const char* data = "time\tload\n0\t980\n60\t1.200\n";
  EXPECT_TRUE(warns_of(data, "", R"("decimal": ",")"));
  EXPECT_EQ(read_data(data, R"(, "decimal": ",")"), "0s=980 1m=1200");
  EXPECT_EQ(warnings_about("time\tload\n0\t2\n60\t1.125\n"), "");
}

TEST(SeriesNumbers, KibanasCommasGroupThousands) {
  EXPECT_EQ(
      read_data("\"@timestamp per 30 minutes\",Count\n\"Mar 13, 2026 @ 23:30:00.000\",\"2,345\"\n"
                "\"Mar 14, 2026 @ 00:00:00.000\",80\n"),
      "0s=2345 30m=80");
}

TEST(SeriesTimes, SpellingsOfOneMoment) {
  // 56 years with 14 leap days, then 31 + 28 + 13 days.
  const Timestamp moment = (56 * 365 + 14 + 72) * kDay + 15 * kHour + 30 * kMinute;
  for (const char* text :
       {"14/Mar/2026:23:30:00 +0800", "Mar 14, 2026 @ 15:30:00.000", "March 14th 2026, 15:30:00",
        "Sat Mar 14 15:30:00 UTC 2026", "2026-03-14 23:30:00 +0800 CST", "2026-03-14 15.30",
        "Sat Mar 14 2026 16:30:00 GMT+0100 (Central European Time)", "14-MAR-26 3:30 p.m.",
        "2026.3.14_1530", "2026-03-14 21:00+5:30", "2026-03-14t15:30:00,0004z"}) {
    EXPECT_EQ(parse_timestamp(text), moment) << text;
  }
  EXPECT_EQ(parse_timestamp("2026-03-14T15:30:00.1239Z"), moment + Duration{123});
  EXPECT_EQ(parse_timestamp("2026-03-13 24:00"), parse_timestamp("2026-03-14"));
  for (const char* wrong :
       {"Mar 14 15:30:00", "2026-03-14 153", "2026-03-14 15:60", "2026.123",
        "2026-03-14 15:30:", "2026-03-14 15:30 +", "1899-12-30", "2026-13-01"}) {
    EXPECT_FALSE(parse_timestamp(wrong)) << wrong;
  }
  EXPECT_FALSE(parse_timestamp("10.1.2.3", input::DateOrder::kDayFirst));
}

TEST(SeriesTimes, AHeadingGivesItsNumbersTheirUnit) {
  const std::pair<std::string, const char*> cases[] = {{"Time [min]", "90"},
                                                       {"millis", "5400000"},
                                                       {"t/h", "1.5"},
                                                       {"elapsedMs", "5400000"},
                                                       {"offset_us", "5400000000"},
                                                       {"minute_of_day", "90"},
                                                       {"hours since start", "1.5"},
                                                       {"时间（分钟）", "90"},
                                                       {"Zeit [min]", "90"},
                                                       {"min", "90"},
                                                       {"time_of_day", "5400"},
                                                       {"min_time", "5400"}};
  for (const auto& [heading, later] : cases) {
    EXPECT_EQ(read_data(fmt::format("{},load\n0,5\n{},7\n", heading, later),
                        fmt::format(R"(, "time_column": "{}")", heading)),
              "0s=5 1h30m=7")
        << heading;
  }
  EXPECT_EQ(read_data("Time [min],load\n0,5\n90,7\n"), "0s=5 1h30m=7");
  EXPECT_EQ(read_data("Time (mm:ss),load\n00:00,5\n01:30,7\n"), "0s=5 1m30s=7");
  EXPECT_EQ(read_data("hour,load\n1773442800,5\n1773446400,7\n"), "0s=5 1h=7");
  // Beside a column of timestamps, it is a value.
  EXPECT_EQ(read_data("date,Time [ms]\n2026-01-05 00:00,5\n2026-01-05 01:00,7\n"), "0s=5 1h=7");
}

TEST(SeriesTimes, NumbersUnderAnUnknownHeadingAskForTheirUnit) {
  const char* data = "tick,load\n0,5\n90,7\n";
  const std::string named = R"(, "time_column": "tick")";
  EXPECT_TRUE(warns_of(data, named, "time_unit"));
  EXPECT_EQ(warnings_about(data, named + R"(, "time_unit": "m")"), "");
  EXPECT_EQ(read_data(data, named + R"(, "time_unit": "m")"), "0s=5 1h30m=7");
  EXPECT_EQ(warnings_about("tick,load\n1773442800,5\n1773446400,7\n", named), "");
}

}  // namespace
}  // namespace fleetsim
