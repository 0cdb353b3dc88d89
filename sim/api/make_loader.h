#pragma once

#include "sim/input/loading/loader.h"

namespace fleetsim::api {

/// A loader that knows every provider's scenarios and infrastructure files.
input::Loader make_loader(Policies policies = {});

}  // namespace fleetsim::api
