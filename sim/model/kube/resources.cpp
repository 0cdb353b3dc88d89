#include "sim/model/kube/resources.h"

#include <fmt/core.h>

namespace fleetsim::inline model {

std::string Amount::text() const { return fmt::format("{}{}", value, is_percent ? "%" : ""); }

}  // namespace fleetsim::inline model
