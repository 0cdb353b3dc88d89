#pragma once

#include <span>

#include "sim/report/json.h"
#include "sim/run/explain/explanation.h"

namespace fleetsim {

Json step_json(const Step& step);
Json accounts_json(std::span<const Account> accounts);

}  // namespace fleetsim
