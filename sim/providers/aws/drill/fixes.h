#pragma once

#include "sim/study/drill/fixes/fix_advisor.h"

namespace fleetsim::aws {

const study::FixAdvisor& fix_advisor();

}  // namespace fleetsim::aws
