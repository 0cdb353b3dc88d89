// What libFuzzer calls. The environment's FLEETSIM_READER names the reader, and
// FLEETSIM_WORDS its dictionary. tools/fuzz sets both.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <map>

#include "sim/api/providers.h"
#include "sim/input/document/spelling.h"
#include "sim/input/scenario/scenario_format.h"
#include "tests/fuzz/json_mutator.h"
#include "tests/fuzz/readers.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t size_max);

namespace {

/// What follows a dash, as in `scenario-aws`, only chooses the inputs to start from.
std::string_view reader_name() {
  const char* given = std::getenv("FLEETSIM_READER");
  const std::string_view name = given != nullptr ? given : "scenario";
  return name.substr(0, name.find('-'));
}

std::vector<std::string> read_dictionary() {
  const char* path = std::getenv("FLEETSIM_WORDS");
  std::ifstream file(path != nullptr ? path : "");
  std::vector<std::string> words{"id"};
  for (std::string word; file >> std::quoted(word);) words.push_back(word);
  return words;
}

std::string change_bytes(std::string text) {
  const std::size_t size = text.size();
  text.resize(size + 24);
  text.resize(LLVMFuzzerMutate(text.data(), size, text.size()));
  return text;
}

/// That of the provider whose name the text quotes, or else of the first.
const fleetsim::input::Shape& shape_for(std::string_view scenario) {
  for (const fleetsim::Provider* provider : fleetsim::api::providers()) {
    if (scenario.find('"' + std::string(provider->name) + '"') != std::string_view::npos)
      return provider->format().shape();
  }
  return fleetsim::api::providers().front()->format().shape();
}

/// Changes one of the input's lines, if that is JSON.
std::optional<std::string> mutate_a_line(std::string_view input, unsigned seed) {
  static const std::vector<std::string> words = read_dictionary();
  std::vector<std::string_view> lines = fleetsim::input::split(input, '\n');
  std::erase_if(lines, [](auto line) { return !line.starts_with('{') && !line.starts_with('['); });
  if (lines.empty()) return std::nullopt;
  const std::string_view line = lines[(seed >> 8U) % lines.size()];
  const auto* shape = reader_name() == "scenario" ? &shape_for(line) : nullptr;
  const std::optional<std::string> changed =
      fleetsim::mutate_json(std::string(line), {shape, words, change_bytes}, seed);
  if (!changed) return std::nullopt;
  return std::string(input).replace(static_cast<std::size_t>(line.data() - input.data()),
                                    line.size(), *changed);
}

/// Of ten mutations, how many may break the JSON. The cells of a table are reached only by those.
unsigned byte_mutations_in_ten() {
  return fleetsim::is_any_of(reader_name(), "series", "jobs", "manifests") ? 5 : 1;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" {

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace fleetsim;
  static const std::map<std::string_view, void (*)(std::string_view)> readers{
      {"scenario", feed_scenario},   {"expression", feed_expression}, {"series", feed_series},
      {"jobs", feed_jobs},           {"catalog", feed_catalog},       {"cron", feed_cron},
      {"terraform", feed_import},    {"pulumi", feed_import},         {"api", feed_import},
      {"manifests", feed_manifests}, {"shards", feed_shards},         {"page", feed_page}};
  readers.at(reader_name())({data, size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t size_max,
                                    unsigned seed) {
  if (seed % 10 >= byte_mutations_in_ten()) {
    const std::optional<std::string> changed = mutate_a_line({data, size}, seed);
    if (changed && changed->size() <= size_max) {
      std::ranges::copy(*changed, data);
      return changed->size();
    }
  }
  return LLVMFuzzerMutate(data, size, size_max);
}
}
// NOLINTEND(readability-identifier-naming)
