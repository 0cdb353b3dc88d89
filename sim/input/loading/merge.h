#pragma once

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"

namespace fleetsim::input {

/// Lays one scenario over another. Objects merge as in RFC 7386, but `expect`, `timeline` and
/// `cloud.pools` append, so that a file never drops its base's checks by accident. There, an entry
/// merges into an earlier one of its `name`, or drops it with `"remove": true`.
void merge_scenario(Node& base, Node layer, Diagnostics& diagnostics);

}  // namespace fleetsim::input
