#pragma once

// Where the provider's requests differ from what a plan shows (docs/model/terraform.md).

#include "sim/import/inventory/inventory.h"

namespace fleetsim::alibaba {

void apply_terraform_provider_rules(import::Resource& resource);

}  // namespace fleetsim::alibaba
