#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/model/event.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::observe {

struct RefreshRecord {
  struct Pause {
    int percentage = 0;
    Time from{};
    std::optional<Time> until;
  };

  std::string group;
  RefreshStatus status = RefreshStatus::kPending;
  double percent = 0;
  Time started{};
  std::optional<Time> ended;
  std::vector<Pause> pauses;
  /// Its rollback deploys the very version that it was meant to take back. This is known only of a
  /// group's last refresh.
  bool redeploys = false;

  bool succeeded() const { return status == RefreshStatus::kSuccessful; }
};

/// One record for each refresh task of a run, in the order that they began.
class RefreshHistory {
 public:
  void add(const std::string& group, const RefreshChanged& change, Time now);
  const std::vector<RefreshRecord>& records() const { return records_; }

 private:
  std::vector<RefreshRecord> records_;
};

}  // namespace fleetsim::observe
