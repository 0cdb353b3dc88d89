#include "sim/report/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/model/text.h"

namespace fleetsim {
namespace {

constexpr std::size_t kLineWidth = 100;
/// A longer cell pushes only its own row out.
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

std::string wrap(const std::string& text) {
  std::string wrapped = text;
  std::size_t line = 0;
  while (wrapped.size() - line > kLineWidth) {
    std::size_t space = wrapped.rfind(' ', line + kLineWidth);
    if (space == std::string::npos || space < line) space = wrapped.find(' ', line);
    if (space == std::string::npos) break;
    wrapped[space] = '\n';
    line = space + 1;
  }
  return wrapped;
}

std::string markdown_table(const Page::Row& header, const std::vector<Page::Row>& rows) {
  const auto line_of = [&](const Page::Row& row) {
    std::string line = "|";
    for (std::size_t column = 0; column < header.size(); ++column)
      line += fmt::format(" {} |", column < row.size() ? escape_markdown(row[column]) : "");
    return line + "\n";
  };
  std::string text = line_of(header) + line_of(Page::Row(header.size(), "---"));
  for (const Page::Row& row : rows) text += line_of(row);
  return text;
}

std::string aligned(const Page::Row& row, const std::vector<std::size_t>& widths, bool in_colour) {
  std::string line;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const std::string cell = printable(row[column]);
    const bool is_verdict = cell == verdict_word(true) || cell == verdict_word(false);
    line += in_colour && is_verdict
                ? fmt::format("\x1b[{}m{}\x1b[0m", cell == verdict_word(true) ? "32" : "1;31", cell)
                : cell;
    line.append(2 + widths[column] - std::min(widths[column], width_of(cell)), ' ');
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

}  // namespace

void Page::begin_block() {
  if (!text_.empty() && (is_markdown() || !follows_heading_)) text_ += '\n';
  follows_heading_ = false;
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
  text_ += (is_markdown() ? "### " + escape_markdown(text) : bold(printable(text))) + "\n";
  follows_heading_ = true;
}

void Page::paragraph(std::string_view text) {
  begin_block();
  text_ += (is_markdown() ? escape_markdown(text) : wrap(printable(text))) + "\n";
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
      widths[column] =
          std::max(widths[column], std::min(kColumnWidthMax, width_of(printable(row[column]))));
    }
  };
  if (shows_header) widen(header);
  std::ranges::for_each(rows, widen);
  if (shows_header) text_ += bold(aligned(header, widths, false)) + "\n";
  for (const Row& row : rows) text_ += aligned(row, widths, style_ == Style::kColour) + "\n";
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

}  // namespace fleetsim
