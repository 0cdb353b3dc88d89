#pragma once

#include <optional>
#include <string>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"

namespace fleetsim::input {

/// Parses JSON with comments. A syntax error is thrown; repeated keys go to `diagnostics`.
Node parse_json(const SourceText& source, Diagnostics& diagnostics);

/// Parses a part of a source; none if it is not JSON.
std::optional<Node> try_parse_json(const Span& part);

/// On one line, unless `indent` is positive.
std::string to_json(const Node& node, int indent = -1);

}  // namespace fleetsim::input
