// The common and combined log formats of Apache and nginx:
// 192.0.2.1 - - [05/Jan/2026:08:00:05 +0800] "GET /cart HTTP/1.1" 200 512 ...

#include <algorithm>
#include <array>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"
#include "sim/input/series/tables/table_readers.h"
#include "sim/model/states.h"

namespace fleetsim::input {
namespace {

constexpr auto kLogColumns = words("time", "client", "method", "path", "status", "bytes");
constexpr std::size_t kStatus = 4;
using LogFields = std::array<std::string_view, kLogColumns.size()>;

/// Takes the text up to the first of `ends`, and that character too.
std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::optional<LogFields> split_log_line(std::string_view line) {
  const std::size_t close = line.find("] \"");
  const std::size_t open = line.rfind('[', close);
  if (close == std::string_view::npos || open == std::string_view::npos) return std::nullopt;
  std::string_view request = line.substr(close + 3);
  std::string_view reply = request.substr(std::min(request.find("\" "), request.size()));
  request.remove_suffix(reply.size());
  take_until(reply, " ");
  return LogFields{line.substr(open + 1, close - open - 1),
                   line.substr(0, std::min(open, line.find(' '))),
                   take_until(request, " "),
                   take_until(request, " ?"),
                   take_until(reply, " "),
                   take_until(reply, " ")};
}

}  // namespace

std::optional<DataTable> read_access_log(const SourceText& source) {
  const std::string_view text = trim(source.text);
  constexpr std::size_t kLongestLine = 1U << 16U;
  std::string_view rest = text.substr(0, kLongestLine);
  const std::optional<LogFields> first = split_log_line(take_until(rest, "\r\n"));
  // A log line that is quoted within JSON or a table has a quote before its time.
  if (!first || !parse_timestamp(first->front()) || !begins_with_digit((*first)[kStatus]) ||
      text.find('"') < text.find("] \""))
    return std::nullopt;

  DataTable table{.source = &source,
                  .kind = DataTable::Kind::kAccessLog,
                  .columns = {kLogColumns.begin(), kLogColumns.end()}};
  const auto offset_of = [&](std::string_view part) {
    return static_cast<std::uint32_t>(part.data() - source.text.data());
  };
  for (rest = text; !rest.empty();) {
    const std::string_view line = trim(take_until(rest, "\r\n"));
    if (line.empty() || line.starts_with('#')) continue;
    const std::optional<LogFields> fields = split_log_line(line);
    if (!fields) {
      fail_at({&source, offset_of(line), static_cast<std::uint32_t>(line.size())},
              "this line of the access log is no request",
              R"(each needs a [time] and a "request" after it; remove other lines)");
    }
    std::ranges::transform(*fields, table.add_row(offset_of(line)).begin(), [&](auto field) {
      return DataTable::Cell{field, offset_of(field)};
    });
  }
  return table;
}

}  // namespace fleetsim::input
