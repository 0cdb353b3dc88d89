#include "sim/import/translation/refreshes.h"

#include <fmt/core.h>

#include "sim/import/inventory/address.h"

namespace fleetsim::import {

using input::Node;

Node refresh_entry(const GroupDraft& group) {
  return input::object_of({{"name", Node::of("refresh-" + label_of_address("", group.name, ""))},
                           {"at", Node::of("10m")},
                           {"do", Node::of("start_refresh")},
                           {"group", Node::of(group.name)}});
}

std::string next_entry_path(Draft& draft) {
  return fmt::format("timeline[{}]", draft.root().items("timeline").size());
}

}  // namespace fleetsim::import
