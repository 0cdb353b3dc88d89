#include "sim/api/explore/timeline_edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "sim/api/explore/controls.h"
#include "sim/input/document/json_text.h"
#include "sim/input/scenario/scenario_format.h"
#include "sim/study/drill/drill_advisor.h"

namespace fleetsim::api {

using input::Node;

namespace {

/// The page adds its entries at the end, so those are the ones that it keeps.
constexpr std::size_t kMovableMax = 12;
constexpr std::size_t kReleasedGroupsMax = 12;

class Additions {
 public:
  explicit Additions(const ScenarioSpec& scenario) : scenario_(scenario) {}

  Node list() && {
    const Node zone = Node::of(*scenario_.cloud.zones.begin());
    const Node length = Node::of(round_share(6));
    add_fault("Zone outage", "outage", Verb::kZoneOutage, {{"zone", zone}, {"for", length}});
    add_fault("Failed instances", "failure", Verb::kFailInstances, {{"percent", Node::of(25.0)}});
    add_fault("Spot reclaim", "reclaim", Verb::kSpotReclaim, {{"percent", Node::of(100.0)}});
    add_fault("Stock-out", "stock-out", Verb::kStockOut, {{"for", length}});
    for (const GroupId group : scenario_.groups.ids()) {
      if (index_of(group) < kReleasedGroupsMax) add_bad_release(group);
    }
    return std::move(list_);
  }

 private:
  /// That part of the run's duration, rounded to a time that a person would write.
  std::string round_share(int parts) const {
    const Duration share = scenario_.duration / parts;
    for (const Duration step : {kDay, kHour, 5 * kMinute, kMinute}) {
      if (share >= 3 * step) return duration_literal(share / step * step);
    }
    return duration_literal(round_up(share, kSecond));
  }

  std::string unused_name(const std::string& stem) const {
    for (int number = 1;; ++number) {
      std::string name = number == 1 ? stem : fmt::format("{}-{}", stem, number);
      if (std::ranges::count(scenario_.timeline, name, &TimelineEntry::name) == 0 &&
          std::ranges::count(scenario_.cloud.images, name, &Image::name) == 0)
        return name;
    }
  }

  std::string entry_setting(const std::string& name, Verb verb, const Node& fields) const {
    Node entry =
        input::object_of({{"do", Node::of(name_of(verb))}, {"at", Node::of(round_share(3))}});
    for (const Node& field : fields.children) entry.put(field.key, field);
    return fmt::format("timeline.{}={}", name, input::to_json(entry));
  }

  void add(const std::string& label, const std::vector<std::string>& settings) {
    list_.children.push_back(
        input::object_of({{"label", Node::of(label)}, {"settings", list_of_texts(settings)}}));
  }

  void add_fault(const std::string& label, const std::string& stem, Verb verb,
                 std::initializer_list<std::pair<std::string_view, Node>> fields) {
    add(label, {entry_setting(unused_name(stem), verb, input::object_of(fields))});
  }

  /// The image that the scenario's own refresh of the group releases, if it names one.
  std::optional<ImageId> own_release(GroupId group) const {
    for (const TimelineEntry& entry : scenario_.timeline) {
      const auto* refresh = std::get_if<RefreshRequest>(&entry.detail);
      if (refresh != nullptr && entry.group == group && refresh->image) return refresh->image;
    }
    return std::nullopt;
  }

  void add_bad_release(GroupId id) {
    const GroupSpec& group = scenario_.groups[id];
    // Without requests there are no errors, so the image's instances serve nothing instead.
    const std::string flaw = group.load ? "error_rate" : "broken_rate";
    const double share = group.load ? 0.2 : 1;
    if (const std::optional<ImageId> own = own_release(id)) {
      const Image& image = scenario_.cloud.images[*own];
      if (image.error_rate > 0 || image.broken_rate > 0) return;
      return add(
          "A flaw in " + image.name,
          {fmt::format("{}.{}={}", input::path_to("cloud.images", image.name), flaw, share)});
    }

    const std::string name = unused_name("bad-release");
    const study::DrillAdvisor& advisor = study::drill_advisor_of(scenario_);
    Node fields = Node::object();
    if (group.node_pool) {
      const input::SourceText text{
          .text = boost::replace_all_copy(
              std::string(scenario_.provider->format().words().pool_release), "IMAGE", name)};
      input::Diagnostics ignored;
      fields = input::parse_json(text, ignored);
    } else if (advisor.takes_image_refresh(group)) {
      fields.put(advisor.words().refresh_image_field, Node::of(name));
    } else {
      return;
    }
    const bool has_others = scenario_.groups.size() > 1;
    if (has_others) fields.put("group", Node::of(group.name));
    add(has_others ? "Bad release of " + group.name : "Bad release",
        {fmt::format(R"(cloud.images.{}={{"{}":{}}})", name, flaw, share),
         entry_setting(name, group.node_pool ? Verb::kUpdateNodePool : Verb::kStartRefresh,
                       fields)});
  }

  const ScenarioSpec& scenario_;
  Node list_ = Node::list();
};

}  // namespace

Node movable_entries(const ScenarioSpec& scenario, const Node& document) {
  std::vector<Node> entries;
  const Node* timeline = document.find("timeline");
  const std::size_t count =
      timeline != nullptr ? std::min(timeline->children.size(), scenario.timeline.size()) : 0;
  for (std::size_t index = count; index-- > 0 && entries.size() < kMovableMax;) {
    const TimelineEntry& entry = scenario.timeline[static_cast<EntryId>(index)];
    if (!entry.at) continue;
    const Duration length =
        entry.length ? std::min(entry.length->typical(), scenario.duration) : Duration{};
    const bool has_worst_time = !entry.every && is_fault_or_release(entry.verb);
    entries.push_back(
        input::object_of({{"path", Node::of(path_of_entry("timeline", *timeline, index))},
                          {"name", Node::of(entry.name)},
                          {"verb", Node::of(name_of(entry.verb))},
                          {"isFault", Node::flag(is_fault(entry.verb))},
                          {"hasWorstTime", Node::flag(has_worst_time)},
                          {"repeats", Node::flag(entry.every.has_value())},
                          {"at", Node::of(to_seconds(*entry.at))},
                          {"length", Node::of(to_seconds(length))}}));
  }
  std::ranges::reverse(entries);
  return input::list_of(std::move(entries));
}

Node possible_additions(const ScenarioSpec& scenario) { return Additions(scenario).list(); }

}  // namespace fleetsim::api
