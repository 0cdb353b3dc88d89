#pragma once

// What each command prints.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/report/text/page.h"
#include "sim/run/story.h"
#include "sim/study/optimize/optimizer.h"

namespace fleetsim {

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

std::string run_page(const Result& result, const std::optional<Story>& story, Style style);
std::string suite_page(const Suite& suite, Style style);
std::string comparison_page(std::span<const Result> variants, Style style);
std::string optimum_page(const Optimum& optimum, Style style);

std::string run_json(const Result& result);
std::string suite_json(const Suite& suite);
std::string comparison_json(std::span<const Result> variants);
std::string optimum_json(const Optimum& optimum);

std::string junit_xml(const Suite& suite);

}  // namespace fleetsim
