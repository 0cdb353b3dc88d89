#pragma once

#include <vector>

#include "sim/cloud/world.h"

namespace fleetsim::kube {

/// Hands the metrics all the workloads' flows that change in one instant together. One by one, each
/// would have them add up every load again.
class TrafficBatch {
 public:
  TrafficBatch(cloud::World& world, Turn turn) : world_(world), turn_(turn) {}
  TrafficBatch(const TrafficBatch&) = delete;

  void add(const TrafficChanged& change) {
    if (changes_.empty()) {
      world_.scheduler.at<&TrafficBatch::flush>(world_.now(), turn_, this);
    } else {
      changes_.back().is_followed = true;
    }
    changes_.push_back(change);
  }

 private:
  void flush() {
    for (const TrafficChanged& change : changes_) world_.journal.meter().update(change);
    changes_.clear();
  }

  cloud::World& world_;
  Turn turn_;
  std::vector<TrafficChanged> changes_;
};

}  // namespace fleetsim::kube
