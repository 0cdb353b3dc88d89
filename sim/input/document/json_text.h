#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"

namespace fleetsim::input {

/// Parses JSON with comments. A syntax error is thrown; repeated keys go to `diagnostics`.
Node parse_json(const SourceText& source, Diagnostics& diagnostics);

/// Is asked as each list or object begins. `open` leads from the root to that value, and each of
/// its nodes has the children that have been read so far.
using IsUnneeded = std::function<bool(std::span<Node* const> open)>;

/// Like `parse_json`, but a list or an object that is not needed is left empty, which saves time
/// and memory in a large file. Its syntax is still checked, but not whether it repeats a key.
Node parse_needed_json(const SourceText& source, Diagnostics& diagnostics,
                       const IsUnneeded& is_unneeded);

/// Parses a part of a source; none if it is not JSON.
std::optional<Node> try_parse_json(const Span& part);

/// On one line, unless `indent` is positive.
std::string to_json(const Node& node, int indent = -1);

}  // namespace fleetsim::input
