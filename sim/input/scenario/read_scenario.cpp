// The top level of a scenario, and everything that holds an expression.

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/input/expressions/expression_parser.h"
#include "sim/input/scenario/advice/advice.h"
#include "sim/input/scenario/policies.h"
#include "sim/input/scenario/readers.h"
#include "sim/input/schema/conform.h"

namespace fleetsim::input {
namespace {

void read_header(const Context& context, const Node& root) {
  ScenarioSpec& scenario = context.scenario;
  // The loader has acted on these two already.
  root.get("version");
  root.get("provider");
  scenario.name = root.maybe<std::string>("name").value_or(scenario.file);
  scenario.duration = root.maybe<Duration>("duration").value_or(kDurationMax);
  if (scenario.duration > kDurationMax) {
    context.error(present(root.get("duration")),
                  "`duration` is over the limit of " + format_duration(kDurationMax), "shorten it");
  }
  scenario.start = root.value<Duration>("start");
  scenario.has_calendar = root.given("start") != nullptr;
  scenario.seed = root.value<std::uint64_t>("seed");
  scenario.runs = root.value<int>("runs");
  for (const Node& code : root.items("allow"))
    scenario.allowed_warnings.push_back(code.as<WarningCode>());
}

void read_assumptions(const Node& node, AssumptionValues& values) {
  for (const AssumptionInfo& info : values.table()) {
    if (const Node* given = node.given(info.name)) values[info.id] = given->number;
  }
}

void read_groups(Context& context, const Node& root) {
  std::size_t instances = 0;
  const auto add = [&](const Node& node, GroupSpec group) {
    instances += group.instances
                     ? group.instances->size()
                     : index_of(group.settings.desired.value_or(group.settings.min_size));
    if (instances > kInstancesMax)
      fail_at(
          node.place(),
          "with this group, the scenario starts " + over_limit(kInstancesMax, "instances at once"),
          "split the scenario up");
    context.scenario.groups.add(std::move(group));
  };
  for (const Node& group : root.items("groups"))
    add(group, context.format().read_group(context, group));
  for (const Node& pool : root.items("node_pools")) {
    if (context.find_group(pool.key))
      context.error(pool, fmt::format("a group is called `{}` too", pool.key), "rename one");
    add(pool, context.format().read_node_pool(context, pool));
  }
}

class ExpressionReader {
 public:
  ExpressionReader(const Context& context, const Table<GroupId, Reach>& reach)
      : context_(context), names_(context.scenario, reach) {}

  std::optional<Expression> read(const Node* text, Wanted wanted) const {
    try {
      if (text != nullptr) return parse_expression(*text, names_, wanted);
    } catch (const InputError& failure) {
      context_.diagnostics.add(failure);
    }
    return std::nullopt;
  }

  void read_expectation(const Node& node) const {
    const Node* kind = context_.one_of(node, {"always", "eventually", "finally", "that"}, true);
    if (kind == nullptr) return;
    Expectation expectation{.name = node.value<std::string>("name"),
                            .kind = Expectation::Kind::kFinally,
                            .probability = node.value<double>("probability")};
    if (kind->key == "always") expectation.kind = Expectation::Kind::kAlways;
    if (kind->key == "eventually") expectation.kind = Expectation::Kind::kEventually;
    read_window(node, kind->key, expectation);
    if (std::optional<Expression> condition = read(kind, Wanted::kCondition)) {
      expectation.condition = std::move(*condition);
      expectation.text = text_of(node, kind->key, expectation.condition.text());
      context_.scenario.expectations.push_back(std::move(expectation));
    }
  }

