#pragma once

#include <memory>

#include "sim/fleet/controller.h"
#include "sim/traffic/traffic.h"

namespace fleetsim::run {

/// Makes a provider's controllers.
class ControllerFactory {
 public:
  virtual ~ControllerFactory() = default;
  /// With `always_tick`, checks run at every tick instead of only at those that have work. Tests
  /// use it to show that the two agree.
  virtual std::unique_ptr<fleet::GroupController> make(fleet::Group& group,
                                                       traffic::Traffic& traffic,
                                                       bool always_tick) const = 0;
};

template <class Controller>
class FactoryOf final : public ControllerFactory {
 public:
  std::unique_ptr<fleet::GroupController> make(fleet::Group& group, traffic::Traffic& traffic,
                                               bool always_tick) const override {
    return std::make_unique<Controller>(group, traffic, always_tick);
  }
};

}  // namespace fleetsim::run
