#pragma once

namespace fleetsim {

/// Makes the service that manages a provider's node pools.
class PoolManagerFactory {};

}  // namespace fleetsim
