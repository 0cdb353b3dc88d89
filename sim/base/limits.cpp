#include "sim/base/limits.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"

namespace fleetsim::inline base {

std::string over_limit(std::size_t limit, std::string_view what) {
  return fmt::format("over the limit of {} {}", format_number(static_cast<double>(limit)), what);
}

}  // namespace fleetsim::inline base
