#pragma once

#include <string>

namespace fleetsim {

/// Quotes the text, if need be, so that a shell takes it for one word.
std::string shell_word(const std::string& word);

}  // namespace fleetsim
