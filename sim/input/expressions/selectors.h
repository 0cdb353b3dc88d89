#pragma once

#include <string_view>

#include "sim/input/document/source.h"
#include "sim/input/expressions/reach.h"

namespace fleetsim::input {

struct Word {
  std::string_view text;
  Span span;
};

/// The remedy for asking a group without that kind of work for a metric of requests or jobs.
std::string what_gives(Metric metric, std::string_view owner = "group");

/// Resolves the names in selectors. A selector that could match nothing is an error, never a
/// silent 0. Each function throws InputError.
class SelectorNames {
 public:
  SelectorNames(const ScenarioSpec& scenario, const Table<GroupId, Reach>& reach)
      : scenario_(scenario), reach_(reach) {}

  void add_label(Selector& selector, const Word& label, const Word& value) const;
  void require_match(const Selector& selector, const Word& whole) const;

 private:
  std::size_t resolve(Label label, const Word& value) const;
  bool can_match(const Selector& selector, GroupId group) const;

  const ScenarioSpec& scenario_;
  const Table<GroupId, Reach>& reach_;
};

}  // namespace fleetsim::input
