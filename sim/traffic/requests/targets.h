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
  /// During a slow start, the part of a full share of the requests that each gets.
  double ramp = 1;
  /// They are down, and the balancer knows it.
  bool is_ejected = false;

  bool stands_like(const TargetCount& other) const {
    return status == other.status && ramp == other.ramp && is_ejected == other.is_ejected;
  }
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
    Time ramp_ends{};
  };

  /// What it counts as, without its labels; none if it is not registered.
  std::optional<TargetCount> standing_of(fleet::MemberId id, Note& note);
  std::optional<TargetCount> standing_when_down(fleet::MemberId id, Note& note);
  void begin_slow_start(fleet::MemberId id, Note& note);
  double ramp_of(const Note& note) const;
  std::size_t place_of(const TargetCount& wanted);
  void review_at(Time time, fleet::MemberId id);
  void review(fleet::MemberId id);

  fleet::Group& group_;
  fleet::MemberNotes<Note> notes_;
  std::vector<TargetCount> counts_;
  std::uint64_t revision_ = 0;
  EventId harm_ = kNoEvent;
  /// When a target last joined at its full share, because there was no other to take its requests.
  Time alone_at_ = kNever;
};

}  // namespace fleetsim::traffic
