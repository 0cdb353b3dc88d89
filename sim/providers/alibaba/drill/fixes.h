#pragma once

#include "sim/study/drill/fixes/fix_advisor.h"

namespace fleetsim {

const FixAdvisor& fix_advisor();

}  // namespace fleetsim
