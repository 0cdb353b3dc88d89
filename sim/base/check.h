#pragma once

#include <source_location>

namespace fleetsim::inline base {

/// Throws std::logic_error, which the command line reports as an internal error.
[[noreturn]] void report_bug(const char* what,
                             std::source_location where = std::source_location::current());

/// An assertion that stays on in release builds: a wrong answer is worse than none.
inline void check(bool holds, const char* what,
                  std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]] {
    report_bug(what, where);
  }
}

/// The value of an optional or a pointer that cannot be empty here.
template <class Maybe>
decltype(auto) present(Maybe&& maybe,
                       std::source_location where = std::source_location::current()) {
  if (!maybe) [[unlikely]] {
    report_bug("a value is missing", where);
  }
  return *maybe;
}

}  // namespace fleetsim::inline base
