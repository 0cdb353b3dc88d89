#include "sim/api/providers.h"

#include <array>

#include "sim/providers/alibaba/provider.h"
#include "sim/providers/aws/provider.h"

namespace fleetsim::api {

std::span<const Provider* const> providers() {
  static const std::array all{&alibaba::provider(), &aws::provider()};
  return all;
}

}  // namespace fleetsim::api
