#include <fmt/core.h>

#include "tests/input/loading.h"

namespace fleetsim {
namespace {

constexpr const char* kThreeSamples = "0s=1200.5 30m=980 1h=15";
constexpr const char* kHalfHourly = R"(, "step": "30m")";

std::shared_ptr<const Scenario> load_demand(const std::string& series, const std::string& data) {
  return load_files({{"load.json", R"({"extends": "plain.json", "groups": {"web": {"load": {
                         "per_instance": 1, "demand": )" +
                                       series + "}}}}"},
                     {"data", data}});
}

std::shared_ptr<const Scenario> load_data(const std::string& data, const std::string& options) {
  return load_demand(R"({"file": "data")" + options + "}", data);
}

/// Each change of the demand in the first three hours.
std::string changes_in(const Scenario& scenario) {
  SeriesCursor cursor(*present(scenario.groups[GroupId{}].load).demand, Luck());
  std::string text = fmt::format("0s={:.9g}", cursor.value());
  while (cursor.next_time() < scenario.duration) {
    const Time at = cursor.next_time();
    cursor.advance();
    text += fmt::format(" {}={:.9g}", duration_literal(at), cursor.value());
  }
  return text;
}

std::string read_data(const std::string& data, const std::string& options = "") {
  try {
    return changes_in(*load_data(data, options));
  } catch (const InputError& failure) {
    return failure.what();
  }
}

bool draws_doubt(const std::string& data, const std::string& options = "") {
  return std::ranges::count(load_data(data, options)->warnings, Concern::kSeriesDoubtful,
                            &Warning::code) > 0;
}

std::vector<Diagnostic> errors_in_data(const std::string& data, const std::string& options = "") {
  return errors_from([&] { load_data(data, options); });
}

TEST(CsvSeries, ReadsATableHoweverItWasSaved) {
  for (const char* data : {
           "time,load\n0,1200.5\n1800,980\n3600,15\n",
           "time,load\r\n0,1200.5\r\n1800,980\r\n3600,15\r\n",
           "time,load\r0,1200.5\r1800,980\r3600,15",
           "time;load\n0;1.200,5\n1800;980\n3600;15\n",
           "time\tload\n0\t1 200.5\n1800\t980\n3600\t15\n",
           "\"time\",\"load\"\n0,\"1,200.5\"\n1800,\"980\"\n3600,\"15\"\n",
           "Traffic report\n\n# by hand\ntime,load,\n0,1200.5,\n,,\n1800,980,\n3600,15,\n",
           "time,load\n3600,15\n0,1200.5\n1800,980\n",
           "time,load\n0,1200.5\ntime,load\n1800,980\n3600,15\n",
           "minute,load\n0,¥1200.5\n30,€980\n60,15%\n",
           "time,load\n1773442800000,1200.5\n1773444600000,980\n1773446400000,15\n",
           "time,load\n1773442800000000,1200.5\n1773444600000000,980\n1773446400000000,15\n",
           "time,load\n1773442800000000000,1200.5\n1773444600000000000,980\n1773446400000000000,15",
           "time,load\n202603132300,1200.5\n202603132330,980\n202603140000,15\n",
           "time,load\n20260313230000,1200.5\n20260313233000,980\n20260314000000,15\n",
           "2026-03-13 23:00,1200.5\n2026-03-13 23:30,980\n2026-03-14 00:00,15\n",
           "date,time,load\n2026-03-13,23:00,1200.5\n2026-03-13,23:30,980\n2026-03-14,00:00,15\n",
           ("time,load\n2026-03-14T07:00:00+08:00,1200.5\n2026-03-13T23:30:00Z,980\n"
            "2026-03-13T19:00:00-05:00,15\n"),
           "date,load\n13/03/2026 23:00,1200.5\n13/03/2026 23:30,980\n14/03/2026 00:00,15\n",
           ("时间,请求\n2026/3/13 上午 11:30,1200.5\n2026/3/13 下午 12:00,980\n2026/3/13 下午 "
            "12:30,15\n"),
       }) {
    EXPECT_EQ(read_data(data), kThreeSamples) << data;
  }
}

TEST(CsvSeries, AHeadingMayLookLikeAFigureOrAUnit) {
  for (const std::string header : {"Time,10.0.0.1:9100", "time,lb-20260301", "timestamp,2026",
                                   "time,5min", "Exported,2026-03-01\ntime,c1000"}) {
    EXPECT_EQ(read_data(header + "\n0,1200.5\n1800,980\n3600,15\n"), kThreeSamples) << header;
  }
  EXPECT_EQ(read_data("Time;10.0.0.1;10.0.0.2\n0;1;5\n60;2;7\n", R"(, "column": "10.0.0.2")"),
            "0s=5 1m=7");
  EXPECT_EQ(read_data("10.0.0.1:9100,Time\n5,0\n7,60\n"), "0s=5 1m=7");
  // A label that could be a heading does not make its row the header.
  EXPECT_EQ(read_data("grain,time,load\nhour,0,5\n5m,0,6\nhour,60,7\n",
                      R"(, "time_column": "time", "column": "load", "where": {"grain": "hour"})"),
            "0s=5 1m=7");
}

TEST(CsvSeries, DigitsInAHeadingAreNoUnitOfTime) {
  for (const std::string heading : {"time1", "time_5m"}) {
    const std::string data = heading + ",load\n0,5\n60,7\n";
    EXPECT_TRUE(is_one_error(errors_in_data(data), "`" + heading + "`")) << heading;
    EXPECT_EQ(read_data(data, R"(, "time_column": ")" + heading + "\""), "0s=5 1m=7") << heading;
  }
}

