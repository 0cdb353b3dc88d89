#include "sim/input/scenario/scenario_format.h"

#include "sim/providers/alibaba/parts.h"

namespace fleetsim {

const ScenarioFormat& scenario_format() {
  static const ScenarioFormat part;
  return part;
}

}  // namespace fleetsim
