#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "sim/input/data_table.h"
#include "sim/input/json_text.h"
#include "sim/input/literals.h"
#include "sim/input/spelling.h"

namespace fleetsim {
namespace {

/// A row's values, each under its column's name.
using Fields = std::vector<std::pair<std::string_view, const Node*>>;

const Node* member(const Node* object, std::string_view name) {
  if (object == nullptr || !object->is_object()) return nullptr;
  const auto found = std::ranges::find(object->children, fold(name),
                                       [](const Node& child) { return fold(child.key); });
  return found == object->children.end() ? nullptr : &*found;
}

DataTable tabulate(const SourceText& source, const std::vector<Fields>& rows) {
  DataTable table{.source = &source};
  std::unordered_map<std::string_view, std::size_t> column_of;
  for (const Fields& row : rows) {
    for (const auto& [name, value] : row) {
      if (column_of.try_emplace(name, column_of.size()).second) table.columns.emplace_back(name);
    }
  }
  table.require_room(rows.size(), 0);
  for (const Fields& row : rows) {
    const std::span<DataTable::Cell> cells =
        table.add_row(row.empty() ? 0 : row[0].second->span.offset);
    for (const auto& [name, value] : row) {
      std::string_view text =
          std::string_view(source.text).substr(value->span.offset, value->span.length);
      if (value->is_text()) text = trim(table.storage.emplace_back(value->text));
      cells[column_of[name]] = {value->is_null() ? "" : text, value->span.offset};
    }
  }
  return table;
}

Fields fields_of(const Node& item) {
  if (item.is_list() && item.children.size() == 2) {
    return {{"time", item.children.data()}, {"value", &item.children[1]}};
  }
  if (!item.is_object()) return {{"value", &item}};
  Fields fields;
  for (const Node& child : item.children) fields.emplace_back(child.key, &child);
  return fields;
}

/// {"metadata": {"gap_seconds": N}, "data": [...], "prices": [...]}
DataTable read_trace(const SourceText& source, const Node& root, const Node& gap) {
  std::vector<Fields> rows;
  for (const Node& column : root.children) {
    if (!column.is_list()) continue;
    rows.resize(std::max(rows.size(), column.children.size()));
    for (std::size_t row = 0; row < column.children.size(); ++row) {
      rows[row].emplace_back(column.key, &column.children[row]);
    }
  }
  DataTable table = tabulate(source, rows);
  table.step =
      from_seconds(gap.is_text() ? parse_number(gap.text).value_or(0) : std::max(0.0, gap.number));
  if (table.step == Duration{})
    fail_at(gap.span, "`gap_seconds` must be above 0", "give the seconds between samples");
  return table;
}

/// {"data": {"result": [{"metric": {labels}, "values": [[time, "value"], ...]}]}}
DataTable read_prometheus(const SourceText& source, const Node& results) {
  std::vector<Fields> rows;
  for (const Node& result : results.children) {
    const Node* values = member(&result, "values");
    if (values == nullptr) {
      fail_at(result.span, "this is the answer to an instant query",
              "save that of /api/v1/query_range");
    }
    const Node* labels = member(&result, "metric");
    for (const Node& sample : values->children) {
      Fields& row = rows.emplace_back(fields_of(sample));
      if (labels == nullptr) continue;
      for (const Node& label : labels->children) row.emplace_back(label.key, &label);
    }
  }
  DataTable table = tabulate(source, rows);
  table.labels_name_series = true;
  return table;
}

void find_lists(const Node& node, std::vector<const Node*>& lists) {
  if (node.is_list()) {
    if (!node.children.empty()) lists.push_back(&node);
    return;
  }
  for (const Node& child : node.children) find_lists(child, lists);
}

}  // namespace

DataTable read_json_table(const SourceText& source) {
  Diagnostics diagnostics;
  const Node root = parse_json(source, diagnostics);
  diagnostics.stop_on_errors();
  if (const Node* gap = member(member(&root, "metadata"), "gap_seconds"))
    return read_trace(source, root, *gap);
  if (const Node* results = member(member(&root, "data"), "result"))
    return read_prometheus(source, *results);

  std::vector<const Node*> lists;
  find_lists(root, lists);
  if (lists.size() != 1) {
    fail_at(
        root.span,
        fmt::format("a series needs one list of samples, but this file has {}", lists.size()),
        "give a price history, an availability trace, a Prometheus range query or a CSV file; a "
        "catalogue goes in `cloud.catalog`");
  }
  std::vector<Fields> rows;
  for (const Node& item : lists[0]->children) rows.push_back(fields_of(item));
  return tabulate(source, rows);
}

}  // namespace fleetsim
