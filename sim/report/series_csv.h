#pragma once

#include <span>
#include <string>

#include "sim/study/runner/trial.h"

namespace fleetsim::report {

std::string series_header(const study::Subject& subject);

/// An unknown value is an empty cell.
std::string series_row(Time time, std::span<const double> values,
                       std::span<const std::size_t> listed);

}  // namespace fleetsim::report
