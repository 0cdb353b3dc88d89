#pragma once

#include <memory>

#include "sim/traffic/jobs/jobs.h"
#include "sim/traffic/requests/requests.h"

namespace fleetsim::traffic {

/// The work that a group does: requests, jobs or neither.
class Traffic final : private ChangeListener {
 public:
  explicit Traffic(fleet::Group& group);
  Traffic(const Traffic&) = delete;

  /// Call before the group has any member.
  void watch(fleet::MemberStates& members);
  /// The listener is told when the figures move by themselves. It must also listen to the group.
  void set_listener(ChangeListener& listener) { listener_ = &listener; }

  /// Each is null unless the group has that kind of work.
  const Requests* requests() const { return requests_.get(); }
  const Jobs* jobs() const { return jobs_.get(); }

 private:
  void on_change() override {
    if (listener_ != nullptr) listener_->on_change();
  }

  std::unique_ptr<Requests> requests_;
  std::unique_ptr<Jobs> jobs_;
  ChangeListener* listener_ = nullptr;
};

}  // namespace fleetsim::traffic
