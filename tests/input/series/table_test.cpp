#include "tests/input/series/reading.h"

namespace fleetsim {
namespace {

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
    EXPECT_FALSE(draws_warning(data, kHalfHourly)) << data;
  }
}

TEST(CsvSeries, AMissingSampleKeepsItsTimeAndDrawsAWarning) {
  EXPECT_EQ(read_data("time,load\n0,5\n1800,\n3600,7\n"), "0s=5 1h=7");
  EXPECT_TRUE(draws_warning("time,load\n0,5\n1800,\n3600,7\n"));
  EXPECT_EQ(read_data("load\n5\n#N/A\n7\n", kHalfHourly), "0s=5 1h=7");
  EXPECT_EQ(read_data("load\nNaN\n5\n7\n", kHalfHourly), "0s=5 1h=7");
  EXPECT_TRUE(draws_warning("load\nNaN\n5\n7\n", kHalfHourly));
}

TEST(CsvSeries, ARowThatMayBeALostSampleDrawsAWarning) {
  EXPECT_TRUE(draws_warning("load\n5\n\n7\n", kHalfHourly));
  EXPECT_TRUE(draws_warning("load\nabout 5\n6\n7\n", kHalfHourly));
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
  EXPECT_TRUE(is_one_error(errors_in_data("time,qps\n0,950 kB/s\n60,1.2 MB/s\n"), "`950 kB/s`"));
  EXPECT_TRUE(is_one_error(errors_in_data("time,qps\n2026-03-01 00:00 CST,5\n"), "00:00 CST`"));
}

TEST(CsvSeries, AClockThatPassesMidnightNeedsItsDates) {
  EXPECT_TRUE(is_one_error(errors_in_data("time,load\n23:00,5\n23:30,6\n00:00,7\n"), "dates"));
}

TEST(CsvSeries, ALastRowOfTotalsIsSkippedWithAWarning) {
  for (const std::string word : {"Total", "合计"}) {
    const std::string data = "time,load\n0,5\n60,7\n" + word + ",12\n";
    EXPECT_EQ(read_data(data), "0s=5 1m=7");
    EXPECT_TRUE(draws_warning(data));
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

TEST(CsvSeries, ReadsWhatDatabaseClientsAndConsolesPrint) {
  for (const char* data : {
           " time |  load\n------+--------\n    0 | 1200.5\n 1800 |    980\n 3600 |     15\n(3 "
           "rows)\n",
           "+------+--------+\n| time | load   |\n+------+--------+\n|    0 | 1200.5 |\n"
           "| 1800 |    980 |\n| 3600 |     15 |\n+------+--------+\n3 rows in set (0.00 sec)\n",
           "| time | load |\n|:--|--:|\n| 0 | 1200.5 |\n| 1800 | 980 |\n| 3600 | 15 |\n",
           "time  load\n----  ------\n0     1200.5\n1800  980\n3600  15\n\n(3 rows affected)\n",
           "Report,,\nRegion,west,\nPeriod,60,\n,,\ntime,load,\n0,1200.5,\n1800,980,\n3600,15,\n",
           "Id,m1\nPeriod,1800\nAccount,1234\nPages,1\nLabel,Requests\n2026/03/13 23:00:00,1200.5\n"
           "2026/03/13 23:30:00,980\n2026/03/14 00:00:00,15\n",
           "\"Shop\" traffic\ntime,load\n0,1200.5\n1800,980\n3600,15",
           "time,note,load\n0,\"a, \"\"b\"\"\nc\",1200.5\n1800,,980\n3600,a 5\" disk,\"15\"",
           "time,host,load\n0,10.0.0.1:80,1200.5\n1800,10.0.0.1:80,980\n3600,10.0.0.1:80,15\n",
           "time,zone,load\n0,west,1200.5\n1800,WEST,980\n3600,west,15\n",
           "Report [2026-03-13] \"shop\"\ntime,load\n0,1200.5\n1800,980\n3600,15\n",
           "2026-03-13T23:00Z 1200.5\n2026-03-13T23:30Z 980\n2026-03-14T00:00Z 15\n",
           "2026-03-13 23:00 1200.5\n2026-03-13 23:30 980\n2026-03-14 00:00 15\n",
       }) {
    EXPECT_EQ(read_data(data), kThreeSamples) << data;
    EXPECT_EQ(warnings_about(data), "") << data;
  }
}

TEST(CsvSeries, WithoutAHeaderASpaceMayBelongToTheValue) {
  EXPECT_EQ(read_data("1 200\n1 300\n", kHalfHourly), "0s=1200 30m=1300");
  EXPECT_EQ(read_data("0 100\n60 200\n", R"(, "time_column": "1")"), "0s=100 1m=200");
  EXPECT_EQ(read_data("1h 30m\n2h 5m\n", R"(, "count_per": "1000s")"),
            "0s=0.001 16m40s=0 33m20s=0.001");
  // The clock must not be read without its PM.
  EXPECT_TRUE(is_one_error(errors_in_data("12:30 PM 5\n1:30 PM 7\n"), "hold times"));
}

TEST(CsvSeries, AFooterIsAnErrorThatSaysToRemoveIt) {
  EXPECT_TRUE(
      is_one_error(errors_in_data("time,load\n0,5\n60,7\nEnd of report\n"), "remove the row"));
}

TEST(CsvSeries, AQuoteThatIsNeverClosedIsAnErrorAtItsLine) {
  const auto errors = errors_in_data("time,load\n0,5\n60,\"7\n120,9\n");
  ASSERT_TRUE(is_one_error(errors, "never closed"));
  EXPECT_EQ(errors[0].line, 3);
}

TEST(CsvSeries, ADamagedFirstRowIsNotTakenForTheHeader) {
  EXPECT_TRUE(is_one_error(errors_in_data("time,load\nsoon,5\n60,7\n120,9\n"), "`soon`"));
}

TEST(CsvSeries, EveryRowOfASummaryIsSkipped) {
  const char* data = "time,load\n0,5\n60,7\nTotal,12\nAverage,6\nMax:,7\n";
  EXPECT_EQ(read_data(data), "0s=5 1m=7");
  EXPECT_TRUE(warns_of(data, "", "`Total`, `Average`, `Max:`"));
  // A series that is named `total` keeps its last row.
  EXPECT_EQ(read_data("host,time,load\na,0,2\ntotal,0,5\na,60,3\ntotal,60,7\n",
                      R"(, "where": {"host": "total"})"),
            "0s=5 1m=7");
}

TEST(CsvSeries, SeveralSeriesWithoutAHeaderAreNeverMixed) {
  const char* data =
      "north\tsmall\t0.04\t2026-01-05T00:00:00Z\nsouth\tlarge\t0.9\t2026-01-05T00:30:00Z\n"
      "north\tsmall\t0.05\t2026-01-05T01:00:00Z\n";
  EXPECT_TRUE(is_one_error(errors_in_data(data), R"("where": {"1": "north"})"));
  EXPECT_EQ(read_data(data, R"(, "where": {"1": "north"})"), "0s=0.04 1h=0.05");
  // One zone's prices after the other's are refused too, under any heading or none.
  for (const char* prices : {"a,2026-01-05 00:00,0.1\nb,2026-01-05 01:00,0.9\n",
                             "az,time,price\na,0,0.1\nb,60,0.9\na,120,0.1\n"}) {
    const auto load = [&] {
      load_files({{"s.json", R"({"extends": "plain.json", "cloud": {"pools": [
                       {"market": "spot", "price": {"file": "data"}}]}})"},
                  {"data", prices}});
    };
    EXPECT_TRUE(is_one_error(errors_from(load), "several series")) << prices;
  }
}

