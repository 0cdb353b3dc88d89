#pragma once

#include <vector>

#include "sim/fleet/lifecycle/member_states.h"
#include "sim/fleet/member_notes.h"
#include "sim/model/traffic/flow.h"

namespace fleetsim::traffic {

/// The registered instances that requests cannot tell apart.
struct TargetCount {
  ZoneId zone{};
  ImageId image{};
  double vcpus = 0;
  TargetStatus status{};
  int instances = 0;
};

/// Which of a group's members are sent requests (TRF-6), and which of those are still cold.
class Targets final : public fleet::MemberWatcher {
 public:
  explicit Targets(fleet::Group& group) : group_(group) {}

  /// Some may have no instances.
  const std::vector<TargetCount>& counts() const { return counts_; }
  /// Changes whenever the counts do.
  std::uint64_t revision() const { return revision_; }
  /// The latest event that took a serving instance away, or let in one that fails or is slow.
  EventId harm() const { return harm_; }
  void forget_harm() { harm_ = kNoEvent; }

  void on_member_change(GroupId group, fleet::MemberId id) override;

 private:
  struct Note {
    /// Its place in `counts_`, if it is registered.
    std::optional<std::size_t> counted_in;
    Time joined = kNever;
    Time cold_until{};
    Time ejected_at{};
  };

  std::optional<TargetStatus> status_of(fleet::MemberId id, Note& note);
  std::size_t place_of(const TargetCount& wanted);
  void review_at(Time time, fleet::MemberId id);
  void review(fleet::MemberId id);

  fleet::Group& group_;
  fleet::MemberNotes<Note> notes_;
  std::vector<TargetCount> counts_;
  std::uint64_t revision_ = 0;
  EventId harm_ = kNoEvent;
};

}  // namespace fleetsim::traffic
