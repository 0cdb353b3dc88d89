#pragma once

#include "sim/study/drill/fixes/fix_advisor.h"

namespace fleetsim::alibaba {

const study::FixAdvisor& fix_advisor();

}  // namespace fleetsim::alibaba
