#pragma once

// What all dialects of cron have in common. These throw std::invalid_argument, saying what is wrong
// with the text.

#include <cstdint>
#include <string_view>
#include <vector>

namespace fleetsim::input {

/// The values that a field may have. `noun` is for messages, as in "an hour".
struct CronRange {
  const char* noun;
  int min;
  int max;
};

/// The parts between the spaces.
std::vector<std::string_view> cron_fields(std::string_view text);
/// `form` names the fields, for the message.
void require_cron_fields(const std::vector<std::string_view>& fields, std::size_t count,
                         const char* form);

int cron_number(std::string_view text, CronRange range);
/// Reads `*`, `a`, `a-b`, `a/b`, `a-b/c`, and lists of these, as a bit for each value.
std::uint64_t cron_values(std::string_view field, CronRange range);

}  // namespace fleetsim::input
