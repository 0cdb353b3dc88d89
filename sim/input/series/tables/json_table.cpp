// JSON that is no monitoring reply: one list of samples, an availability trace, or JSON Lines.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/json_text.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"
#include "sim/input/series/cells/times.h"
#include "sim/input/series/tables/monitoring.h"
#include "sim/input/series/tables/table_readers.h"

namespace fleetsim::input {
namespace {

constexpr const char* kKnownKinds =
    "give a CSV file, one list of samples, or the reply of Prometheus, Graphite, Datadog, "
    "CloudWatch or another service that docs/series.md lists; a catalogue goes in `cloud.catalog`";

void add_record(const Node& item, JsonRows& rows, std::size_t time_at = 0) {
  rows.add_row();
  if (item.is_object()) {
    for (const Node& child : item.children) rows.put(child.key, child);
  } else if (item.is_list() && item.children.size() == 2) {
    rows.put("time", item.children[time_at]);
    rows.put("value", item.children[1 - time_at]);
  } else {
    rows.put("value", item);
  }
}

/// 1 for pairs that were cut out of a Graphite reply: the second numbers are Unix times that rise
/// by a day at most, and the first are not.
std::size_t place_of_time(const std::vector<Node>& pairs, JsonRows& rows) {
  bool firsts_rise = true;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const std::vector<Node>& pair = pairs[index].children;
    if (!pairs[index].is_list() || pair.size() != 2 || pair[0].is_text() ||
        unit_of_unix_time(pair[0].number))
      return 0;
    const std::optional<double> unit = unit_of_unix_time(pair[1].number);
    if (!unit) return 0;
    if (index == 0) continue;
    const std::vector<Node>& before = pairs[index - 1].children;
    const double seconds = (pair[1].number - before[1].number) * *unit;
    if (seconds <= 0 || seconds > to_seconds(kDay)) return 0;
    firsts_rise &= pair[0].number > before[0].number;
  }
  if (firsts_rise) {
    rows.warn({"its pairs are read as [value, time], since the second numbers are like Unix times",
               R"(write each as {"time": ..., "value": ...}, or save Graphite's whole reply)"});
  }
  return 1;
}

/// An unknown service's list of series would pass for a list of samples, with its metadata as the
/// values.
void refuse_nested_samples(const Node& list) {
  for (const Node& field : list.children[0].children) {
    if (!field.is_list() || field.children.size() <= list.children.size() ||
        field.children[0].is_text())
      continue;
    fail_at(field.place(), "this list of samples is nested in a shape that is not known",
            kKnownKinds);
  }
}

void find_lists(const Node& node, std::vector<const Node*>& lists) {
  if (node.is_list()) {
    if (!node.children.empty()) lists.push_back(&node);
    return;
  }
  for (const Node& child : node.children) find_lists(child, lists);
}

void read_only_list(const Node& root, JsonRows& rows) {
  std::vector<const Node*> lists;
  find_lists(root, lists);
  if (lists.empty() && (root.is_list() || !member_of(root, "series").is_null())) return;
  if (lists.size() != 1) {
    fail_at(root.span,
            fmt::format("a series needs one list of samples, but this file has {}", lists.size()),
            kKnownKinds);
  }
  refuse_nested_samples(*lists[0]);
  const std::size_t time_at = place_of_time(lists[0]->children, rows);
  for (const Node& item : lists[0]->children) add_record(item, rows, time_at);
}

/// {"metadata": {"gap_seconds": N}, "data": [...], "prices": [...]}
DataTable read_trace(const Node& root, const Node& gap, JsonRows& rows) {
  std::vector<const Node*> lists;
  for (const Node& child : root.children) {
    if (child.is_list()) lists.push_back(&child);
  }
  for (std::size_t row = 0;; ++row) {
    std::erase_if(lists, [row](const Node* list) { return list->children.size() == row; });
    if (lists.empty()) break;
    rows.add_row();
    for (const Node* list : lists) rows.put(list->key, list->children[row]);
  }
  DataTable table = rows.finish();
  table.step =
      from_seconds(std::max(0.0, gap.is_text() ? parse_number(gap.text).value_or(0) : gap.number));
  if (table.step == Duration{})
    fail_at(gap.span, "`gap_seconds` must be above 0", "give the seconds between samples");
  return table;
}

/// One object on each line: a record, or a page of a reply. False for a single document.
bool read_json_lines(const SourceText& source, JsonRows& rows) {
  std::optional<Node> last;
  for (std::string_view rest = trim(source.text); !rest.empty();) {
    const std::string_view line = trim(rest.substr(0, rest.find('\n')));
    rest = trim(rest.substr(line.size()));
    if (!last && !(line.starts_with('{') && rest.starts_with('{'))) return false;
    const Span span{&source, static_cast<std::uint32_t>(line.data() - source.text.data()),
                    static_cast<std::uint32_t>(line.size())};
    std::optional<Node> item = try_parse_json(span);
    if (!item && !last) return false;
    if (!item) fail_at(span, "this line is not valid JSON", "correct it, or remove it");
    const bool is_page = (!last || rows.holds_series()) && read_monitoring_reply(*item, rows);
    if (!is_page && rows.holds_series()) {
      refuse_error_reply(*item);
      fail_at(span, "this is not a reply like those before it", "export it again");
    }
    if (!is_page) add_record(*item, rows);
    last = std::move(item);
  }
  if (rows.holds_series()) warn_of_paging(*last, rows);
  return true;
}

}  // namespace

DataTable read_json_table(const SourceText& source) {
  JsonRows rows(source);
  if (!read_json_lines(source, rows)) {
    Diagnostics diagnostics;
    const Node root = parse_json(source, diagnostics);
    diagnostics.stop_on_errors();
    if (const Node& gap = member_of(member_of(root, "metadata"), "gap_seconds"); !gap.is_null())
      return read_trace(root, gap, rows);
    refuse_error_reply(root);
    const bool is_reply = read_monitoring_reply(root, rows);
    if (!is_reply) read_only_list(root, rows);
    warn_of_paging(is_reply && root.is_list() ? root.children.back() : root, rows);
  }
  if (rows.empty()) {
    std::string message = "the file has no samples";
    for (const SeriesWarning& warning : rows.warnings()) message += "; " + warning.message;
    fail_at({&source}, message, "check the query's metric, labels and time range");
  }
  return rows.finish();
}

}  // namespace fleetsim::input
