#include "sim/fleet/unhealthy_members.h"

namespace fleetsim::fleet {

void UnhealthyMembers::add(MemberId id, Health health) {
  const bool broken = health == Health::kBroken;
  std::vector<MemberId>& ids = broken ? broken_ : dead_;
  // A list that no check reads is swept here, or it would grow for ever.
  if (ids.size() == ids.capacity()) {
    std::erase_if(ids, [&](MemberId other) { return !still_belongs(other, broken); });
  }
  // A restarted member may still be listed from before it was stopped.
  const bool may_be_listed = group_.settings().stops_on_scale_in || group_.spec.has_warm_pool;
  if (!may_be_listed || std::ranges::find(ids, id) == ids.end()) ids.push_back(id);
}

}  // namespace fleetsim::fleet
