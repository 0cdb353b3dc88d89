#include "sim/input/document/line_index.h"

#include <algorithm>

#include "sim/base/text/text.h"

namespace fleetsim::input {
namespace {

constexpr std::size_t kBytesPerEntry = 4096;

/// Lines end in LF, CRLF or a lone CR.
Place walk(Place place, std::string_view text, std::size_t from, std::size_t until) {
  for (std::size_t at = from; at < until; ++at) {
    if (text[at] == '\n' || text[at] == '\r') {
      const bool ends_crlf = text[at] == '\n' && at > 0 && text[at - 1] == '\r';
      place = {place.line + (ends_crlf ? 0 : 1), 1, at + 1};
    } else if (!is_inside_character(text, at)) {
      ++place.column;
    }
  }
  return place;
}

}  // namespace

Place LineIndex::place_of(std::string_view text, std::size_t offset) {
  const std::size_t nearest = offset / kBytesPerEntry;
  while (places_.size() <= nearest) {
    const std::size_t until = places_.size() * kBytesPerEntry;
    places_.push_back(until == 0 ? Place{}
                                 : walk(places_.back(), text, until - kBytesPerEntry, until));
  }
  return walk(places_[nearest], text, nearest * kBytesPerEntry, offset);
}

}  // namespace fleetsim::input
