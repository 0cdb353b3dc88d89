#pragma once

#include <optional>
#include <vector>

#include "sim/fleet/placement/removal_order.h"
#include "sim/providers/aws/refresh_options.h"

namespace fleetsim::aws {

/// The instances that a refresh, or its rollback, has yet to replace. Their label `refreshed` tells
/// them apart, so one that joins from the warm pool, or loses its protection, counts at once.
class RefreshCandidates {
 public:
  /// `label` is the value that the candidates have.
  RefreshCandidates(const fleet::Group& group, const fleet::RemovalRules& removal, bool label,
                    OnProtected on_protected)
      : group_(group), order_(group, removal), label_(label), on_protected_(on_protected) {}

  bool label() const { return label_; }
  /// Whether `next` would give one.
  bool has_next();
  /// In the order of the termination policies, and then the protected ones if they may go.
  std::optional<fleet::MemberId> next();
  /// Their capacity, without those that are being replaced already or are to be ignored.
  int capacity() const;

  /// Those that cannot be taken now.
  struct Rest {
    /// Some are starting, or are being replaced for another reason.
    bool has_unsettled = false;
    bool has_protected = false;
    std::vector<fleet::MemberId> on_standby;
  };
  /// For when there is no `next`.
  Rest rest();
  /// Call it when members are put on standby.
  void note_standby() { on_standby_.reset(); }

 private:
  bool is_ours(fleet::MemberId id) const {
    return group_.fleet.cohort_of(id).labels.refreshed == label_;
  }
  bool is_protected(fleet::MemberId id) const;
  bool has_protected() const;
  std::optional<fleet::MemberId> next_protected();

  const fleet::Group& group_;
  fleet::RemovalOrder order_;
  bool label_;
  OnProtected on_protected_;
  /// The oldest is last.
  std::vector<fleet::MemberId> protected_;
  /// None until the fleet has been walked for them.
  std::optional<std::vector<fleet::MemberId>> on_standby_;
};

}  // namespace fleetsim::aws
