#include "sim/import/kubernetes/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace fleetsim::import::kubernetes {

SourcePlace place_of(const input::Span& span) {
  if (span.source == nullptr) return {};
  const std::string& text = span.source->text;
  const input::Place place =
      span.source->lines.place_of(text, std::min<std::size_t>(span.offset, text.size()));
  return {span.source->name, place.line, place.column};
}

void reject_at(const input::Span& place, std::string message, std::string help) {
  input::Diagnostic error{.message = std::move(message), .help = std::move(help)};
  input::move_to(error, place_of(place));
  throw input::InputError({std::move(error)});
}

void Report::warn(WarningCode code, const input::Span& place, const std::string& subject,
                  const std::string& message, std::string help, std::string path) {
  const auto [entry, is_new] = by_message_.try_emplace(message, gathered_.size());
  if (is_new) {
    gathered_.push_back({{code, std::move(path), message, std::move(help)}});
    input::move_to(gathered_.back().first, place_of(place));
  }
  std::vector<std::string>& subjects = gathered_[entry->second].subjects;
  if (subjects.empty() || subjects.back() != subject) subjects.push_back(subject);
}

std::vector<input::Diagnostic> Report::warnings() const {
  constexpr std::size_t kSubjectsShown = 8;
  std::vector<input::Diagnostic> warnings;
  for (const auto& [first, subjects] : gathered_) {
    const std::size_t shown = std::min(subjects.size(), kSubjectsShown);
    input::Diagnostic& warning = warnings.emplace_back(first);
    warning.message = fmt::format(
        "{}{}: {}", fmt::join(std::span(subjects).first(shown), ", "),
        shown < subjects.size() ? fmt::format(" and {} more", subjects.size() - shown) : "",
        first.message);
    // Setting one workload's field says nothing of the others.
    if (subjects.size() > 1) warning.path.clear();
  }
  return warnings;
}

std::string Report::kinds_passed_over() const {
  std::vector<std::string> kinds;
  for (const auto& [kind, count] : passed_over_)
    kinds.push_back(count > 1 ? fmt::format("{} ({})", kind, count) : kind);
  return fmt::format("{}", fmt::join(kinds, ", "));
}

}  // namespace fleetsim::import::kubernetes
