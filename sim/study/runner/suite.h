#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "sim/study/runner/result.h"

namespace fleetsim::study {

/// A valid file that `test` or `check` did not run.
struct CheckedFile {
  std::string file;
  std::vector<Warning> warnings;
};

/// A file that could not be loaded, with its errors as they are printed.
struct Rejection {
  std::string file;
  std::string message;

  std::string first_line() const { return message.substr(0, message.find('\n')); }
};

/// What `test` or `check` made of some files.
struct Suite {
  std::vector<Result> results;
  std::vector<CheckedFile> checked;
  std::vector<Rejection> rejected;
  bool is_partial = false;

  bool passed() const {
    return rejected.empty() && !is_partial && std::ranges::all_of(results, &Result::passed);
  }
};

}  // namespace fleetsim::study
