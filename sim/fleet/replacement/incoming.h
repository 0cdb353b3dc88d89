#pragma once

#include <algorithm>
#include <vector>

#include "sim/fleet/unhealthy_members.h"

namespace fleetsim::fleet {

/// The capacity of a batch's replacements, by how far they have come.
struct BatchProgress {
  int starting = 0;
  /// In service, but not passing the health check.
  int failing = 0;
  int warming = 0;
  int ready = 0;
  /// Of the starting and the warming, those that are in service.
  int arriving = 0;
  /// All that have not begun to leave.
  int launched = 0;

  bool is_complete() const { return starting + failing + warming == 0; }
};

/// A batch's replacements. A batch is asked about them at every change in its group, so this looks
/// again only at those that have changed.
class Incoming {
 public:
  Incoming(Group& group, const UnhealthyMembers& unhealthy)
      : group_(group), unhealthy_(unhealthy) {}
  Incoming(const Incoming&) = delete;

  /// Whether one that fails its health check stays until that check removes it.
  void set_patient(bool is_patient) { is_patient_ = is_patient; }
  void listen(std::function<void()> listener) { changed_.listener = std::move(listener); }
  void add(MemberId id);
  /// Lets go of those that have left or failed, as regular members.
  void drop_lost();
  /// The same for all of them.
  void clear();

  const BatchProgress& progress() const {
    if (!changed_.places.empty() || revision_ != group_.revision()) catch_up();
    return sums_;
  }
  /// The latest event of any that is ready.
  EventId latest_ready() const;
  template <class Test>
  bool all_of(Test test) const {
    return std::ranges::all_of(
        entries_, [&](const Entry& entry) { return entry.id == MemberId{} || test(entry.id); });
  }

 private:
  /// A vacant one has no id.
  struct Entry {
    MemberId id{};
    BatchProgress share;
  };

  bool is_lost(MemberId id) const;
  BatchProgress share_of(MemberId id) const;
  void catch_up() const;
  /// Returns whether the member must be looked at again even if it does not change.
  bool recount(Entry& entry) const;
  void set_share(Entry& entry, const BatchProgress& share) const;
  void release(MemberId id);

  Group& group_;
  const UnhealthyMembers& unhealthy_;
  bool is_patient_ = false;
  mutable std::vector<Entry> entries_;
  /// Places among the entries.
  std::vector<std::uint32_t> vacant_;
  mutable BatchChanges changed_;
  mutable BatchProgress sums_;
  /// None once a member has ceased to be ready, until it is next asked for.
  mutable std::optional<EventId> latest_ready_;
  mutable std::uint64_t revision_ = 0;
};

}  // namespace fleetsim::fleet
