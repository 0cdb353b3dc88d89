#include "sim/run/controller_factory.h"

#include "sim/providers/alibaba/controller/controller.h"
#include "sim/providers/alibaba/parts.h"

namespace fleetsim::alibaba {
namespace {

class ScalingGroupControllerFactory final : public run::ControllerFactory {
 public:
  std::unique_ptr<fleet::GroupController> make(fleet::Group& group, traffic::Traffic& traffic,
                                               bool always_tick) const override {
    return std::make_unique<ScalingGroupController>(group, traffic, always_tick);
  }
};

}  // namespace

const run::ControllerFactory& controller_factory() {
  static const ScalingGroupControllerFactory factory;
  return factory;
}

}  // namespace fleetsim::alibaba
