#pragma once

#include <vector>

#include "sim/input/document/document.h"

namespace fleetsim::import::kubernetes {

/// The documents of a file of YAML or JSON. `alias_values` is as for `parse_yaml`. Throws
/// InputError, which quotes nothing.
std::vector<input::Node> read_documents(const input::SourceText& source, std::size_t& alias_values);

/// Refuses a Helm chart or one of its templates, with the command that renders it.
[[noreturn]] void reject_template(const input::Span& place);

}  // namespace fleetsim::import::kubernetes
