#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "sim/input/document/diagnostics.h"
#include "sim/study/runner/runner.h"
#include "sim/study/runner/suite.h"

namespace fleetsim::study {

/// The commands whose work can be cut into shards.
enum class ShardedCommand : std::uint8_t { kRun, kTest, kCompare };
constexpr auto names(ShardedCommand) { return words("run", "test", "compare"); }

/// A command's trials: as far as one shard ran them or, after a merge, whole.
struct ShardedStudy {
  ShardedCommand command{};
  std::vector<Trial> trials;
  std::vector<CheckedFile> checked;
};

/// What one shard's file holds. Its figures are those of the release that wrote it.
struct StoredShard {
  struct StoredTrial {
    Subject subject;
    /// Only this shard's jobs, each with its number.
    std::vector<std::pair<std::size_t, run::Outcome>> jobs;
    decltype(Trial::chains) chains;
  };

  std::string release;
  /// Equal for all the shards of one study.
  std::string fingerprint;
  ShardedCommand command{};
  Shard shard;
  std::vector<StoredTrial> trials;
  std::vector<CheckedFile> checked;
};

inline input::InputError damaged_shard(const std::string& file) {
  return {file + " is not a shard, or was cut short or changed",
          "give what `--shard K/N` printed, as it is"};
}

}  // namespace fleetsim::study