TEST(CsvSeries, ReadsASingleColumn) {
  for (const char* data :
       {"load\n1200.5\n980\n15\n", "1200.5\n980\n15\n\n", "load\r\n1200.5\r\n980\r\n15\r\n",
        "load,\n1200.5,\n980,\n15,\n", "load\n1200,5\n980,0\n15\n"}) {
    EXPECT_EQ(read_data(data, kHalfHourly), kThreeSamples) << data;
    EXPECT_FALSE(draws_doubt(data, kHalfHourly)) << data;
  }
}

TEST(CsvSeries, AMissingSampleKeepsItsTimeAndDrawsAWarning) {
  EXPECT_EQ(read_data("time,load\n0,5\n1800,\n3600,7\n"), "0s=5 1h=7");
  EXPECT_TRUE(draws_doubt("time,load\n0,5\n1800,\n3600,7\n"));
  EXPECT_EQ(read_data("load\n5\n#N/A\n7\n", kHalfHourly), "0s=5 1h=7");
  EXPECT_EQ(read_data("load\nNaN\n5\n7\n", kHalfHourly), "0s=5 30m=7");
  EXPECT_TRUE(draws_doubt("load\nNaN\n5\n7\n", kHalfHourly));
}

TEST(CsvSeries, ARowThatMayBeALostSampleDrawsAWarning) {
  EXPECT_TRUE(draws_doubt("load\n5\n\n7\n", kHalfHourly));
  EXPECT_TRUE(draws_doubt("load\nabout 5\n6\n7\n", kHalfHourly));
}

TEST(CsvSeries, ACellThatIsNoNumberIsAnErrorAtItsLine) {
  for (const std::string row :
       {"60,1.5万", "60,1２3", "60,-4", "60,inf", "60,#DIV/0!", "#REF!,7"}) {
    const auto errors = errors_in_data("time,load\n0,5\n" + row + "\n120,6\n");
    ASSERT_TRUE(is_one_error(errors, "is not a number")) << row;
    EXPECT_EQ(errors[0].file, "data");
    EXPECT_EQ(errors[0].line, 3);
  }
}

TEST(CsvSeries, WhatCouldBeReadTwoWaysNeedsAnOption) {
  const struct {
    const char* data;
    const char* remedy;
    const char* option;
    const char* changes;
  } cases[] = {
      {"time;load\n0;1,200\n60;7\n", "decimal", R"(, "decimal": ",")", "0s=1.2 1m=7"},
      {"time;load\n0;1,200\n60;7\n", "decimal", R"(, "decimal": ".")", "0s=1200 1m=7"},
      {"date,load\n3/4/2026 8:00,5\n3/4/2026 9:00,7\n", "date_order", R"(, "date_order": "dmy")",
       "0s=5 1h=7"},
      {"date,load\n26/3/11 23:00,5\n26/3/12 0:00,7\n", "date_order", R"(, "date_order": "ymd")",
       "0s=5 1h=7"},
      {"date,load\n46095,5\n46095.04167,7\n", "time_unit", R"(, "time_unit": "d")", "0s=5 1h=7"},
      {"time,cpu,load\n0,1,5\n60,2,7\n", "`cpu`, `load`", R"(, "column": "load")", "0s=5 1m=7"},
      {"time,qps,errors\n0,950,5\n60,1.2K,7\n120,1.5K,7\n", "`qps`, `errors`",
       R"(, "column": "errors")", "0s=5 1m=7"},
      {"time,zone,load\n0,a,5\n30,b,6\n60,a,7\n", "where", R"(, "where": {"zone": "a"})",
       "0s=5 1m=7"},
      {"load\n5\n7\n", "step", kHalfHourly, "0s=5 30m=7"}};
  for (const auto& each : cases) {
    EXPECT_TRUE(is_one_error(errors_in_data(each.data), each.remedy)) << each.data;
    EXPECT_EQ(read_data(each.data, each.option), each.changes);
  }
}

