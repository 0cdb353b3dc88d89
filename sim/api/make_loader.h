#pragma once

#include "sim/input/loading/loader.h"

namespace fleetsim {

/// A loader that knows every provider's scenarios and infrastructure files.
Loader make_loader(Policies policies = {});

}  // namespace fleetsim
