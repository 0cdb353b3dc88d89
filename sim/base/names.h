#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "sim/base/table.h"

namespace fleetsim::inline base {

template <class... Words>
constexpr auto words(Words... word) {
  return std::array<std::string_view, sizeof...(Words)>{word...};
}

/// Each enumeration that users see has a `names(E)` listing its spellings in order.
template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names(Enum{})[index_of(value)];
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  const auto all = names(Enum{});
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (all[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

template <class Enum>
inline constexpr std::size_t kCountOf = names(Enum{}).size();

/// The spellings of an enumeration that has a table of traits, with one row for each value.
template <class Row, std::size_t Count>
constexpr auto names_in_table(const std::array<Row, Count>& table) {
  std::array<std::string_view, Count> all;
  for (std::size_t index = 0; index < Count; ++index) all[index] = table[index].name;
  return all;
}

/// Whether each row of such a table stands at the position of its own enumerator.
template <class Row, std::size_t Count, class Enum>
constexpr bool is_in_order(const std::array<Row, Count>& table, Enum Row::*key) {
  for (std::size_t index = 0; index < Count; ++index) {
    if (index_of(table[index].*key) != index) return false;
  }
  return true;
}

/// A trait lists its enumerators, so that one that is added later has none by accident.
template <class Enum, class... Others>
constexpr bool is_any_of(Enum value, Others... others) {
  return ((value == others) || ...);
}

}  // namespace fleetsim::inline base
