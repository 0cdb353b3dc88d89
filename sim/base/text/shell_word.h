#pragma once

#include <string>

namespace fleetsim::inline base {

/// Quotes the text, so that a shell takes it for one word.
std::string shell_quoted(const std::string& word);
/// Quotes the text only if a shell would otherwise split or expand it.
std::string shell_word(const std::string& word);

}  // namespace fleetsim::inline base
