#include "sim/observe/refresh_history.h"

#include <algorithm>

namespace fleetsim {

void RefreshHistory::add(const std::string& group, const RefreshChanged& change, Time now) {
  if (change.status == RefreshStatus::kPending)
    records_.push_back({.group = group, .started = now});
  RefreshRecord& record = *std::find_if(records_.rbegin(), records_.rend(),
                                        [&](const RefreshRecord& r) { return r.group == group; });
  if (record.status == RefreshStatus::kCheckpointPause) record.pauses.back().until = now;
  if (change.checkpoint != 0) record.pauses.push_back({change.checkpoint, now, std::nullopt});
  if (!is_open(change.status)) record.ended = now;
  record.status = change.status;
  record.percent = change.percent;
}

}  // namespace fleetsim
