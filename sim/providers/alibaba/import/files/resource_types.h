#pragma once

#include "sim/import/inventory/resource_schema.h"

namespace fleetsim::alibaba {

const import::ResourceSchema& alicloud_schema();

/// Whether a refresh with this status is still replacing instances. One without a status is.
bool is_open_status(std::string_view status);

}  // namespace fleetsim::alibaba
