#include "sim/input/document/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <span>

namespace fleetsim::input {
namespace {

/// Edits from one word to the other, where swapping two neighbours is one edit.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> edits(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& best = edits[i][j];
      best = std::max(i, j);
      if (i == 0 || j == 0) continue;
      best = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                       edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = std::min(best, edits[i - 2][j - 2] + 1);
      }
    }
  }
  return edits[a.size()][b.size()];
}

}  // namespace

std::string fold(std::string_view name) {
  // This runs for the cells of large files, where a locale's case conversion takes five times as
  // long.
  std::string folded;
  for (const char letter : trim(name)) {
    if (letter == '_' || letter == '-' || letter == ' ' || letter == '.') continue;
    folded += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return folded;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  const auto is_space = [](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); };
  while (true) {
    text = boost::trim_copy_if(text, is_space);
    if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      return text;
    }
  }
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  boost::split(parts, text, [separator](char letter) { return letter == separator; });
  return parts;
}

std::string list_names(const Names& names, std::size_t shown_max) {
  const auto shown = std::span(names).first(std::min(names.size(), shown_max));
  std::string text = shown.empty() ? "" : fmt::format("`{}`", fmt::join(shown, "`, `"));
  if (names.size() > shown_max) text += fmt::format(" and {} more", names.size() - shown_max);
  return text;
}

bool is_typo_of(std::string_view wrong, std::string_view name) {
  constexpr std::size_t kEditsMax = 2;
  return name.size() > 3 * kEditsMax && wrong.size() <= name.size() + kEditsMax &&
         distance(fold(wrong), fold(name)) <= kEditsMax;
}

std::string suggest(std::string_view wrong, const Names& names) {
  if (names.empty()) return "none is defined";
  constexpr std::size_t kLongestCompared = 100;
  constexpr std::size_t kShortestPart = 5;
  const std::string folded = fold(wrong.substr(0, kLongestCompared));
  const std::size_t tolerance = folded.size() / 3;
  std::size_t fewest = tolerance + 2;
  std::string_view closest;
  for (const std::string_view name : names) {
    const std::string other = fold(name.substr(0, kLongestCompared));
    std::size_t edits = distance(folded, other);
    if (edits > tolerance) {
      // A part of a name, as `cooldown` is of `default_cooldown`, is suggested if no typo is
      // closer.
      const bool part = folded.size() >= kShortestPart && other.find(folded) != std::string::npos;
      edits = tolerance + (part ? 1 : 2);
    }
    if (edits < fewest) {
      fewest = edits;
      closest = name;
    }
  }
  if (!closest.empty()) return fmt::format("did you mean `{}`?", closest);
  return "choose from " + list_names(names);
}

}  // namespace fleetsim::input
