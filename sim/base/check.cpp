#include "sim/base/check.h"

#include <fmt/core.h>

#include <stdexcept>

namespace fleetsim::inline base {

void report_bug(const char* what, std::source_location where) {
  throw std::logic_error(fmt::format("{} ({}:{})", what, where.file_name(), where.line()));
}

}  // namespace fleetsim::inline base
