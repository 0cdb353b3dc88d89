#pragma once

#include <cstdint>
#include <vector>

namespace fleetsim {

/// Storage for short-lived objects. Slots are reused, so memory follows the number alive; an id
/// holds its slot's generation, so a timer that outlives its object finds nothing.
/// `add` may move the objects: keep ids across it, not references.
template <class Id, class T>
class Slots {
 public:
  /// A new, default-valued object. `Id{}` is never handed out, so it can mean "none".
  Id add() {
    if (free_.empty()) {
      free_.push_back(static_cast<std::uint32_t>(slots_.size()));
      slots_.emplace_back();
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    Slot& slot = slots_[index];
    slot.value = T{};
    return id_of(index, ++slot.generation);
  }

  void erase(Id id) {
    ++slots_[slot_of(id)].generation;
    free_.push_back(slot_of(id));
  }

  bool contains(Id id) const {
    return id != Id{} && slots_[slot_of(id)].generation == (static_cast<std::uint64_t>(id) >> 32U);
  }
  T& operator[](Id id) { return slots_[slot_of(id)].value; }
  const T& operator[](Id id) const { return slots_[slot_of(id)].value; }
  std::size_t size() const { return slots_.size() - free_.size(); }

  /// Every live id. This walks all slots, so it is for rare events.
  std::vector<Id> ids() const {
    std::vector<Id> ids;
    for (std::uint32_t index = 0; index < slots_.size(); ++index) {
      const std::uint32_t generation = slots_[index].generation;
      if (generation % 2 == 1) ids.push_back(id_of(index, generation));
    }
    return ids;
  }

 private:
  struct Slot {
    std::uint32_t generation = 0;  // Odd while in use.
    T value;
  };

  static Id id_of(std::uint32_t index, std::uint64_t generation) {
    return static_cast<Id>(generation << 32U | index);
  }
  static std::uint32_t slot_of(Id id) { return static_cast<std::uint32_t>(id); }

  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_;
};

}  // namespace fleetsim
