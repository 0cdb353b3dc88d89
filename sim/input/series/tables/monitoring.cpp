// One small reader for each shape in which a monitoring service returns a series. Each answers
// whether the value has its shape.

#include "sim/input/series/tables/monitoring.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "sim/base/text/text.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/document/json_text.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"
#include "sim/input/series/cells/times.h"
#include "sim/model/states.h"

namespace fleetsim::input {
namespace {

constexpr const char* kQueryAgain = "correct the query, and save its reply again";

bool is_pair(const Node& node) { return node.is_list() && node.children.size() == 2; }

/// A service's complaint as text, whether it is one, a list, or an object with a code.
std::string words_of_complaint(const Node& complaint) {
  if (!complaint.is_container()) return complaint.is_number() ? to_json(complaint) : complaint.text;
  std::vector<std::string> parts;
  for (const Node& child : complaint.children) {
    if (std::string part = words_of_complaint(child); !part.empty())
      parts.push_back(std::move(part));
  }
  return fmt::format("{}", fmt::join(parts, complaint.is_list() ? "; " : ": "));
}

/// A list under `errors` may count them over time, rather than report one.
bool is_list_of_samples(const Node& list) {
  if (!list.is_list() || list.children.empty()) return false;
  const Node& first = list.children[0];
  if (first.is_text()) return parse_number(first.text).has_value();
  return std::ranges::all_of(words("title", "detail", "message"), [&](std::string_view name) {
    return member_of(first, name).is_null();
  });
}

void warn_of_complaint(const Node& complaint, JsonRows& rows) {
  if (const std::string text = words_of_complaint(complaint); !text.empty())
    rows.warn({"the reply warns: " + text, kQueryAgain});
}

void add_sample(const Node& time, const Node& value, JsonRows& rows) {
  rows.add_row();
  rows.put("time", time);
  rows.put("value", value);
}

void add_pair(const Node& pair, std::size_t time_at, JsonRows& rows) {
  if (!is_pair(pair)) fail_at(pair.span, "a sample must be a time and a value", "export it again");
  add_sample(pair.children[time_at], pair.children[1 - time_at], rows);
}

void add_columns(const Node& times, const Node& values, JsonRows& rows) {
  if (times.children.size() != values.children.size()) {
    fail_at(times.place(),
            fmt::format("this series has {} for {}", count_of(std::ssize(times.children), "time"),
                        count_of(std::ssize(values.children), "value")),
            "export it again");
  }
  for (std::size_t index = 0; index < times.children.size(); ++index)
    add_sample(times.children[index], values.children[index], rows);
}

void begin_with_labels(const Node& labels, JsonRows& rows) {
  rows.begin_series();
  if (!labels.is_object()) return;
  for (const Node& label : labels.children) rows.label(label);
}

/// {"metric": {labels}, "values": [[time, "value"], ...]}, or one "value" from an instant query.
bool read_prometheus(const Node& series, std::string_view parent, JsonRows& rows) {
  const Node& labels = member_of(series, "metric");
  const Node& range = member_of(series, "values");
  const Node& instant = member_of(series, "value");
  if (!labels.is_object() && parent != "result") return false;
  if (member_of(series, "histograms").is_list()) {
    fail_at(series.span, "this series is a native histogram",
            "query one number for each time, as histogram_count() gives");
  }
  const bool is_range = range.is_list() && (range.children.empty() || is_pair(range.children[0]));
  if (!is_range && !is_pair(instant)) return false;
  begin_with_labels(labels, rows);
  for (const Node& pair : is_range ? std::span(range.children) : std::span(&instant, 1))
    add_pair(pair, 0, rows);
  return true;
}

/// {"resultType": "scalar", "result": [time, "value"]}
bool read_prometheus_scalar(const Node& data, JsonRows& rows) {
  const std::string& type = member_of(data, "resultType").text;
  if (type == "vector" || type == "scalar") {
    rows.warn({"it is the reply to an instant query, so one value holds for the whole run",
               "save the reply of /api/v1/query_range, or write the value as a constant"});
  }
  if (type != "scalar") return false;
  rows.begin_series();
  add_pair(member_of(data, "result"), 0, rows);
  return true;
}

/// {"target": "name", "tags": {labels}, "datapoints": [[value, time], ...]}
bool read_graphite(const Node& series, JsonRows& rows) {
  const Node& target = member_of(series, "target");
  const Node& points = member_of(series, "datapoints");
  if (target.is_null() || !points.is_list()) return false;
  if (!points.children.empty()) {
    // Another tool's file may have the same keys, with the time first.
    const Node& first = points.children[0];
    if (!is_pair(first) || parse_timestamp(first.children[0].text) ||
        (unit_of_unix_time(first.children[0].number) &&
         !unit_of_unix_time(first.children[1].number)))
      return false;
  }
  rows.begin_series();
  rows.label(target);
  for (const Node& tag : member_of(series, "tags").children) {
    if (!tag.key.empty()) rows.label(tag);
  }
  for (const Node& pair : points.children) add_pair(pair, 1, rows);
  return true;
}

/// Datadog writes a label as "host:web-1".
void begin_datadog_series(const Node& series, JsonRows& rows) {
  rows.begin_series();
  for (const std::string_view list : words("tag_set", "group_tags")) {
    for (const Node& tag : member_of(series, list).children) {
      const std::string_view text = tag.text;
      rows.label(text.substr(0, text.find(':')), text.substr(text.find(':') + 1), tag);
    }
  }
  for (const std::string_view name : words("metric", "scope", "expression", "query_index"))
    rows.label(member_of(series, name));
}

/// Version 1: {"metric": "name", "tag_set": [tags], "pointlist": [[time, value], ...]}
bool read_datadog(const Node& series, JsonRows& rows) {
  const Node& points = member_of(series, "pointlist");
  if (!points.is_list()) return false;
  begin_datadog_series(series, rows);
  for (const Node& pair : points.children) add_pair(pair, 0, rows);
  return true;
}

/// Version 2: {"series": [{"group_tags": [tags]}], "times": [...], "values": [[...], ...]}
bool read_datadog_2(const Node& attributes, JsonRows& rows) {
  const Node& times = member_of(attributes, "times");
  const std::vector<Node>& series = member_of(attributes, "series").children;
  const std::vector<Node>& values = member_of(attributes, "values").children;
  if (!times.is_list() || series.empty() || series.size() != values.size()) return false;
  for (std::size_t index = 0; index < series.size(); ++index) {
    begin_datadog_series(series[index], rows);
    add_columns(times, values[index], rows);
  }
  return true;
}

/// get-metric-data: {"Id": "q", "Label": "name", "Timestamps": [...], "Values": [...]}
bool read_cloudwatch(const Node& series, JsonRows& rows) {
  const Node& times = member_of(series, "Timestamps");
  const Node& values = member_of(series, "Values");
  if (!times.is_list() || !values.is_list()) return false;
  begin_with_labels(member_of(series, "metric"), rows);  // VictoriaMetrics exports this shape too.
  rows.label(member_of(series, "Id"));
  rows.label(member_of(series, "Label"));
  add_columns(times, values, rows);
  warn_of_complaint(member_of(series, "Messages"), rows);
  return true;
}

/// The CLI joins pages, and each but a series' last says `PartialData`.
void warn_of_cloudwatch_statuses(const Node& reply, JsonRows& rows) {
  std::map<std::pair<std::string, std::string>, std::string> statuses;
  for (const Node& series : member_of(reply, "MetricDataResults").children) {
    statuses[{member_of(series, "Id").text, member_of(series, "Label").text}] =
        member_of(series, "StatusCode").text;
  }
  for (const auto& [name, status] : statuses) {
    if (status.empty() || fold(status) == "complete") continue;
    rows.warn({fmt::format("the result `{}` has the status {}", name.first, status), kQueryAgain});
  }
}

bool is_statistic(const Node& field) {
  constexpr auto kStatistics =
      words("average", "minimum", "maximum", "sum", "value", "samplecount", "extendedstatistics");
  return std::ranges::count(kStatistics, fold(field.key)) > 0;
}

/// Each point is an object with a timestamp and statistics. Its other texts are dimensions if
/// they look like ids, or if points share their times; otherwise they may be mere notes.
void add_statistics(const Node& points, JsonRows& rows) {
  std::set<std::pair<std::string_view, double>> times;
  for (const Node& point : points.children) {
    for (const Node& field : point.children) {
      if (fold(field.key) == "timestamp") times.emplace(field.text, field.number);
    }
  }
  const bool shares_times = times.size() < points.children.size();
  for (const Node& point : points.children) {
    rows.add_row();
    for (const Node& field : point.children) {
      if (field.key == "ExtendedStatistics") {
        for (const Node& percentile : field.children) rows.put(percentile.key, percentile);
        continue;
      }
      rows.put(field.key, field);
      if (field.is_text() && !is_statistic(field) && fold(field.key) != "timestamp" &&
          (shares_times || begins_with_digit(field.text)))
        rows.mark_as_label(field.key);
    }
  }
}

/// get-metric-statistics: {"Label": "name", "Datapoints": [{"Timestamp": time, "Sum": 5}, ...]}
bool read_cloudwatch_statistics(const Node& reply, JsonRows& rows) {
  const Node& points = member_of(reply, "Datapoints");
  if (points.key != "Datapoints" || !points.is_list()) return false;
  if (!points.children.empty() && std::ranges::none_of(points.children[0].children, is_statistic))
    return false;
  rows.begin_series();
  rows.label(member_of(reply, "Label"));
  add_statistics(points, rows);
  return true;
}

/// The same points as JSON within a string: {"Datapoints": "[{\"timestamp\": time, ...}]"}
bool read_embedded_statistics(const Node& reply, JsonRows& rows) {
  const Node& text = member_of(reply, "Datapoints");
  if (!text.is_text()) return false;
  refuse_error_reply(reply);
  const SourceText embedded{.text = text.text.empty() ? "[]" : text.text};
  const std::optional<Node> points =
      try_parse_json({&embedded, 0, static_cast<std::uint32_t>(embedded.text.size())});
  if (!points || !points->is_list())
    fail_at(text.key_span, "`Datapoints` does not hold a JSON list", "save the reply unchanged");
  rows.begin_series();
  rows.show_embedded_at(text.span.offset);
  add_statistics(*points, rows);
  return true;
}

/// Whether it has a key that only a service's reply has, even one that found no series.
bool is_envelope(const Node& node) {
  return std::ranges::any_of(words("resultType", "res_type", "MetricDataResults"),
                             [&](std::string_view key) { return node.find(key) != nullptr; });
}

bool read_series_within(const Node& node, std::string_view parent, JsonRows& rows) {
  if (node.is_list()) {
    if (node.children.empty() || !node.children[0].is_object() ||
        !read_series_within(node.children[0], parent, rows))
      return false;
    for (const Node& item : std::span(node.children).subspan(1)) {
      if (read_series_within(item, parent, rows)) continue;
      refuse_error_reply(item);
      fail_at(item.span, "this is not a series like those before it", "export it again");
    }
    return true;
  }
  if (read_embedded_statistics(node, rows) || read_cloudwatch_statistics(node, rows) ||
      read_cloudwatch(node, rows) || read_graphite(node, rows) || read_datadog(node, rows) ||
      read_datadog_2(node, rows) || read_prometheus_scalar(node, rows) ||
      read_prometheus(node, parent, rows))
    return true;
  for (const std::string_view wrapper :
       words("data", "result", "series", "attributes", "MetricDataResults", "body")) {
    const Node& inner = member_of(node, wrapper);
    const bool found_none = inner.is_list() && inner.children.empty() && is_envelope(node);
    if (!found_none && (inner.is_null() || !read_series_within(inner, wrapper, rows))) continue;
    for (const std::string_view name : words("warnings", "errors", "Messages"))
      warn_of_complaint(member_of(node, name), rows);
    if (member_of(node, "NextToken").text.empty()) warn_of_cloudwatch_statuses(node, rows);
    return true;
  }
  return false;
}

}  // namespace

bool read_monitoring_reply(const Node& reply, JsonRows& rows) {
  return read_series_within(reply, "", rows);
}

void refuse_error_reply(const Node& reply) {
  if (!reply.is_object()) return;
  constexpr auto kComplaints = words("errortype", "error", "errors", "code", "message");
  bool has_samples = false;
  std::vector<std::string> parts;
  for (const Node& child : reply.children) {
    const bool is_data = child.is_container() && !child.children.empty();
    const bool is_complaint =
        child.key == "__type" || std::ranges::count(kComplaints, fold(child.key)) > 0;
    if (!is_complaint || is_list_of_samples(child)) {
      has_samples |=
          (is_data && child.key != "ResponseMetadata" && child.key != "AccessDeniedDetail") ||
          child.key == "Datapoints";
    } else if (std::string part = words_of_complaint(child); !part.empty()) {
      parts.push_back(std::move(part));
    }
  }
  const Node& success = member_of(reply, "Success");
  const bool says_so = member_of(reply, "status").text == "error" ||
                       (success.kind == Node::Kind::kBoolean && success.number == 0);
  if (says_so && parts.empty()) parts.emplace_back("it gives no cause");
  if (says_so || (!has_samples && !parts.empty() && success.number == 0))
    fail_at(reply.span, fmt::format("the reply is an error: {}", fmt::join(parts, ": ")),
            kQueryAgain);
}

void warn_of_paging(const Node& last_page, JsonRows& rows) {
  for (const std::string_view name : words("NextToken", "Cursor")) {
    const Node& token = member_of(last_page, name);
    if (token.text.empty()) continue;
    rows.warn({fmt::format("it has a `{}`, so further pages are missing", token.key),
               "fetch them, and join all pages with `jq -s . page*.json`",
               WarningCode::kTruncatedPage});
  }
}

std::optional<SeriesWarning> warning_about_totals(const TableColumn& column,
                                                  const std::vector<double>& values) {
  const DataTable& table = column.table;
  if (table.kind != DataTable::Kind::kMonitoringReply) return std::nullopt;
  std::map<std::string_view, std::string_view> labels;
  for (const std::size_t index : table.labels)
    labels[table.columns[index]] = table.at(column.rows[0], index).text;
  if (labels["__name__"].ends_with("_total") && values.size() > 2 &&
      std::ranges::is_sorted(values) && values.front() < values.back()) {
    return SeriesWarning{fmt::format("`{}` is a counter, which only rises", labels["__name__"]),
                         R"(query its rate(); or add "scale": 1 if the totals are meant)"};
  }
  const bool is_sum = column.name() == "Sum" ||
                      (column.name() == "value" && labels["Label"].ends_with("RequestCount")) ||
                      labels["expression"].find(".as_count()") != std::string_view::npos;
  if (!is_sum) return std::nullopt;
  return SeriesWarning{
      "the values are totals for each period, but are read as a rate a second",
      R"(give the period, as in "per": "1m"; or add "scale": 1 if they are no counts)"};
}

}  // namespace fleetsim::input
