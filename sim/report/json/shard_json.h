#pragma once

// A shard's file. A trial names its provider, unless that is the first of `providers`.

#include <span>
#include <string>

#include "sim/study/shard/sharded_study.h"

namespace fleetsim::report {

/// Every run that the shard has made, unrounded.
std::string write_shard(const study::ShardedStudy& study, study::Shard shard,
                        std::span<const Provider* const> providers);

/// Reads what this release or an earlier one wrote. `file` is for messages. Throws InputError.
study::StoredShard read_shard(const std::string& file, std::string_view text,
                              std::span<const Provider* const> providers);

}  // namespace fleetsim::report