TEST(CsvSeries, PackedDatesCrossAMonthsEnd) {
  EXPECT_EQ(read_data("time,load\n2026013123,5\n2026020100,7\n"), "0s=5 1h=7");
  EXPECT_EQ(read_data("date,load\n20260131,5\n20260201,7\n", R"(, "origin": "2026-01-31T23:00Z")"),
            "0s=5 1h=7");
}

TEST(CsvSeries, AColumnThatIsAllInAnUnknownFormIsShown) {
  EXPECT_TRUE(is_one_error(errors_in_data("time,qps\n0,950 req/s\n60,980 req/s\n"), "`950 req/s`"));
  EXPECT_TRUE(is_one_error(errors_in_data("time,qps\n2026-03-01 00:00 CST,5\n"), "00:00 CST`"));
}

TEST(CsvSeries, AClockThatPassesMidnightNeedsItsDates) {
  EXPECT_TRUE(is_one_error(errors_in_data("time,load\n23:00,5\n23:30,6\n00:00,7\n"), "dates"));
}

TEST(CsvSeries, ALastRowOfTotalsIsSkippedWithAWarning) {
  for (const std::string word : {"Total", "合计"}) {
    const std::string data = "time,load\n0,5\n60,7\n" + word + ",12\n";
    EXPECT_EQ(read_data(data), "0s=5 1m=7");
    EXPECT_TRUE(draws_doubt(data));
  }
}

TEST(CsvSeries, ARowOfUnitsIsNamedAsTheCause) {
  EXPECT_TRUE(is_one_error(errors_in_data("time,load\ns,rps\n0,5\n", R"(, "column": "load")"),
                           "holds units"));
}

TEST(CsvSeries, OptionsScaleShiftAndRepeatIt) {
  const char* data = "time,load\n2026-01-05 00:00,120\n2026-01-05 00:40,60\n";
  EXPECT_EQ(read_data(data, R"(, "scale": 3, "per": "1m")"), "0s=6 40m=3");
  EXPECT_EQ(read_data(data, R"(, "origin": "2026-01-05T00:30:00Z")"), "0s=120 10m=60");
  EXPECT_EQ(read_data(data, R"(, "repeat": true)"), "0s=120 40m=60 1h20m=120 2h=60 2h40m=120");
}

TEST(CsvSeries, OneRowForEachRequestBecomesARate) {
  EXPECT_EQ(read_data("time,path\n0,/a\n1,/b\n9,/a\n20,/c\n", R"(, "count_per": "10s")"),
            "0s=0.3 10s=0 20s=0.1");
}

TEST(JsonSeries, EachKindIsRecognisedByItsContent) {
  for (const char* data : {
           R"({"metadata": {"gap_seconds": 1800}, "data": [1200.5, 980, 15]})",
           R"([[0, 1200.5], [1800, 980], [3600, 15]])",
           R"({"SpotPriceHistory": [{"Timestamp": "2016-01-01T01:00:00Z", "SpotPrice": "15"},
               {"Timestamp": "2016-01-01T00:30:00Z", "SpotPrice": "980"},
               {"Timestamp": "2016-01-01T00:00:00Z", "SpotPrice": "1200.5"}]})",
           R"({"status": "success", "data": {"result": [{"metric": {"job": "web"}, "values":
               [[1773442800, "1200.5"], [1773444600, "980"], [1773446400, "15"]]}]}})",
       }) {
    EXPECT_EQ(read_data(data), kThreeSamples) << data;
  }
}

TEST(JsonSeries, SeveralPrometheusSeriesAreNeverMixed) {
  const char* data = R"({"data": {"result": [
    {"metric": {"code": "200"}, "values": [[1773442800, "5"]]},
    {"metric": {"code": "500"}, "values": [[1773442860, "7"]]}]}})";
  EXPECT_TRUE(is_one_error(errors_in_data(data), "several series"));
  EXPECT_EQ(read_data(data, R"(, "where": {"code": "500"})"), "0s=7");
}

TEST(ShapedSeries, RampsAndSpikesKeepTheAreaUnderThem) {
  EXPECT_EQ(changes_in(*load_demand(
                R"({"shape": "ramp", "from": 0, "to": 100, "at": "1h", "over": "2m"})", "")),
            "0s=0 1h=25 1h1m=75 1h2m=100");
  EXPECT_EQ(changes_in(*load_demand(
                R"({"shape": "spike", "base": 10, "peak": 50, "at": "1h", "for": "5m"})", "")),
            "0s=10 1h=50 1h5m=10");
}

}  // namespace
}  // namespace fleetsim
