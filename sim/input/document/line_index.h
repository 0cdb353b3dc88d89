#pragma once

#include <string_view>
#include <vector>

namespace fleetsim::input {

struct Place {
  int line = 1;
  int column = 1;  // In characters.
  std::size_t line_start = 0;
};

/// Remembers places along one text, so that thousands of warnings do not each count from its top.
class LineIndex {
 public:
  Place place_of(std::string_view text, std::size_t offset);

 private:
  std::vector<Place> places_;
};

}  // namespace fleetsim::input
