#include "sim/observe/metrics/refresh_history.h"

#include <algorithm>

namespace fleetsim::observe {

void RefreshHistory::add(const std::string& group, const RefreshChanged& change, Time now) {
  // Pending is no sure sign of a new task: a rollout that is resumed before it began returns to it.
  const auto latest =
      std::ranges::find(records_.rbegin(), records_.rend(), group, &RefreshRecord::group);
  RefreshRecord& record =
      latest != records_.rend() && !latest->ended
          ? *latest
          : records_.emplace_back(RefreshRecord{.group = group, .started = now});
  if (record.status == RefreshStatus::kCheckpointPause) record.pauses.back().until = now;
  if (change.checkpoint != 0) record.pauses.push_back({change.checkpoint, now, std::nullopt});
  if (!is_open(change.status)) record.ended = now;
  record.status = change.status;
  record.percent = change.percent;
}

}  // namespace fleetsim::observe
