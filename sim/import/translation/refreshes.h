#pragma once

#include <string>

#include "sim/import/translation/translation.h"

namespace fleetsim::import {

/// The timeline's entry that starts a refresh of the group, as yet without its settings.
input::Node refresh_entry(const GroupDraft& group);

/// The path that the next entry of the timeline will have.
std::string next_entry_path(Draft& draft);

}  // namespace fleetsim::import
