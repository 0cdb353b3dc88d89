#include "sim/study/drill/drill_advisor.h"

#include "sim/providers/alibaba/parts.h"

namespace fleetsim {

const DrillAdvisor& drill_advisor() {
  static const DrillAdvisor part;
  return part;
}

}  // namespace fleetsim
