#include "sim/input/series/tables/data_table.h"

#include "sim/base/limits.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/document/spelling.h"
#include "sim/input/series/tables/table_readers.h"

namespace fleetsim::input {
namespace {

/// A failed export leaves the tool's or the server's complaint where the data should be.
void refuse_saved_error(const SourceText& source, std::string_view text) {
  const std::string start = fold(text.substr(0, 32));
  if (start.starts_with("<!doctype") || start.starts_with("<html") || start.starts_with("<?xml")) {
    fail_at({&source}, "the file is HTML or XML, not a table",
            "it may be a login or an error page; export the data as CSV or JSON");
  }
  if (!start.starts_with("anerroroccurred(") && start.find("error:sdk") == std::string::npos)
    return;
  const std::size_t message = text.find("\nMessage: ");
  text.remove_prefix(message == std::string_view::npos ? 0 : text.find(' ', message));
  fail_at({&source},
          "the file holds an error: " + std::string(trim(text.substr(0, text.find('\n')))),
          "correct the query, and save its reply again");
}

DataTable read_any_kind(const SourceText& source) {
  const std::string_view text = trim(source.text);
  refuse_saved_error(source, text);
  if (std::optional<DataTable> log = read_access_log(source)) return std::move(*log);
  const bool is_json = text.starts_with('{') || text.starts_with('[') || text.starts_with('/');
  return is_json ? read_json_table(source) : read_csv(source);
}

}  // namespace

DataTable::Cell DataTable::make_cell(std::string_view text, std::size_t offset) {
  std::string_view written = std::string_view(source->text).substr(offset);
  if (written.starts_with('"')) written.remove_prefix(1);
  text = written.starts_with(text) ? written.substr(0, text.size()) : storage.emplace_back(text);
  return {trim(text), static_cast<std::uint32_t>(offset)};
}

void DataTable::require_room(std::size_t rows, std::uint32_t offset) const {
  const auto require = [&](std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit)
      fail_at({source, offset}, "the table is " + over_limit(limit, what),
              "export only the columns and the days that are needed");
  };
  require(columns.size(), kColumnsMax, "columns");
  require(rows * columns.size(), kCellsMax, "cells");
}

std::span<DataTable::Cell> DataTable::add_row(std::uint32_t offset) {
  require_room(row_count() + 1, offset);
  cells.resize(cells.size() + columns.size(), {{}, offset});
  return std::span(cells).last(columns.size());
}

DataTable read_table(const SourceText& source) {
  DataTable table = read_any_kind(source);
  if (table.row_count() == 0) fail_at({&source}, "the file has no rows of data", "export it again");
  return table;
}

}  // namespace fleetsim::input
