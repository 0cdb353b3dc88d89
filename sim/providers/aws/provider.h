#pragma once

#include "sim/model/provider.h"

namespace fleetsim::aws {

/// Amazon Web Services: EC2 Auto Scaling, with its load balancers and CloudWatch alarms.
const Provider& provider();

}  // namespace fleetsim::aws
