#include "sim/model/kube/cluster_spec.h"

namespace fleetsim {

NodeTemplate NodePoolSettings::node_template() const {
  NodeTemplate made{kubelet, labels, taints, unschedulable, daemon_sets, minor_version};
  if (is_lingjun) {
    made.labels["alibabacloud.com/lingjun-worker"] = "true";
    made.taints.push_back({.key = "node-role.alibabacloud.com/lingjun"});
  }
  return made;
}

Timestamp MaintenanceWindow::next_open(Timestamp moment) const {
  constexpr std::int64_t kThursday = 3;
  constexpr std::int64_t kWeekdays = 7;
  for (std::int64_t day = round_down(moment - first_opening, kDay) / kDay; weekdays.any(); ++day) {
    const Timestamp opening = first_opening + day * kDay;
    if (weekdays[index_of(((day + kThursday) % kWeekdays + kWeekdays) % kWeekdays)] &&
        moment < opening + length)
      return std::max(moment, opening);
  }
  return kNever;
}

}  // namespace fleetsim
