#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace fleetsim::inline base {

/// New values for some members of a `Target`. A scenario's own fields and a later `set` action are
/// read by the same code into one of these.
template <class Target>
class Patch {
 public:
  template <class Member, class Value>
  void set(Member Target::*member, Value value) {
    edits_.emplace_back(
        [member, kept = Member(std::move(value))](Target& target) { target.*member = kept; });
  }

  void edit(std::function<void(Target&)> change) { edits_.push_back(std::move(change)); }

  void apply_to(Target& target) const {
    for (const auto& edit : edits_) edit(target);
  }

 private:
  std::vector<std::function<void(Target&)>> edits_;
};

}  // namespace fleetsim::inline base
