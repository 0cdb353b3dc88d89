#pragma once

// The values of `--metric` and `--minimize`.

#include <string_view>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"

namespace fleetsim::input {

/// The NAME of `NAME=EXPRESSION`, or else the whole text.
std::string_view metric_name_in(std::string_view argument);

/// The expression as a text node, with the name to report it under as its key. `argument` must
/// outlive it. Throws InputError for a name that a standard metric has.
Node read_metric_flag(const SourceText& argument);

}  // namespace fleetsim::input
