#include "sim/input/loading/open_scenario.h"

#include <fmt/core.h>

#include <deque>
#include <unordered_set>

#include "sim/base/limits.h"
#include "sim/input/document/json_text.h"
#include "sim/input/loading/scenario_reader.h"
#include "sim/input/schema/conform.h"

namespace fleetsim::input {
namespace {

/// Appends the rows that `from` has beyond those of `to`.
template <class Id, class Row>
void copy_new_rows(const Table<Id, Row>& from, Table<Id, Row>& to) {
  while (to.size() < from.size()) to.add(from[static_cast<Id>(to.size())]);
}

/// Gives `cloud` the capacity pools of a cloud with the same types, which may be in another order.
void copy_capacity_pools(const CloudSpec& from, CloudSpec& cloud) {
  NameIndex<TypeId> index;
  cloud.pools = Table<CapacityPoolId, CapacityPoolSpec>(from.pools.size());
  for (CapacityPoolSpec pool : from.pools) {
    pool.type = present(index.find(cloud.types, from.types[pool.type].name, &InstanceType::name));
    cloud.pools[cloud.pool_of(pool.zone, pool.type, pool.market)] = pool;
  }
  cloud.currency = from.currency;
}

}  // namespace

/// An action is read into the reader's own spec, and copied to the one that callers see only once
/// it is known to be good. So a bad action never disturbs a simulation that is under way.
class OpenScenario::State {
 public:
  State(LoaderCache& cache, MergedScenario merged, Diagnostics earlier)
      : cache_(cache),
        merged_(std::move(merged)),
        reader_(std::make_unique<ScenarioReader>(cache, merged_, std::move(earlier))),
        spec_(std::make_shared<ScenarioSpec>(*reader_->spec())),
        warnings_(reader_->warnings()) {
    for (const TimelineEntry& entry : spec_->timeline) entry_names_.insert(entry.name);
  }

  const std::shared_ptr<ScenarioSpec>& spec() const { return spec_; }
  const ScenarioReader& reader() const { return *reader_; }
  int revision() const { return revision_; }

  const std::vector<Diagnostic>& warnings() {
    if (actions_warned_of_ == actions_.size()) return warnings_;
    const std::unique_ptr<ScenarioReader> whole = read_as_one_file();
    warnings_ = whole->warnings();
    spec_->warnings = whole->spec()->warnings;
    spec_->fingerprint = whole->spec()->fingerprint;
    actions_warned_of_ = actions_.size();
    return warnings_;
  }

  EntryId add_action(std::string_view json, Time at) {
    AddedAction& action =
        actions_.emplace_back(AddedAction{{.name = "<action>", .text = std::string(json)}});
    try {
      parse(action, at);
    } catch (const InputError&) {
      actions_.pop_back();
      throw;
    }
    try {
      return append(action.checked);
    } catch (const InputError&) {
      actions_.pop_back();
      reader_ = std::make_unique<ScenarioReader>(cache_, merged_);
      for (const AddedAction& earlier : actions_) reader_->append(earlier.checked);
      throw;
    }
  }

  std::string actions_json() const {
    Node file = Node::object();
    append_actions_to(file);
    return to_json(file, 2) + "\n";
  }

 private:
  struct AddedAction {
    SourceText source;
    /// As a file would have it, and as the readers need it.
    Node written;
    Node checked;
  };

  void parse(AddedAction& action, Time at) const {
    const Shape shape = shapes::action(spec_->provider->format().actions());
    Diagnostics diagnostics;
    Node entry = parse_json(action.source, diagnostics);
    if (!entry.is_object())
      fail_at(entry.span, "an action must be a JSON object",
              R"(write it as in {"do": "zone_outage", "zone": "a"})");
    if (spec_->timeline.size() == kEntriesMax)
      fail_at(entry.span, "with this action, `timeline` is " + over_limit(kEntriesMax, "entries"),
              "split the run up");
    respell(entry, shape, diagnostics);
    for (const std::string_view timing : words("at", "every", "when")) {
      if (const Node* given = entry.find(timing))
        diagnostics.error(given->key_span, fmt::format("this action cannot have `{}`", timing),
                          "it happens once, when it is given; put it in `timeline` to schedule it");
    }
    if (const Node* zone = entry.find("zone"); zone != nullptr && zone->text == "each")
      diagnostics.error(zone->span, "`each` needs a run for every zone, and this is one run",
                        "name a zone");
    Node& time = entry.put("at", Node::of(to_seconds(at)));
    time.span = time.key_span = entry.span;
    action.written = entry;
    conform(entry, shape, diagnostics, fmt::format("timeline[{}]", spec_->timeline.size()));
    // In a file, the second entry of a name changes the first, which may have happened already.
    if (const Node* name = entry.find("name");
        name != nullptr && !name->text.empty() && entry_names_.contains(name->text))
      diagnostics.error(name->span, fmt::format("an earlier entry is named `{}`", name->text),
                        "give it another name, or none");
    diagnostics.stop_on_errors();
    action.checked = std::move(entry);
  }

