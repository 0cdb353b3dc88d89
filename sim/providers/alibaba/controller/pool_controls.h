#pragma once

#include "sim/providers/alibaba/controller/requests.h"
#include "sim/providers/alibaba/controller/sizing.h"

namespace fleetsim {

/// What a node pool may ask of the group beneath it, beyond an operator's requests.
class PoolControls {
 public:
  PoolControls(GroupState& group, Lifecycle& lifecycle, Sizing& sizing)
      : group_(group), lifecycle_(lifecycle), sizing_(sizing) {}

  void watch(MemberWatcher& watcher) { group_.watcher = &watcher; }

  /// Whatever is missing is launched at once, not at the next check.
  void resize(SizeRange bounds, int desired, EventId cause);
  /// Removes this member, and lowers the desired capacity with it.
  void dismiss(MemberId id, EventId cause);

  void set_offline(MemberId id, bool offline, Reason reason, EventId cause) {
    lifecycle_.set_offline(id, offline, reason, cause);
  }

  /// From now on, `refreshed` marks what is launched or renewed.
  void begin_generation();
  void renew(MemberId id, std::optional<ImageId> image, EventId cause) {
    lifecycle_.renew(id, image, cause);
  }

 private:
  GroupState& group_;
  Lifecycle& lifecycle_;
  Sizing& sizing_;
};

}  // namespace fleetsim
