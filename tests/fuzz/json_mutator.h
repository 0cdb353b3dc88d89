#pragma once

#include <optional>
#include <string>

#include "sim/input/schema/shape.h"

namespace fleetsim {

/// Changes JSON so that it is still JSON, since random bytes seldom get past the parser. With a
/// `shape`, it also adds fields of that format. None if the text is no JSON.
std::optional<std::string> mutate_json(const std::string& text, const input::Shape* shape,
                                       unsigned seed);

}  // namespace fleetsim
