#include "sim/base/text/shell_word.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <string_view>

namespace fleetsim::inline base {

std::string shell_quoted(const std::string& word) {
  return "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-+=./:,").find(letter) != std::string_view::npos;
  };
  return !word.empty() && std::ranges::all_of(word, is_plain) ? word : shell_quoted(word);
}

}  // namespace fleetsim::inline base
