#pragma once

// Reads Pulumi's stack exports, checkpoint files and previews.

#include <set>
#include <string>

#include "sim/import/inventory/resource_schema.h"

namespace fleetsim::import {

/// The types of the resources that the document holds, of any provider, without components.
std::set<std::string> pulumi_types(const input::Node& root);

/// Adds the document's resources to `infrastructure`, and returns whether it is a preview.
bool read_pulumi(const std::string& file, const input::Node& root, const ResourceSchema& schema,
                 Infrastructure& infrastructure);

}  // namespace fleetsim::import
