#pragma once

#include <algorithm>
#include <vector>

namespace fleetsim::inline base {

/// Narrows candidates to those that tie for the highest score.
template <class Item, class Score>
void keep_highest(std::vector<Item>& items, Score score) {
  if (items.size() < 2) return;
  const auto best = score(*std::ranges::max_element(items, {}, score));
  std::erase_if(items, [&](const Item& item) { return score(item) < best; });
}

}  // namespace fleetsim::inline base
