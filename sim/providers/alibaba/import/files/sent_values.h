#pragma once

// Where the provider's requests differ from what a plan shows (docs/model/terraform.md).

#include "sim/import/inventory/inventory.h"

namespace fleetsim {

/// Turns the planned values of a resource into those that the service holds after the apply, and
/// leaves a caveat wherever that is not what its author wrote.
void apply_provider_rules(Resource& resource);

}  // namespace fleetsim
