#include "sim/providers/alibaba/import/files/sent_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/input/document/json_text.h"

namespace fleetsim {
namespace {

/// Arguments that are other forms of one setting. Commas part the forms, and spaces part the
/// arguments of one form.
struct Twins {
  ResourceKind kind;
  std::string_view forms;
};

constexpr std::array kTwins{
    Twins{ResourceKind::kGroup, "on_demand_base_capacity,capacity_options_on_demand_base_capacity"},
    Twins{ResourceKind::kGroup,
          "on_demand_percentage_above_base_capacity,"
          "capacity_options_on_demand_percentage_above_base_capacity"},
    Twins{ResourceKind::kGroup,
          "compensate_with_on_demand,capacity_options_compensate_with_on_demand"},
    Twins{ResourceKind::kGroup, "health_check_type,health_check_types"},
    Twins{ResourceKind::kConfiguration, "image_id,image_name"},
    Twins{ResourceKind::kConfiguration,
          "instance_type,instance_types,instance_type_override instance_type_overrides,"
          "instance_pattern_info instance_pattern_infos"},
    Twins{ResourceKind::kAlarm,
          "expressions,metric_name period statistics comparison_operator threshold"},
    Twins{ResourceKind::kPool, "desired_size,node_count,instances"},
    Twins{ResourceKind::kPool, "instance_types,instance_patterns"},
};

/// A plan carries the computed forms of a setting over from the state, so they are stale as soon as
/// it edits another form.
void drop_stale_twins(Resource& resource, const Twins& twins) {
  Names stale;
  bool has_edit = false;
  for (const std::string_view form : split(twins.forms, ',')) {
    const Names arguments = split(form, ' ');
    if (std::ranges::any_of(arguments, [&](std::string_view argument) {
          return resource.is_edited(argument) && !is_unset(value_at(resource.values, argument));
        })) {
      has_edit = true;
    } else {
      stale.insert(stale.end(), arguments.begin(), arguments.end());
    }
  }
  if (has_edit) erase_values(resource.values, stale);
}

struct Quirk {
  enum class Kind : std::uint8_t {
    kZeroNotSent,
    kZeroNotSentOnCreate,
    kRemovalSendsZero,
    kRemovalNotSent,
  };

