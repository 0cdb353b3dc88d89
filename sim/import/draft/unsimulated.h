#pragma once

// Which of the values that the scenario format lacks are worth telling the user about.

#include "sim/import/inventory/inventory.h"

namespace fleetsim {

/// Whether the value asks for nothing: it is 0, false, empty, a default such as `None`, switched
/// off, or a block or a wrapper that holds only such values.
bool asks_for_nothing(const Node& value);

/// Whether the field is known to have no bearing on scaling, or is read elsewhere in the importer.
/// Any other field is named, so that one which the service adds later does not pass unmentioned.
bool needs_no_mention(const Resource& resource, std::string_view field);

}  // namespace fleetsim