TEST(CsvSeries, TextThatMayLabelSeveralSeriesDrawsAWarning) {
  EXPECT_TRUE(warns_of("time,env,load\n0,a,5\n1,b,9\n60,a,5\n61,b,9\n", "", "several series"));
  EXPECT_TRUE(warns_of("2026-01-05 00:00,a,5\n2026-01-05 01:00,b,9\n", "", "several series"));
  EXPECT_TRUE(
      warns_of("2026-01-05,calm,5\n2026-01-06,calm,6\n2026-01-07,sale,9\n2026-01-08,calm,5\n", "",
               "several series"));
  for (
      const char* one :
      {"2026-01-05,ok,5\n2026-01-06,warn,6\n2026-01-07,ok,7\n",
       R"({"Datapoints": [{"Timestamp": 1767571200, "Value": 1, "Note": "a"}, {"Timestamp": 1767574800, "Value": 7, "Note": "b"}]})",
       "time,qps\n0001-01-01 00:00,1\n0001-01-01 01:00,7\n",
       "2026-01-05,Mon,5\n2026-01-06,Tue,6\n2026-01-12,Mon,7\n",
       "time,load,note\n0,5,calm\n60,9,sale\n120,5,\n180,4,calm\n"}) {
    EXPECT_EQ(warnings_about(one), "") << one;
  }
}

TEST(CsvSeries, ALostSampleOrAShortLapIsNeverPassedOverInSilence) {
  EXPECT_TRUE(warns_of("qps\n100\n-----\n700\n", R"(, "step": "1h")", "1 row"));
  EXPECT_TRUE(warns_of("time,host,qps\n0,a,1\n60,a,2\n0,b,1\n60,b,1\n120,b,1\n180,b,1\n240,b,1\n",
                       R"(, "where": {"host": "a"}, "repeat": true)", "each lap"));
}

TEST(AccessLog, EachLineIsOneRequest) {
  const char* log =
      "203.0.113.5 - - [14/Mar/2026:08:00:00 +0800] \"GET /a?x=1 HTTP/1.1\" 200 51 \"-\" \"b, c\"\n"
      "203.0.113.6 - al [14/Mar/2026:00:00:09 +0000] \"POST /b HTTP/2.0\" 502 -\n"
      "2001:db8::1 - - [14/Mar/2026:08:00:09 +0800] \"-\" 400 0\n"
      "203.0.113.5 - - [14/Mar/2026:08:00:25 +0800] \"GET /a HTTP/1.1\" 200 49\n";
  const std::string counted = R"(, "count_per": "10s")";
  EXPECT_EQ(read_data(log, counted), "0s=0.3 10s=0 20s=0.1");
  EXPECT_EQ(read_data(log, counted + R"(, "where": {"path": "/a"}, "column": "bytes")"),
            "0s=5.1 10s=0 20s=4.9");
  // The errors stop before the log does.
  EXPECT_EQ(read_data(log, counted + R"(, "where": {"status": "502"})"), "0s=0.1 10s=0");
  EXPECT_TRUE(is_one_error(errors_in_data(log), "count_per"));
  const auto errors = errors_in_data(std::string(log) + "restarting\n", counted);
  ASSERT_TRUE(is_one_error(errors, "no request"));
  EXPECT_EQ(errors[0].line, 5);
}

}  // namespace
}  // namespace fleetsim
