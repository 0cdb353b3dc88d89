#pragma once

// Characters that a terminal or a viewer would obey rather than show: the C0 and C1 controls, line
// separators, and the marks that reorder text. U+FFFE and U+FFFF count too, as XML forbids them.

#include <string>
#include <string_view>

namespace fleetsim::inline base {

/// Replaces each control character with what `stand_in` returns for it. A byte that is not UTF-8
/// becomes U+FFFD.
std::string replace_controls(std::string_view text, std::string (*stand_in)(char32_t));

/// Writes as `\uXXXX` the control characters that JSON leaves unescaped in its strings. The JSON
/// means the same afterwards.
std::string escape_controls_in_json(std::string_view json);

}  // namespace fleetsim::inline base
