#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fleetsim::input {

using Names = std::vector<std::string_view>;

/// Lower case, without separators: `max_size`, `maxSize` and `MaxSize` all give `maxsize`.
std::string fold(std::string_view name);

/// Without the spaces around it, no-break ones included.
std::string_view trim(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);

/// "`a`, `b` and 3 more".
std::string list_names(const Names& names, std::size_t shown_max = 24);

/// "did you mean `x`?" if a name is close, or else the choices.
std::string suggest(std::string_view wrong, const Names& names);
/// A stricter test than `suggest` makes, for where `wrong` may well be right.
bool is_typo_of(std::string_view wrong, std::string_view name);

template <class Range>
Names names_in(const Range& range) {
  return Names(range.begin(), range.end());
}

/// The `name` of each element.
template <class Range>
Names names_of(const Range& range) {
  Names names;
  for (const auto& element : range) names.emplace_back(element.name);
  return names;
}

}  // namespace fleetsim::input
