#pragma once

#include <vector>

#include "sim/input/document/document.h"

namespace fleetsim::import::kubernetes {

/// Parses the documents in the first `length` bytes. Aliases and merge keys are expanded, and every
/// scalar but null stays text. `alias_values` is a running count of what aliases have copied.
/// Throws InputError, which quotes nothing.
std::vector<input::Node> parse_yaml(const input::SourceText& source, std::size_t length,
                                    std::size_t& alias_values);

}  // namespace fleetsim::import::kubernetes
