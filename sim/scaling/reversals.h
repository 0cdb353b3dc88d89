#pragma once

#include <optional>

#include "sim/fleet/group.h"

namespace fleetsim::scaling {

/// Counts how often a group's policies change direction, and warns when they flap.
class Reversals {
 public:
  explicit Reversals(fleet::Group& group) : group_(group) {}

  void note_move(bool up);

 private:
  fleet::Group& group_;
  std::optional<bool> moved_up_;
  Time moved_at_{};
  /// In a row.
  int quick_reversals_ = 0;
};

}  // namespace fleetsim::scaling
