#pragma once

// Where the provider's requests differ from what a plan shows (docs/model/aws-terraform.md).

#include "sim/import/inventory/inventory.h"

namespace fleetsim::aws {

/// For a resource that a plan creates or edits.
void settle_planned_values(import::Resource& resource);

}  // namespace fleetsim::aws
