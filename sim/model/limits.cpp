#include "sim/model/limits.h"

#include <fmt/core.h>

#include "sim/model/text.h"

namespace fleetsim {

std::string over_limit(std::size_t limit, std::string_view what) {
  return fmt::format("over the limit of {} {}", format_number(static_cast<double>(limit)), what);
}

}  // namespace fleetsim
