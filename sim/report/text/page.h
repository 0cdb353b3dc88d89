#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fleetsim::report {

enum class Style : std::uint8_t { kPlain, kColour, kMarkdown };

/// A report for people, in the terminal or in Markdown. All that it is given stays text.
class Page {
 public:
  using Row = std::vector<std::string>;

  /// With `shows_code`, Markdown shows what a sentence has in backticks as code.
  explicit Page(Style style, bool shows_code = false) : style_(style), shows_code_(shows_code) {}

  bool is_markdown() const { return style_ == Style::kMarkdown; }

  void title(std::string_view text);
  void heading(std::string_view text);
  /// Wrapped in the terminal.
  void paragraph(std::string_view text);
  /// An indented line that belongs to the paragraph before it.
  void item(std::string_view text);
  /// The same for a command, which is never wrapped, so that it can be copied.
  void command_item(std::string_view lead, std::string_view command);
  /// A cell that is exactly PASS or FAIL gets its colour. The terminal leaves out the header
  /// unless `shows_header`.
  void table(const Row& header, const std::vector<Row>& rows, bool shows_header = true);
  /// Lines whose spacing matters.
  void verbatim(const std::vector<std::string>& lines);
  /// In Markdown, what follows is folded away under this summary.
  void fold(std::string_view summary);

  std::string finish() const;

 private:
  void begin_block();
  std::string markdown(std::string_view text) const;
  std::string markdown_table(const Row& header, const std::vector<Row>& rows) const;
  std::string bold(const std::string& text) const;

  Style style_;
  bool shows_code_;
  std::string text_;
  bool follows_heading_ = false;
  bool is_folded_ = false;
};

inline const char* verdict_word(bool passed) { return passed ? "PASS" : "FAIL"; }

}  // namespace fleetsim::report
