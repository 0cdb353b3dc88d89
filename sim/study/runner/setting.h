#pragma once

#include <span>
#include <string>

namespace fleetsim::study {

/// One `PATH=VALUE` that tells a variant from the others.
struct Setting {
  std::string path;
  std::string value;  // As typed.
  std::string json;
};

/// "max_size=40 boot_time=60s": only the last step of each path, unless two paths end alike.
std::string settings_label(std::span<const Setting> settings);

}  // namespace fleetsim::study
