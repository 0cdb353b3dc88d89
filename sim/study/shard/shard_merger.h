#pragma once

#include <map>
#include <string>

#include "sim/study/shard/sharded_study.h"

namespace fleetsim::study {

/// Joins the shards of one study, in any order, from this release or an earlier one. Both methods
/// throw InputError if they do not add up.
class ShardMerger {
 public:
  void add(const std::string& file, StoredShard stored);
  ShardedStudy finish();

 private:
  void check_same_study(const std::string& file, const StoredShard& stored) const;

  ShardedStudy study_;
  std::string release_;
  std::string fingerprint_;
  int shard_count_ = 1;
  /// The file that each shard came from, by the shard's number.
  std::map<int, std::string> files_;
};

}  // namespace fleetsim::study
