#pragma once

#include "sim/input/loading/loader.h"

namespace fleetsim::api {

/// A loader that knows every provider's scenarios and infrastructure files. With `imported`, it
/// takes only that provider's resources from the latter.
input::Loader make_loader(Policies policies = {}, const Provider* imported = nullptr);

}  // namespace fleetsim::api
