#include "tests/input/series/reading.h"

namespace fleetsim {
namespace {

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

TEST(JsonSeries, OneRecordOnEachLine) {
  EXPECT_EQ(read_data("{\"time\": 0, \"load\": 5}\r\n\r\n{\"time\": 60, \"load\": 7}\r\n"),
            "0s=5 1m=7");
  const auto errors = errors_in_data("{\"time\": 0, \"load\": 5}\n{\"time\": 60, \n");
  ASSERT_TRUE(is_one_error(errors, "not valid JSON"));
  EXPECT_EQ(errors[0].line, 2);
}

TEST(JsonSeries, AListIsNotMistakenForAServicesReply) {
  for (
      const char* data : {
          R"({"errors": [[0, 5], [60, 7]]})",
          R"({"Datapoints": [{"Timestamp": 0, "hits": "5"}, {"Timestamp": 60, "hits": "7"}]})",
          R"({"code": 0, "message": "ok", "data": [{"time": 0, "n": 5}, {"time": 60, "n": 7}]})",
          R"({"series": [{"time": 0, "value": 5, "tags": ["a", "b", "c"]}, {"time": 60, "value": 7}]})",
          R"({"target": "x", "datapoints": [[1773442800, 5], [1773442860, 7]]})",
      }) {
    EXPECT_EQ(read_data(data), "0s=5 1m=7") << data;
  }
}

TEST(JsonSeries, AnUnknownShapeIsNotReadAsItsMetadata) {
  EXPECT_TRUE(is_one_error(
      errors_in_data(R"({"lines": [{"time": 0, "length": 2, "points": [[0, 5], [60, 7]]}]})"),
      "nested in a shape that is not known"));
}

TEST(MonitoringReplies, EachServiceGivesTheSameSeries) {
  for (
      const char* data : {
          R"([{"target": "shop", "tags": {"name": "shop"}, "datapoints":
               [[1200.5, 1773442800], [980, 1773444600], [15, 1773446400]]}])",
          R"([[1200.5, 1773442800], [980, 1773444600], [15, 1773446400]])",
          R"({"status": "ok", "res_type": "time_series", "group_by": ["host"], "error": "", "series": [
               {"metric": "shop", "tag_set": ["host:a"], "unit": [{"name": "request"}, null],
                "interval": 1800, "length": 3, "pointlist":
                [[1773442800000.0, 1200.5], [1773444600000.0, 980], [1773446400000.0, 15]]}]})",
          R"({"data": {"type": "timeseries_response", "attributes": {
               "series": [{"group_tags": [], "query_index": 0}],
               "times": [1773442800000, 1773444600000, 1773446400000], "values": [[1200.5, 980, 15]]}}})",
          R"({"MetricDataResults": [{"Id": "q", "Label": "Rate", "StatusCode": "PartialData",
               "Timestamps": ["2026-03-14T00:00:00+00:00", "2026-03-13T23:30:00+00:00"], "Values": [15, 980]},
               {"Id": "q", "Label": "Rate", "StatusCode": "Complete",
               "Timestamps": ["2026-03-13T23:00:00+00:00"], "Values": [1200.5]}], "Messages": []})",
          R"({"Label": "Rate", "Datapoints": [
               {"Timestamp": "2026-03-13T23:30:00Z", "ExtendedStatistics": {"p99": 980}, "Unit": "Count"},
               {"Timestamp": "2026-03-14T00:00:00Z", "ExtendedStatistics": {"p99": 15}, "Unit": "Count"},
               {"Timestamp": "2026-03-13T23:00:00Z", "ExtendedStatistics": {"p99": 1200.5}, "Unit": "Count"}]})",
          (R"({"Code": "200", "Success": true, "Period": "1800", "Datapoints": )"
           R"("[{\"timestamp\":1773442800000,\"userId\":\"12\",\"Average\":1200.5},)"
           R"({\"timestamp\":1773444600000,\"userId\":\"12\",\"Average\":980},)"
           R"({\"timestamp\":1773446400000,\"userId\":\"12\",\"Average\":15}]"})"),
      }) {
    EXPECT_EQ(read_data(data), kThreeSamples) << data;
    EXPECT_EQ(warnings_about(data), "") << data;
  }
}

