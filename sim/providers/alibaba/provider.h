#pragma once

#include "sim/model/provider.h"

namespace fleetsim::alibaba {

/// Alibaba Cloud: Auto Scaling, and the node pools of its Kubernetes service, ACK.
const Provider& provider();

}  // namespace fleetsim::alibaba
