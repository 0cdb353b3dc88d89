#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "sim/engine/random.h"

namespace fleetsim {

/// A sequence of draws. Make one draw for each argument list, since compilers differ in the order
/// in which they evaluate arguments.
class Dice {
 public:
  explicit Dice(RandomKey random_key) : random_key_(random_key) {}

  int between(int least, int most) {
    const int values = most - least + 1;
    return least + static_cast<int>(next().below(static_cast<std::size_t>(values)));
  }
  bool chance(int percent) { return between(1, 100) <= percent; }

  template <class Item>
  Item pick(std::initializer_list<Item> items) {
    return items.begin()[next().below(items.size())];
  }
  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[next().below(items.size())];
  }
  /// At least one of the items, in a random order.
  std::vector<std::string> some_of(std::vector<std::string> items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[next().below(left)]);
    }
    while (items.size() > 1 && chance(25)) items.pop_back();
    return items;
  }

 private:
  RandomKey next() { return random_key_.of(++drawn_); }

  RandomKey random_key_;
  std::uint64_t drawn_ = 0;
};

}  // namespace fleetsim