TEST(MonitoringReplies, AChoiceOfSeriesOrStatisticNeedsAnOption) {
  const struct {
    const char* data;
    const char* remedy;
    const char* option;
  } cases[] = {{R"([{"target": "a", "datapoints": [[1, 1773442800]]},
           {"target": "b", "datapoints": [[5, 1773442800], [7, 1773442860]]}])",
                R"("where": {"target": "a"})", R"(, "where": {"target": "b"})"},
               {R"({"series": [{"tag_set": ["host:a"], "pointlist": [[1773442800000, 1]]},
           {"tag_set": ["host:b"], "pointlist": [[1773442800000, 5], [1773442860000, 7]]}]})",
                R"("where": {"host": "a"})", R"(, "where": {"host": "b"})"},
               {R"({"MetricDataResults": [{"Id": "a", "Timestamps": [1773442800], "Values": [1]},
           {"Id": "b", "Timestamps": [1773442860, 1773442800], "Values": [7, 5]}]})",
                R"("where": {"Id": "a"})", R"(, "where": {"Id": "b"})"},
               {R"({"Datapoints": "[{\"timestamp\":1773442800000,\"port\":\"80\",\"Average\":1},)"
                R"({\"timestamp\":1773442800000,\"port\":\"443\",\"Average\":5},)"
                R"({\"timestamp\":1773442860000,\"port\":\"443\",\"Average\":7}]"})",
                R"("where": {"port": "80"})", R"(, "where": {"port": "443"})"},
               {R"({"Datapoints": "[{\"timestamp\":1773442800000,\"Average\":1,\"Maximum\":5},)"
                R"({\"timestamp\":1773442860000,\"Average\":2,\"Maximum\":7}]"})",
                "`Average`, `Maximum`", R"(, "column": "Maximum")"}};
  for (const auto& each : cases) {
    EXPECT_TRUE(is_one_error(errors_in_data(each.data), each.remedy)) << each.data;
    EXPECT_EQ(read_data(each.data, each.option), "0s=5 1m=7") << each.data;
  }
}

TEST(MonitoringReplies, NullsAndAbsentSamplesAreGaps) {
  const char* nulls = R"({"target": "a", "datapoints":
      [[null, 1773442800], [5, 1773442860], [null, 1773442920], [7, 1773442980]]})";
  EXPECT_EQ(read_data(nulls), "0s=5 3m=7");
  EXPECT_TRUE(warns_of(nulls, "", "2 rows without a value"));
  const char* absent = R"({"data": {"result": [{"metric": {}, "values":
      [[1773442800, "5"], [1773442860, "6"], [1773443100, "7"]]}]}})";
  EXPECT_TRUE(warns_of(absent, "", "lacks 3 rows"));
  EXPECT_EQ(read_data(absent, R"(, "gaps": "zero")"), "0s=5 1m=6 2m=0 5m=7 6m=0");
}

TEST(MonitoringReplies, AnInstantQueryIsOneValue) {
  for (
      const char* data :
      {R"({"data": {"resultType": "vector", "result": [{"metric": {}, "value": [1773442800, "5"]}]}})",
       R"({"data": {"resultType": "scalar", "result": [1773442800, "5"]}})"}) {
    EXPECT_EQ(read_data(data), "0s=5") << data;
    EXPECT_TRUE(warns_of(data, "", "query_range")) << data;
  }
}

TEST(MonitoringReplies, PagesJoinAndAMissingOneDrawsAWarning) {
  const std::string first =
      R"({"NextToken": "abc", "Datapoints": "[{\"timestamp\":1773442800000,\"Value\":5}]"})";
  const std::string last = R"({"Datapoints": "[{\"timestamp\":1773442860000,\"Value\":7}]"})";
  EXPECT_TRUE(warns_of(first, "", "further pages are missing"));
  for (const std::string& joined :
       {fmt::format("[{}, {}]", first, last), fmt::format("{}\n{}", first, last)}) {
    EXPECT_EQ(read_data(joined), "0s=5 1m=7") << joined;
    EXPECT_EQ(warnings_about(joined), "") << joined;
  }
}

