#pragma once

#include "sim/import/translation/translation.h"

namespace fleetsim::import {

/// Gives each resource a name that is unique among them, and a short one where that is enough.
std::vector<std::string> names_for(std::span<const Resource* const> resources);

/// The same, but each keeps the name in one of these arguments if it can.
std::vector<std::string> own_names_for(std::span<const Resource* const> resources,
                                       const input::Names& arguments);

/// Makes `translation.groups`, names them, and hands each its members.
void gather_groups(Translation& translation);

/// Guesses a `min_size` or a `max_size` that the group's node lacks, with a warning.
void ensure_size_limits(Draft& draft, GroupDraft& group);

/// Makes a group's `instances` from one entry for each instance, counting equal entries together.
input::Node merge_instances(std::vector<input::Node> entries);

}  // namespace fleetsim::import
