#include "sim/run/controller_factory.h"

#include "sim/providers/alibaba/controller/controller.h"
#include "sim/providers/alibaba/parts.h"

namespace fleetsim {
namespace {

class ScalingGroupControllerFactory final : public ControllerFactory {
 public:
  std::unique_ptr<GroupController> make(Group& group, Traffic& traffic,
                                        bool always_tick) const override {
    return std::make_unique<ScalingGroupController>(group, traffic, always_tick);
  }
};

}  // namespace

const ControllerFactory& controller_factory() {
  static const ScalingGroupControllerFactory factory;
  return factory;
}

}  // namespace fleetsim
