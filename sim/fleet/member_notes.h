#pragma once

#include <vector>

#include "sim/base/slots.h"
#include "sim/fleet/member.h"

namespace fleetsim::fleet {

/// A note on each of a group's members, for a part that only some groups have. Memory follows the
/// number of members alive.
template <class Note>
class MemberNotes {
 public:
  /// The member must exist. Its note starts out blank, and may move when another is first asked
  /// for.
  Note& operator[](MemberId id) {
    const std::size_t slot = Slots<MemberId, Member>::slot_of(id);
    if (slot >= entries_.size()) entries_.resize(slot + 1);
    Entry& entry = entries_[slot];
    if (entry.id != id) entry = {id, {}};
    return entry.note;
  }

 private:
  struct Entry {
    MemberId id{};
    Note note{};
  };

  std::vector<Entry> entries_;
};

}  // namespace fleetsim::fleet
