#pragma once

namespace fleetsim {

/// The fixes that are worth trying on a provider's groups.
class DrillAdvisor {};

}  // namespace fleetsim
