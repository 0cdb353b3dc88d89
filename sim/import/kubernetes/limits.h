#pragma once

// docs/limits.md lists these. A limit may only ever rise.

#include <cstddef>

namespace fleetsim::import::kubernetes {

inline constexpr std::size_t kYamlBytesMax = std::size_t{64} << 20U;
/// Lines can be counted at once, whereas parsing so many values takes several seconds.
inline constexpr std::size_t kYamlLinesMax = 2'000'000;
inline constexpr std::size_t kYamlValuesMax = 5'000'000;
/// Of one scalar, or of one `[...]` or `{...}`. The API server takes no larger request.
inline constexpr std::size_t kYamlStretchBytesMax = std::size_t{3} << 20U;
/// The values that anchors and aliases copy, in all files together.
inline constexpr std::size_t kAliasValuesMax = 500'000;
/// A copied text counts as one more value for each so many bytes, which is about a value's size.
inline constexpr std::size_t kBytesPerAliasValue = 200;
inline constexpr std::size_t kFolderEntriesMax = 100'000;
/// Of all selectors together: the labels that they compare, and the workloads that they match.
inline constexpr std::size_t kLabelComparisonsMax = 20'000'000;
inline constexpr std::size_t kSelectorMatchesMax = 500'000;

}  // namespace fleetsim::import::kubernetes
