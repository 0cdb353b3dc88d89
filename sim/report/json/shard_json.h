#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "sim/study/runner/runner.h"

namespace fleetsim {

/// A command's trials, whole or as far as one shard ran them.
struct Study {
  std::string command;
  Shard shard;
  std::vector<Trial> trials;
  std::vector<CheckedFile> checked;
};

/// The shards do not add up to one study.
struct ShardError : std::runtime_error {
  ShardError(const std::string& problem, std::string what_to_do)
      : std::runtime_error(problem), remedy(std::move(what_to_do)) {}
  std::string remedy;
};

/// Every run of the shard, unrounded, as JSON.
std::string write_shard(const Study& study);

/// Joins shards' files, in any order, from this release or an earlier one. Throws ShardError.
class ShardMerger {
 public:
  void add(const std::string& file, const std::string& text);
  Study finish();

 private:
  Study study_;
  std::string release_;
  std::string fingerprint_;
  std::map<int, std::string> files_;  // By shard.
};

}  // namespace fleetsim
