#include "sim/providers/alibaba/controller/pool_controls.h"

namespace fleetsim {

void PoolControls::resize(SizeRange bounds, int desired, EventId cause) {
  const bool grows = desired > group_.capacity();
  group_.set_sizes(std::min(bounds.min, desired), std::max(bounds.max, desired), desired, cause);
  if (grows && group_.enabled) {
    group_.gave_up = false;
    group_.activities.forget_failures();
    if (sizing_.size_due() <= group_.now()) sizing_.converge();
  }
  group_.listener.on_change();
}

void PoolControls::dismiss(MemberId id, EventId cause) {
  const GroupSettings& settings = group_.settings;
  group_.set_sizes(settings.min_size, settings.max_size,
                   std::max(settings.min_size, group_.capacity() - 1), cause);
  const ActivityId activity =
      group_.activities.begin({.kind = Reason::kScaleIn, .overlap = Overlap::kFree}, cause);
  lifecycle_.remove(id, {.reason = Reason::kScaleIn,
                         .cause = group_.activities[activity].started,
                         .activity = activity,
                         .exit = group_.scale_in_exit()});
  group_.activities.release(activity);
}

void PoolControls::begin_generation() {
  group_.sources.mark_refreshed_only(group_.launch_source());
  for (const MemberId id : group_.fleet.oldest_first())
    lifecycle_.relabel(id, false, group_.fleet.weight_of(id));
}

}  // namespace fleetsim
