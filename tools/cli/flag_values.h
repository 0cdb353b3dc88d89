#pragma once

// The values of flags. Each function throws InputError, naming the flag.

#include <string_view>
#include <vector>

#include "sim/study/hunt/hunt.h"

namespace fleetsim::cli {

/// Decimal only: CLI11 would read 010 as 8.
std::uint64_t parse_whole_number(std::string_view flag, std::string_view text, std::uint64_t min,
                                 std::uint64_t max);
/// With or without its sign.
double parse_percentage(std::string_view flag, std::string_view text);
Duration parse_length(std::string_view flag, std::string_view text, Duration min);
study::Shard parse_shard(std::string_view text);
std::vector<Verb> parse_kinds(std::string_view text);

}  // namespace fleetsim::cli