  ResourceKind resource;
  std::string_view argument;
  Kind kind;
};

/// Only the arguments for which the quirk changes what is simulated.
constexpr auto kQuirks = [] {
  using enum ResourceKind;
  using enum Quirk::Kind;
  return std::to_array<Quirk>({
      {kAutoscaler, "scale_up_from_zero", kZeroNotSent},
      {kAutoscaler, "skip_nodes_with_system_pods", kZeroNotSent},
      {kPool, "compensate_with_on_demand", kZeroNotSentOnCreate},
      {kTask, "launch_expiration_time", kZeroNotSentOnCreate},
      {kGroup, "desired_capacity", kRemovalSendsZero},
      {kConfiguration, "spot_duration", kRemovalSendsZero},
      {kRule, "cooldown", kRemovalSendsZero},
      {kTask, "min_value", kRemovalSendsZero},
      {kTask, "desired_capacity", kRemovalSendsZero},
      {kPool, "compensate_with_on_demand", kRemovalSendsZero},
      {kPool, "on_demand_base_capacity", kRemovalNotSent},
      {kPool, "on_demand_percentage_above_base_capacity", kRemovalNotSent},
  });
}();

/// Most of these arguments count only beside some other setting.
bool has_effect(const Resource& resource, const Quirk& quirk) {
  const Node& values = resource.values;
  if (resource.kind == ResourceKind::kPool)
    return is_word_at(values, "multi_az_policy", "COST_OPTIMIZED");
  if (resource.kind == ResourceKind::kConfiguration)
    return fold(text_at(values, "spot_strategy")).starts_with("spot");
  return quirk.kind != Quirk::Kind::kRemovalSendsZero ||
         is_unset(value_at(values, "scheduled_action"));
}

void set_value(Resource& resource, std::string_view argument, Node value) {
  erase_values(resource.values, {argument});
  resource.values.put(argument, std::move(value));
}

void drop_unsent_zero(Resource& resource, const Quirk& quirk) {
  const Node& value = value_at(resource.values, quirk.argument);
  const bool is_only_on_create = quirk.kind == Quirk::Kind::kZeroNotSentOnCreate;
  // A stored zero was read back from the service, so it holds.
  const bool is_dropped =
      resource.is_new() || (!is_only_on_create && resource.is_edited(quirk.argument));
  if (!is_dropped || !is_zero(value)) return;
  resource.caveats.push_back(
      {quirk.argument,
       fmt::format("the provider does not send `{} = {}`{}, so the service's default holds (TF-12)",
                   quirk.argument, value.kind == Node::Kind::kBoolean ? "false" : "0",
                   is_only_on_create ? " on create" : ""),
       is_only_on_create ? "set it in a later apply" : "set it in the console or through the API"});
  erase_values(resource.values, {quirk.argument});
}

void settle_removal(Resource& resource, const Quirk& quirk) {
  const Node& former = value_at(resource.former_values(), quirk.argument);
  if (!is_unset(value_at(resource.values, quirk.argument)) || is_unset(former)) return;
  const bool is_kept = quirk.kind == Quirk::Kind::kRemovalNotSent || is_zero(former);
  Node held = former.kind == Node::Kind::kBoolean ? Node::flag(false) : Node::of(0.0);
  // A desired capacity cannot go below the minimum beside it.
  if (quirk.argument == "desired_capacity") {
    const char* minimum = resource.kind == ResourceKind::kGroup ? "min_size" : "min_value";
    held = Node::of(number_at(resource.values, minimum).value_or(0));
  }
  set_value(resource, quirk.argument, is_kept ? former : held);
  if (is_zero(former)) return;
  resource.caveats.push_back(
      {quirk.argument,
       is_kept ? fmt::format("the provider does not send the removal of `{}`, so it keeps its "
                             "value (TF-13)",
                             quirk.argument)
               : fmt::format("the provider sends the removal of `{}` as 0 or false, so it is "
                             "simulated as {} (TF-13)",
                             quirk.argument, to_json(held)),
       "write the value that you mean, or list the argument under `ignore_changes`"});
}

/// The edit is simulated all the same, since it is what the author is asking for.
void note_unsent_edits(Resource& resource) {
  const auto note = [&](std::string_view argument, const char* help) {
    if (!resource.is_edited(argument) || is_unset(value_at(resource.values, argument))) return;
    resource.caveats.push_back(
        {argument,
         fmt::format("the provider does not send this change of `{}`; it is simulated as written "
                     "(TF-14)",
                     argument),
         help});
  };
  if (resource.kind == ResourceKind::kConfiguration && !is_true_at(resource.values, "override")) {
    note("instance_type_override", "write `override = true`");
    note("instance_type_overrides", "write `override = true`");
  }
  if (is_word_at(resource.values, "scaling_rule_type", "StepScalingRule")) {
    note("adjustment_type", "replace the rule");
    note("estimated_instance_warmup", "replace the rule");
  }
}

}  // namespace

void apply_provider_rules(Resource& resource) {
  if (!resource.is_new() && resource.former == nullptr) return;
  for (const Twins& twins : kTwins) {
    if (twins.kind == resource.kind) drop_stale_twins(resource, twins);
  }
  for (const Quirk& quirk : kQuirks) {
    if (quirk.resource != resource.kind || !has_effect(resource, quirk)) continue;
    if (quirk.kind == Quirk::Kind::kZeroNotSent ||
        quirk.kind == Quirk::Kind::kZeroNotSentOnCreate) {
      drop_unsent_zero(resource, quirk);
    } else {
      settle_removal(resource, quirk);
    }
  }
  note_unsent_edits(resource);
}

}  // namespace fleetsim
