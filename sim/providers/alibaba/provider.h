#pragma once

#include "sim/model/provider.h"

namespace fleetsim {

/// Alibaba Cloud: Auto Scaling, and the node pools of its Kubernetes service, ACK.
const Provider& alibaba_provider();

}  // namespace fleetsim
