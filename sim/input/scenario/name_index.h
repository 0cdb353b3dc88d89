#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>

#include "sim/base/table.h"

namespace fleetsim::input {

/// Finds a row by name, in a table that only grows. Of two rows with one name, the later wins.
template <class Id>
class NameIndex {
 public:
  template <class Row, class NameOf = std::identity>
  std::optional<Id> find(const Table<Id, Row>& table, const std::string& name,
                         NameOf name_of = {}) {
    for (; indexed_ < table.size(); ++indexed_) {
      const auto id = static_cast<Id>(indexed_);
      ids_[std::invoke(name_of, table[id])] = id;
    }
    const auto found = ids_.find(name);
    return found != ids_.end() ? std::optional(found->second) : std::nullopt;
  }

 private:
  std::unordered_map<std::string, Id> ids_;
  std::size_t indexed_ = 0;
};

}  // namespace fleetsim::input
