#include "sim/report/text/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "sim/base/text/text.h"

namespace fleetsim::report {
namespace {

constexpr std::size_t kLineWidth = 100;
/// A longer cell does not widen its column.
constexpr std::size_t kColumnWidthMax = 64;

std::string escape_markdown(std::string_view raw) {
  const std::string text = printable(raw);
  const auto is_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '<' || letter == '>' || letter == '&') {
      safe += letter == '&' ? "&amp;" : fmt::format("&{}t;", letter == '<' ? 'l' : 'g');
      continue;
    }
    const bool within_word = letter == '_' && at > 0 && is_word(at - 1) && is_word(at + 1);
    const bool begins_link =
        text.compare(at, 3, "://") == 0 ||
        (letter == '.' && std::string_view(text).substr(0, at).ends_with("www"));
    if (begins_link ||
        (!within_word && std::string_view("\\`*_[]|~#$@").find(letter) != std::string_view::npos))
      safe += '\\';
    safe += letter;
  }
  return safe;
}

/// Columns in a terminal, where a Chinese character takes two. fmt pads by that measure.
std::size_t width_of(const std::string& text) {
  // Not formatted_size: Clang cannot link that against a fmt 9 that g++ built.
  return 2 * text.size() - fmt::format("{:{}}", text, text.size()).size();
}

/// Whether Markdown would show exactly this text between two backticks, in a table too.
bool fits_code_span(std::string_view text) {
  return !text.empty() && text.front() != ' ' && text.back() != ' ' &&
         text.find_first_of("`|") == std::string_view::npos;
}

/// A code span begins and ends at the edge of a word. Any other backtick is the user's own.
std::string with_code_spans(std::string_view raw) {
  const std::string text = printable(raw);
  std::string marked;
  std::size_t done = 0;
  for (std::size_t open = text.find('`'); open != std::string::npos; open = text.find('`', done)) {
    const std::size_t close = text.find('`', open + 1);
    if (close == std::string::npos) break;
    const bool opens = open == 0 || text[open - 1] == ' ' || text[open - 1] == '(';
    const bool closes =
        close + 1 == text.size() ||
        std::string_view(" .,;:?)'").find(text[close + 1]) != std::string_view::npos;
    if (!opens || !closes || !fits_code_span(text.substr(open + 1, close - open - 1))) break;
    marked += escape_markdown(text.substr(done, open - done)) + text.substr(open, close + 1 - open);
    done = close + 1;
  }
  return marked + escape_markdown(text.substr(done));
}

std::string wrap(const std::string& text, std::size_t width = kLineWidth) {
  std::string wrapped = text;
  std::size_t line = 0;
  while (wrapped.size() - line > width) {
    std::size_t space = wrapped.rfind(' ', line + width);
    if (space == std::string::npos || space < line) space = wrapped.find(' ', line);
    if (space == std::string::npos) break;
    wrapped[space] = '\n';
    line = space + 1;
  }
  return wrapped;
}

/// With `keeps_columns`, the row goes on in the next line after a cell that is too long.
std::string aligned(const Page::Row& row, const std::vector<std::size_t>& widths, bool in_colour,
                    bool keeps_columns) {
  std::string line;
  std::size_t next_column_at = 0;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const std::string cell = printable(row[column]);
    const bool is_verdict = cell == verdict_word(true) || cell == verdict_word(false);
    line += in_colour && is_verdict
                ? fmt::format("\x1b[{}m{}\x1b[0m", cell == verdict_word(true) ? "32" : "1;31", cell)
                : cell;
    next_column_at += widths[column] + 2;
    if (width_of(cell) <= widths[column] || !keeps_columns) {
      line.append(2 + widths[column] - std::min(widths[column], width_of(cell)), ' ');
    } else {
      line.append("\n").append(next_column_at, ' ');
    }
  }
  line.erase(line.find_last_not_of(" \n") + 1);
  return line;
}

}  // namespace

void Page::begin_block() {
  if (!text_.empty() && (is_markdown() || !follows_heading_)) text_ += '\n';
  follows_heading_ = false;
}

std::string Page::markdown(std::string_view text) const {
  return shows_code_ ? with_code_spans(text) : escape_markdown(text);
}

std::string Page::markdown_table(const Row& header, const std::vector<Row>& rows) const {
  const auto line_of = [&](const Row& row) {
    std::string line = "|";
    for (std::size_t column = 0; column < header.size(); ++column)
      line += fmt::format(" {} |", column < row.size() ? markdown(row[column]) : "");
    return line + "\n";
  };
  std::string text = line_of(header) + line_of(Row(header.size(), "---"));
  for (const Row& row : rows) text += line_of(row);
  return text;
}

std::string Page::bold(const std::string& text) const {
  return style_ == Style::kColour ? "\x1b[1m" + text + "\x1b[0m" : text;
}

void Page::title(std::string_view text) {
  begin_block();
  text_ += (is_markdown() ? "## " + escape_markdown(text) : bold(printable(text))) + "\n";
  follows_heading_ = true;
}

void Page::heading(std::string_view text) {
  follows_heading_ = false;
  begin_block();
  text_ += (is_markdown() ? "### " + markdown(text) : bold(printable(text))) + "\n";
  follows_heading_ = true;
}

void Page::paragraph(std::string_view text) {
  begin_block();
  text_ += (is_markdown() ? markdown(text) : wrap(printable(text))) + "\n";
}

void Page::item(std::string_view text) {
  if (is_markdown()) {
    text_ += "- " + markdown(text) + "\n";
    return;
  }
  text_ +=
      "  " + boost::replace_all_copy(wrap(printable(text), kLineWidth - 2), "\n", "\n  ") + "\n";
}

void Page::command_item(std::string_view lead, std::string_view command) {
  const std::string shown = printable(command);
  if (!is_markdown()) {
    text_ += fmt::format("  {}{}\n", lead, shown);
    return;
  }
  text_ += fmt::format("- {}{}\n", lead,
                       fits_code_span(shown) ? "`" + shown + "`" : escape_markdown(shown));
}

void Page::table(const Row& header, const std::vector<Row>& rows, bool shows_header) {
  if (rows.empty()) return;
  begin_block();
  if (is_markdown()) {
    text_ += markdown_table(header, rows);
    return;
  }
  std::vector<std::size_t> widths(header.size());
  const auto widen = [&](const Row& row) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      const std::size_t width = width_of(printable(row[column]));
      if (width <= kColumnWidthMax) widths[column] = std::max(widths[column], width);
    }
  };
  if (shows_header) widen(header);
  std::ranges::for_each(rows, widen);
  if (shows_header) text_ += bold(aligned(header, widths, false, true)) + "\n";
  for (const Row& row : rows)
    text_ += aligned(row, widths, style_ == Style::kColour, shows_header) + "\n";
}

void Page::verbatim(const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  begin_block();
  std::string body;
  for (const std::string& line : lines) body += printable(line) + "\n";
  std::string fence = "```";
  while (body.find(fence) != std::string::npos) fence += '`';
  text_ += is_markdown() ? fmt::format("{0}text\n{1}{0}\n", fence, body) : body;
}

void Page::fold(std::string_view summary) {
  if (!is_markdown() || is_folded_) return;
  begin_block();
  text_ += fmt::format("<details><summary>{}</summary>\n", escape_markdown(summary));
  is_folded_ = true;
}

std::string Page::finish() const { return is_folded_ ? text_ + "\n</details>\n" : text_; }

}  // namespace fleetsim::report
