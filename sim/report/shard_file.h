#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "sim/study/runner.h"

namespace fleetsim {

/// A command's trials, whole or as far as one shard ran them.
struct Study {
  std::string command;
  Shard shard;
  std::vector<Trial> trials;
  /// For `test`: valid files that were not run, with their warnings.
  std::vector<std::pair<std::string, std::vector<Warning>>> checked;
};

/// The shards do not add up to one study.
struct ShardError : std::runtime_error {
  ShardError(const std::string& problem, std::string what_to_do)
      : std::runtime_error(problem), remedy(std::move(what_to_do)) {}
  std::string remedy;
};

/// Every run of the shard, unrounded, as JSON.
std::string write_shard(const Study& study);

/// Joins shards' files, in any order. Throws ShardError.
class ShardMerger {
 public:
  void add(const std::string& file, const std::string& text);
  Study finish();

 private:
  Study study_;
  std::string fingerprint_;
  std::map<int, std::string> files_;  // By shard.
};

}  // namespace fleetsim