TEST(MonitoringReplies, TheServicesWarningsAreShown) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"warnings": ["store is down"], "data": {"result": [{"values": [[1773442800, "5"]]}]}})",
       "store is down"},
      {R"({"MetricDataResults": [{"Id": "q", "StatusCode": "PartialData", "Timestamps": [1773442800],
           "Values": [5]}]})",
       "PartialData"},
      {R"({"MetricDataResults": [{"Id": "q", "Timestamps": [1773442800], "Values": [5]}],
           "Messages": [{"Code": "MaxMetricsExceeded", "Value": "Too many"}]})",
       "MaxMetricsExceeded: Too many"}};
  for (const auto& [data, words] : cases) EXPECT_TRUE(warns_of(data, "", words)) << data;
}

TEST(MonitoringReplies, TotalsDoNotPassForRates) {
  const char* sums = R"({"Datapoints": [{"Timestamp": "2026-03-14T00:00:00Z", "Sum": 600}]})";
  EXPECT_TRUE(warns_of(sums, "", R"("per")"));
  EXPECT_EQ(warnings_about(sums, R"(, "per": "1m")"), "");
  EXPECT_TRUE(warns_of(R"({"data": {"result": [{"metric": {"__name__": "hits_total"}, "values":
                           [[1773442800, "5"], [1773442860, "65"], [1773442920, "99"]]}]}})",
                       "", "rate()"));
}

TEST(MonitoringReplies, AnErrorReplyShowsItsError) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"status": "error", "errorType": "bad_data", "error": "parse error"})",
       "bad_data: parse error"},
      {R"({"errors": {"target": "This parameter is required."}})", "is required"},
      {R"({"errors": ["Forbidden"]})", "error: Forbidden"},
      {R"({"errors": [{"title": "Bad Request", "detail": "no such metric"}]})", "no such metric"},
      {R"({"status": "error", "error": "Rule 'scope' failed", "series": [], "group_by": ["a"]})",
       "Rule 'scope'"},
      {R"({"Error": {"Code": "Throttling", "Message": "Rate exceeded"}, "ResponseMetadata": {"a": 1}})",
       "Rate exceeded"},
      {R"({"MetricDataResults": [{"Id": "q", "Timestamps": [], "Values": [], "StatusCode": "Forbidden"}]})",
       "Forbidden"},
      {R"({"Code": "403", "Message": "Not authorized", "Success": false, "Datapoints": "[]"})",
       "403: Not authorized"},
      {R"({"RequestId": "1", "Code": "InvalidAccessKeyId.NotFound", "Message": "No key"})",
       "No key"},
      {"\nAn error occurred (AccessDenied) when calling the GetMetricData operation: no\n",
       "(AccessDenied)"},
      {"ERROR: SDK.ServerError\nErrorCode: 403\nRequestId: 1\nMessage: Not authorized\n",
       "error: Not authorized"},
      {"<html><body>Sign in</body></html>", "HTML"},
      {R"({"status": "success", "data": {"resultType": "matrix", "result": []}})", "no samples"},
      {R"({"status": "ok", "res_type": "time_series", "series": [], "group_by": ["host"]})",
       "no samples"},
      {R"({"Code": "200", "Success": true, "Datapoints": "[]"})", "no samples"},
      {R"({"Label": "RequestCount", "Datapoints": []})", "no samples"},
      {"[]", "no samples"},
      {R"({"Datapoints": "[{"})", "does not hold a JSON list"},
      {R"({"Timestamps": [1773442800], "Values": [5, 7]})", "1 time for 2 values"}};
  for (const auto& [data, words] : cases)
    EXPECT_TRUE(is_one_error(errors_in_data(data), words)) << data;
}

}  // namespace
}  // namespace fleetsim
