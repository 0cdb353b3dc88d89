#include "sim/kube/pool_manager.h"

#include "sim/providers/alibaba/parts.h"

namespace fleetsim {

const PoolManagerFactory& pool_manager_factory() {
  static const PoolManagerFactory part;
  return part;
}

}  // namespace fleetsim
