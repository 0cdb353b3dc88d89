// What libFuzzer calls. The environment's FLEETSIM_READER names the reader; tools/fuzz sets it.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>

#include "sim/api/providers.h"
#include "sim/input/scenario/scenario_format.h"
#include "tests/fuzz/json_mutator.h"
#include "tests/fuzz/readers.h"

namespace {

std::string_view reader_name() {
  const char* name = std::getenv("FLEETSIM_READER");
  return name != nullptr ? name : "scenario";
}

/// That of the provider whose name the text quotes, or else of the first.
const fleetsim::input::Shape& shape_for(std::string_view scenario) {
  for (const fleetsim::Provider* provider : fleetsim::api::providers()) {
    if (scenario.find('"' + std::string(provider->name) + '"') != std::string_view::npos)
      return provider->format.shape();
  }
  return fleetsim::api::providers().front()->format.shape();
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t size_max);

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace fleetsim;
  static const std::map<std::string_view, void (*)(std::string_view)> readers{
      {"scenario", feed_scenario}, {"expression", feed_expression}, {"series", feed_series},
      {"cron", feed_cron},         {"import", feed_import},         {"manifests", feed_manifests}};
  readers.at(reader_name())({data, size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t size_max,
                                    unsigned seed) {
  const bool is_scenario = reader_name() == "scenario";
  if ((is_scenario || reader_name() == "import") && seed % 5 != 0) {
    const std::optional<std::string> changed =
        fleetsim::mutate_json({data, size}, is_scenario ? &shape_for({data, size}) : nullptr, seed);
    if (changed && changed->size() <= size_max) {
      std::ranges::copy(*changed, data);
      return changed->size();
    }
  }
  return LLVMFuzzerMutate(data, size, size_max);
}
}
// NOLINTEND(readability-identifier-naming)
