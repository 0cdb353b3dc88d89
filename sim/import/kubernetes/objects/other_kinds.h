#pragma once

// Which kinds are read, and what is said of the others.

#include "sim/import/kubernetes/objects/objects.h"

namespace fleetsim::import::kubernetes {

/// A custom resource may have the name of a built-in kind, so the API group counts too.
bool is_kind_read(std::string_view kind, std::string_view api_version);

/// Whether an object that is not read may take room on nodes, or change how many pods there are.
bool may_bear_on_pods(const Object& object);

/// Warns of each such object, unless its owner is in the files and so stands for it.
void report_other_kinds(const Objects& objects);

}  // namespace fleetsim::import::kubernetes
