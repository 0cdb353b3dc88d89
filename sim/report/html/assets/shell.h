#pragma once

#include <string_view>

namespace fleetsim::report {

/// page.html with its styles, scripts and dygraphs in place. embed.cmake makes it at build time.
std::string_view html_shell();

}  // namespace fleetsim::report
