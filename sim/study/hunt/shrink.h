#pragma once

#include <functional>

#include "sim/study/hunt/fault.h"

namespace fleetsim::study {

/// Makes faults fewer, shorter, smaller and rounder for as long as `breaks` stays true of them.
Faults shrink(Faults faults, const std::function<bool(const Faults&)>& breaks);

}  // namespace fleetsim::study
