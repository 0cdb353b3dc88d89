#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "sim/base/text/controls.h"
#include "sim/base/time.h"

namespace fleetsim::report {

using Json = nlohmann::ordered_json;

/// 12 rather than 12.0, and null for what is unknown or infinite.
inline Json json_number(double value) {
  const bool is_whole = std::trunc(value) == value && std::abs(value) < 0x1p53;
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

inline Json json_seconds(Duration time) { return json_number(to_seconds(time)); }

inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class Range, class Convert>
Json list_of(const Range& range, Convert convert) {
  Json list = Json::array();
  for (const auto& element : range) list.push_back(convert(element));
  return list;
}

template <class Value, class Convert>
Json or_null(const std::optional<Value>& value, Convert convert) {
  return value ? convert(*value) : Json();
}

/// A file's name or an argument need not be valid UTF-8.
inline std::string dump(const Json& json, int indent = -1) {
  return escape_controls_in_json(json.dump(indent, ' ', false, Json::error_handler_t::replace));
}

}  // namespace fleetsim::report
