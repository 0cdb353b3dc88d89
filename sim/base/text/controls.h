#pragma once

// Characters that a terminal or a viewer would obey rather than show: the C0 and C1 controls, line
// separators, and the marks that reorder text. With them go two that XML forbids.

#include <string>
#include <string_view>

namespace fleetsim {

/// Puts `stand_in`'s text in the place of each. A byte that is not UTF-8 becomes U+FFFD.
std::string replace_controls(std::string_view text, std::string (*stand_in)(char32_t));

/// Writes as `\uXXXX` those that JSON allows within a string, so that its meaning stays.
std::string escape_controls_in_json(std::string_view json);

}  // namespace fleetsim
