#include "sim/input/document/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "sim/base/text/text.h"

namespace fleetsim::input {
namespace {

constexpr std::size_t kErrorsMax = 100;
constexpr std::size_t kContextBytes = 60;
constexpr std::size_t kSecretBytesMax = 65'536;

int width(std::string_view text) { return static_cast<int>(character_count(printable(text))); }

std::string render_all(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render(diagnostic);
  return text;
}

}  // namespace

Diagnostic diagnostic_at(const Span& span, std::string message, std::string help) {
  Diagnostic diagnostic{.message = std::move(message), .help = std::move(help)};
  if (span.source == nullptr) return diagnostic;
  const std::string_view text = span.source->text;
  const std::size_t at = std::min<std::size_t>(span.offset, text.size());
  const auto [line, column, line_start] = span.source->lines.place_of(text, at);
  const std::string_view ahead = text.substr(at, 3 * kContextBytes);
  const std::size_t line_end = at + std::min(ahead.find_first_of("\r\n"), ahead.size());
  diagnostic.file = span.source->name;
  diagnostic.line = line;
  diagnostic.column = column;

  // A whole file may be one line, so only the neighbourhood is shown.
  const std::size_t mark_end = std::min({at + span.length, at + kContextBytes, line_end});
  std::size_t from = at - std::min(at - line_start, kContextBytes);
  std::size_t until = std::min(mark_end + kContextBytes, line_end);
  while (from > line_start && is_inside_character(text, from)) --from;
  while (is_inside_character(text, until)) ++until;
  // Masking starts well before the excerpt, since the key of a long secret may lie outside it.
  const std::size_t lead = std::min(from - line_start, kSecretBytesMax);
  diagnostic.excerpt = printable(
      mask_secrets(std::string(text.substr(from - lead, lead + until - from))).substr(lead));
  diagnostic.mark_from = width(text.substr(from, at - from));
  diagnostic.mark_length = std::max(1, width(text.substr(at, mark_end - at)));
  return diagnostic;
}

void move_to(Diagnostic& diagnostic, const SourcePlace& place) {
  if (place.file.empty()) return;
  diagnostic.file = place.file;
  diagnostic.line = place.line;
  diagnostic.column = place.column;
  diagnostic.excerpt.clear();
}

std::string render(const Diagnostic& diagnostic) {
  std::string text;
  if (!diagnostic.file.empty()) text = printable(diagnostic.file) + ":";
  if (diagnostic.line > 0) text += fmt::format("{}:{}:", diagnostic.line, diagnostic.column);
  if (!text.empty()) text += ' ';
  text += diagnostic.warning_code ? fmt::format("warning[{}]", name_of(*diagnostic.warning_code))
                                  : "error";
  text += fmt::format(": {}\n", printable(diagnostic.message));
  if (!diagnostic.excerpt.empty()) {
    const std::string number = std::to_string(diagnostic.line);
    text += fmt::format(" {} | {}\n {:{}} | {:{}}{:^>{}}\n", number, diagnostic.excerpt, "",
                        number.size(), "", diagnostic.mark_from, "", diagnostic.mark_length);
  }
  if (!diagnostic.help.empty()) text += fmt::format("help: {}\n", printable(diagnostic.help));
  return text;
}

std::string render(const OverLimit& error) {
  return render({.message = error.what(), .help = error.remedy, .file = error.file});
}

InputError::InputError(std::vector<Diagnostic> errors)
    : std::runtime_error(render_all(errors)), errors_(std::move(errors)) {}

InputError::InputError(std::string message, std::string help)
    : InputError({diagnostic_at({}, std::move(message), std::move(help))}) {}

void Diagnostics::add_error(Diagnostic error) {
  if (errors_.size() < kErrorsMax && std::ranges::find(errors_, error) == errors_.end()) {
    errors_.push_back(std::move(error));
  }
  if (errors_.size() >= kErrorsMax) stop_on_errors();
}

void Diagnostics::error(const Span& span, std::string message, std::string help) {
  add_error(diagnostic_at(span, std::move(message), std::move(help)));
}

void Diagnostics::add(const InputError& failure) {
  for (const Diagnostic& error : failure.errors()) add_error(error);
}

void Diagnostics::warn(WarningCode warning_code, const Span& span, std::string path,
                       std::string message, std::string help) {
  Diagnostic warning = diagnostic_at(span, std::move(message), std::move(help));
  warning.warning_code = warning_code;
  warning.path = std::move(path);
  if (warned_.insert(warning.path + render(warning)).second)
    warnings_.push_back(std::move(warning));
}

void Diagnostics::stop_on_errors() {
  if (errors_.empty()) return;
  std::ranges::stable_sort(errors_, {}, [](const Diagnostic& error) {
    return std::tie(error.file, error.line, error.column);
  });
  std::vector<Diagnostic> errors = errors_;
  if (errors.size() == kErrorsMax)
    errors.push_back({.message = fmt::format("stopped after {} errors", kErrorsMax)});
  throw InputError(std::move(errors));
}

void fail_at(const Span& span, std::string message, std::string help) {
  throw InputError({diagnostic_at(span, std::move(message), std::move(help))});
}

}  // namespace fleetsim::input