  EntryId append(const Node& checked) {
    const ScenarioSpec& read = *reader_->spec();
    const std::size_t types_before = types_in_reach();
    const EntryId id = reader_->append(checked);
    const bool has_new_type = read.cloud.types.size() > spec_->cloud.types.size();
    // A type needs prices, and its group must be able to use it. Only a whole reading settles
    // those.
    std::unique_ptr<ScenarioReader> whole;
    if (has_new_type || types_in_reach() > types_before) whole = read_as_one_file();

    copy_new_rows(read.timeline, spec_->timeline);
    copy_new_rows(read.cloud.images, spec_->cloud.images);
    copy_new_rows(read.configuration_names, spec_->configuration_names);
    entry_names_.insert(read.timeline[id].name);
    if (const std::optional<GroupId> group = read.timeline[id].group) {
      const std::vector<std::string>& given = read.groups[*group].instance_names;
      std::vector<std::string>& names = spec_->groups[*group].instance_names;
      names.insert(names.end(), given.begin() + std::ssize(names), given.end());
      spec_->groups[*group].has_warm_pool = read.groups[*group].has_warm_pool;
    }
    if (has_new_type) {
      copy_new_rows(read.cloud.types, spec_->cloud.types);
      copy_capacity_pools(whole->spec()->cloud, spec_->cloud);
      ++revision_;
    }
    return id;
  }

  /// The number of types that each group may launch, summed over the groups.
  std::size_t types_in_reach() const {
    std::size_t count = 0;
    for (const GroupId group : spec_->groups.ids()) count += reader_->reach(group).types.size();
    return count;
  }

  void append_actions_to(Node& document) const {
    Node* timeline = document.find("timeline");
    if (timeline == nullptr || !timeline->is_list())
      timeline = &document.put("timeline", Node::list());
    for (const AddedAction& action : actions_) timeline->children.push_back(action.written);
  }

  std::unique_ptr<ScenarioReader> read_as_one_file() const {
    MergedScenario whole = merged_;
    append_actions_to(whole.document);
    return std::make_unique<ScenarioReader>(cache_, std::move(whole));
  }

  LoaderCache& cache_;
  MergedScenario merged_;
  /// Spans point into these, so they must not move.
  std::deque<AddedAction> actions_;
  std::unique_ptr<ScenarioReader> reader_;
  std::shared_ptr<ScenarioSpec> spec_;
  std::vector<Diagnostic> warnings_;
  std::size_t actions_warned_of_ = 0;
  std::unordered_set<std::string> entry_names_;
  int revision_ = 0;
};

OpenScenario::OpenScenario(LoaderCache& cache, MergedScenario merged, Diagnostics earlier)
    : state_(std::make_unique<State>(cache, std::move(merged), std::move(earlier))) {}

OpenScenario::~OpenScenario() = default;

const ScenarioSpec& OpenScenario::spec() const { return *state_->spec(); }

std::shared_ptr<const ScenarioSpec> OpenScenario::shared_spec() const { return state_->spec(); }

int OpenScenario::revision() const { return state_->revision(); }

const std::vector<Diagnostic>& OpenScenario::warnings() { return state_->warnings(); }

EntryId OpenScenario::add_action(std::string_view json, Time at) {
  return state_->add_action(json, at);
}

GroupSpec& OpenScenario::group(GroupId id) { return state_->spec()->groups[id]; }

std::string OpenScenario::actions_json() const { return state_->actions_json(); }

Expression OpenScenario::read_expression(std::string_view text) const {
  const SourceText source{.name = "<expression>", .text = std::string(text)};
  Node node = Node::of(text);
  node.span = {&source, 0, static_cast<std::uint32_t>(text.size())};
  return state_->reader().read_expression(node);
}

}  // namespace fleetsim::input
