#pragma once

#include "sim/input/document/document.h"
#include "sim/input/expressions/selectors.h"

namespace fleetsim::input {

enum class Wanted : std::uint8_t { kCondition, kAnything };

/// Parses the text of a node. Throws InputError, pointing into it.
Expression parse_expression(const Node& text, const SelectorNames& names, Wanted wanted);

}  // namespace fleetsim::input
