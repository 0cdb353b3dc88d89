#include "sim/input/series/tables/json_rows.h"

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::input {

const Node& member_of(const Node& object, std::string_view name) {
  static const Node absent;
  if (!object.is_object()) return absent;
  const auto found = std::ranges::find(object.children, fold(name),
                                       [](const Node& child) { return fold(child.key); });
  return found == object.children.end() ? absent : *found;
}

JsonRows::JsonRows(const SourceText& source)
    : table_{.source = &source, .kind = DataTable::Kind::kJson} {}

void JsonRows::begin_series() {
  table_.kind = DataTable::Kind::kMonitoringReply;
  series_labels_.emplace_back();
}

void JsonRows::label(std::string_view name, std::string_view text, const Node& where) {
  // A label must not take the place of the samples' own columns.
  const std::string own = name == "time" || name == "value" ? "label_" : "";
  const std::size_t column = column_named(own + std::string(name));
  table_.labels.insert(column);
  series_labels_.back().push_back({column, table_.make_cell(text, where.span.offset)});
}

void JsonRows::label(const Node& member) {
  if (!member.is_null()) label(member.key, cell_of(member).text, member);
}

void JsonRows::add_row() { rows_.push_back({entries_.size(), series_labels_.size() - 1}); }

void JsonRows::put(std::string_view name, const Node& value) {
  // The parser's own count sees only one line of JSON Lines, or one embedded text, at a time.
  if (entries_.size() == kJsonValuesMax) {
    fail_at(table_.span_of(cell_of(value)),
            "the file is " + over_limit(kJsonValuesMax, "JSON values"),
            "export only what is simulated; a long series takes less room as CSV");
  }
  entries_.push_back({column_named(name), cell_of(value)});
}

void JsonRows::warn(SeriesWarning warning) {
  constexpr std::size_t kWarningsMax = 10;  // A reply may complain about each of its series.
  if (table_.warnings.size() < kWarningsMax) table_.warnings.push_back(std::move(warning));
}

DataTable JsonRows::finish() {
  table_.require_room(rows_.size(), 0);
  for (std::size_t row = 0; row < rows_.size() && !table_.columns.empty(); ++row) {
    const std::size_t end = row + 1 < rows_.size() ? rows_[row + 1].first_entry : entries_.size();
    const auto own = std::span(entries_).first(end).subspan(rows_[row].first_entry);
    const std::span<DataTable::Cell> cells = table_.add_row(own.empty() ? 0 : own[0].cell.offset);
    for (const Entry& entry : series_labels_[rows_[row].series]) cells[entry.column] = entry.cell;
    for (const Entry& entry : own) cells[entry.column] = entry.cell;
  }
  return std::move(table_);
}

std::size_t JsonRows::column_named(std::string_view name) {
  if (const auto known = columns_.find(name); known != columns_.end()) return known->second;
  table_.columns.emplace_back(name);
  table_.require_room(0, 0);
  return columns_.emplace(name, columns_.size()).first->second;
}

DataTable::Cell JsonRows::cell_of(const Node& value) {
  const Span& span = value.span;
  const std::uint32_t offset = span.source == table_.source ? span.offset : embedded_at_;
  if (value.is_null()) return {{}, offset};
  if (value.is_text()) return table_.make_cell(value.text, offset);
  return table_.make_cell(std::string_view(span.source->text).substr(span.offset, span.length),
                          offset);
}

}  // namespace fleetsim::input
