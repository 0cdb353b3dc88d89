#pragma once

#include <string>

namespace fleetsim {

/// In quotes, so that a shell takes it for one word.
std::string shell_quoted(const std::string& word);
/// The same, but only if it needs them.
std::string shell_word(const std::string& word);

}  // namespace fleetsim