 private:
  void read_window(const Node& node, const std::string& kind, Expectation& expectation) const {
    Names ends{"until"};
    if (kind == "that") ends = {"at"};
    if (kind == "eventually") ends = {"by", "until"};
    for (const std::string_view name : {"at", "by", "until"}) {
      if (node.find(name) == nullptr || std::ranges::count(ends, name) > 0) continue;
      context_.error(present(node.get(name)), fmt::format("`{}` does not go with `{}`", name, kind),
                     "end its window with " + list_names(ends));
    }
    const Node* end = context_.one_of(node, ends, kind == "that");
    const std::optional<Time> until =
        end != nullptr ? context_.moment_in_run(node, end->key) : std::nullopt;
    expectation.from = context_.moment_in_run(node, "from").value_or(Time{});
    expectation.until = until.value_or(context_.scenario.duration);
    if (expectation.from > expectation.until) {
      context_.error(present(node.get("from")), "the window ends before it begins",
                     "give an earlier `from`");
    }
  }

  static std::string text_of(const Node& node, const std::string& kind,
                             const std::string& condition) {
    const auto part = [&](std::string_view name) {
      const Node* time = node.find(name);
      return time == nullptr ? std::string()
                             : fmt::format("{} {}", name,
                                           time->is_text() ? time->text
                                                           : format_duration(time->as<Duration>()));
    };
    std::string text = fmt::format("{} {}", kind == "that" ? part("at") : kind, condition);
    for (const char* name : {"from", "until", "by"}) {
      if (node.find(name) != nullptr) text += " " + part(name);
    }
    return text;
  }

  const Context& context_;
  SelectorNames names_;
};

void advise(const Context& context, const Table<GroupId, Reach>& reach) {
  const ScenarioFormat& format = context.format();
  warn_of_unread(context.root, context.diagnostics);
  for (const GroupId id : reach.ids()) format.advise_on_group(context, id, reach[id]);
  advise_on_unused(context, reach);
  format.advise_on_policies(context);
  advise_on_load(context);
  format.advise_on_cluster(context, reach);
}

}  // namespace

Table<GroupId, Reach> read_scenario(Context& context, std::span<const Node> extra_metrics) {
  ScenarioSpec& scenario = context.scenario;
  const ScenarioFormat& format = context.format();
  const Node& root = context.root;
  scenario.assumptions = AssumptionValues(scenario.provider->assumptions);
  read_header(context, root);
  if (const Node* assumptions = root.get("assumptions"))
    read_assumptions(*assumptions, scenario.assumptions);
  const Node* cloud = root.get("cloud");
  if (cloud != nullptr) read_cloud(context, *cloud);
  const bool is_empty = root.items("groups").empty() && root.items("node_pools").empty();
  const bool has_pools = scenario.provider->kubernetes != nullptr;
  if (is_empty && !context.diagnostics.has_errors())
    context.error(
        root,
        has_pools ? "the scenario has no `groups` or `node_pools`" : "the scenario has no `groups`",
        has_pools ? "add a scaling group or a node pool" : "add a scaling group");
  // Without zones or groups, every name below would be one more error.
  if (scenario.cloud.zones.empty() || is_empty) return {};

  format.read_definitions(context);
  read_groups(context, root);
  format.read_cluster(context);
  for (const Node& entry : root.items("timeline")) read_timeline_entry(context, entry);
  read_capacity_pools(context, present(cloud));
  format.add_default_prices(context);

  Table<GroupId, Reach> reach = find_reach(scenario);
  for (const GroupId id : reach.ids()) {
    if (std::optional<LoadSpec>& load = scenario.groups[id].load)
      load->images.assign(reach[id].images.begin(), reach[id].images.end());
  }
  read_watched_selectors(context, SelectorNames(scenario, reach));
  const ExpressionReader expressions(context, reach);
  for (const EntryId id : scenario.timeline.ids()) {
    scenario.timeline[id].when =
        expressions.read(root.items("timeline")[index_of(id)].get("when"), Wanted::kCondition);
  }
  for (const Node& node : root.items("expect")) expressions.read_expectation(node);
  for (const Node& text : extra_metrics) {
    if (auto metric = expressions.read(&text, Wanted::kAnything)) {
      metric->terms[metric->root()].text = text.key;
      scenario.extra_metrics.push_back(std::move(*metric));
    }
  }
  if (!context.diagnostics.has_errors()) advise(context, reach);
  return reach;
}

}  // namespace fleetsim::input
