// The fields of a scaling group, its configurations and launch templates.

#include "sim/providers/alibaba/scenario/fields.h"
#include "sim/providers/alibaba/settings.h"
#include "sim/providers/alibaba/spellings.h"

namespace fleetsim::alibaba {

using input::Field;
using input::group_size_shape;
using input::names_in;
using input::Record;
using input::Shape;

namespace {

using namespace input::shapes;

constexpr int kWeightMax = 500;

Shape removal_policy_shape() {
  Shape policy = choice<RemovalPolicy>();
  policy.unsupported_choices = {"CustomPolicy"};
  return policy;
}

const Record& type_override_record() {
  static const Record record{"Type override", input::type_choice_fields(kWeightMax)};
  return record;
}

const Record& template_override_record() {
  static const Record record =
      Record{"Template override", input::type_choice_fields(kWeightMax)}.add(
          {{"spot_price_limit", number(), "The hourly bid for this type."}});
  return record;
}

const Record& price_limit_record() {
  static const Record record{"Price limit",
                             {
                                 {"instance_type", text(), "Without it, every type."},
                                 Field{"price_limit", number(), "The hourly bid."}.required(),
                             }};
  return record;
}

const Record& custom_priority_record() {
  static const Record record{"Custom priority",
                             {
                                 Field{"vswitch_id", text(), "A vSwitch or a zone."}.required(),
                                 Field{"instance_type", text(), "The type."}.required(),
                             }};
  return record;
}

const Record& pattern_record() {
  static const Record record =
      Record{
          "Instance pattern",
          {
              {"cores", number(), "Exactly this many vCPUs."},
              {"memory", number(), "Exactly this many GiB."},
              {"minimum_cpu_core_count", number(), "At least this many vCPUs."},
              {"maximum_cpu_core_count", number(), "At most this many vCPUs."},
              {"minimum_memory_size", number(), "At least this many GiB."},
              {"maximum_memory_size", number(), "At most this many GiB."},
              {"max_price", number(), "The highest hourly on-demand price."},
              {"instance_type_families", list(text()), "Such as `ecs.g7`."},
              {"excluded_instance_types", list(text()), "Names; `*` at the end matches any rest."},
          }}
          .add_not_modelled(
              "instance_family_level architectures burstable_performance cpu_architectures "
              "gpu_specs instance_categories maximum_gpu_amount minimum_gpu_amount "
              "minimum_baseline_credit minimum_initial_credit minimum_eni_quantity "
              "minimum_eni_ipv6_address_quantity minimum_eni_private_ip_address_quantity "
              "physical_processor_models",
              "a catalogue does not hold this; narrow the types with `instance_type_families`");
  return record;
}

const Record& container_record() {
  static const Record record =
      Record{"Container",
             {
                 {"name", text(), "What a refresh calls it."},
                 {"image", text(), "Its entry in `cloud.images` says how it behaves."},
                 {"cpu", number(0, 10'000), "Summed if the configuration gives no `cpu`."},
                 {"memory", number(0, 1e6), "GiB, likewise."},
             }}
          .add_inert(
              "commands args environment_vars image_pull_policy working_dir ports volume_mounts")
          .add_not_modelled("gpu", "give `instance_types` instead, so that the GPUs are priced");
  return record;
}

const Record& configuration_record() {
  static const Record record =
      Record{
          "Configuration",
          {
              {"instance_types", list(text(), 1), "In order of priority."},
              {"instance_type", text(), "One type, instead of a list."},
              {"instance_type_override", list(object(type_override_record()), 1),
               "Types with weights, instead of a list."},
              {"instance_pattern_info", list(object(pattern_record()), 1),
               "Takes the ten cheapest known types that match, instead of a list."},
              Field{"image_id", text(), "The version that it runs."}.also({"image_name"}),
              Field{"spot_strategy", choice(names_in(kSpotStrategyNames)),
                    "Whether it buys spot, and how."}
                  .by_default(R"("NoSpot")"),
              {"spot_price_limit", either({number(), list(object(price_limit_record()))}),
               "Hourly bids for SpotWithPriceLimit."},
              Field{"spot_duration", integer(0, 1), "Hours of protection from reclaim."}.by_default(
                  "1"),
              {"custom_priorities", list(object(custom_priority_record())),
               "Under PRIORITY, pairs to try before the rest."},
              {"age", time(),
               "How long before time 0 it was added, for OldestScalingConfiguration."},
              {"extra_price", number(0, 1e5), "Disks, bandwidth and so on, for an instance-hour."},
              {"cpu", number(0.01, 10'000), "ECI: vCPUs."},
              {"memory", number(0, 1e6), "ECI: GiB."},
              containers_field("containers", "ECI: the containers."),
              {"active_deadline_seconds", integer(1, 1e9), "ECI: an instance ends at this age."},
              {"termination_grace_period_seconds", integer(0, 1e9), "ECI: its removal time."},
          }}
          .add_not_modelled(
              "system_disk_category system_disk_size system_disk_performance_level "
              "system_disk_provisioned_iops data_disk internet_charge_type "
              "internet_max_bandwidth_out credit_specification ephemeral_storage auto_create_eip "
              "eip_bandwidth",
              "its cost is left out; put it in `extra_price`")
          .add_not_modelled(
              "resource_pool_options_strategy resource_pool_options_private_pool_ids "
              "resource_pool_options_private_pool_tags dedicated_host_cluster_id",
              "describe reserved stock with `reserved` and `stock` in `cloud.pools`")
          .add_not_modelled("network_interfaces",
                            "lower `free_addresses` to allow for the extra addresses")
          .add_not_modelled("cost_optimization instance_family_level",
                            "name `instance_types` instead")
          .add_not_modelled("load_balancer_weight",
                            "all serving instances share load by their size")
          .add_unsupported("active substitute", "name the group's `active_configuration` instead")
          .add_unsupported("enable", "set the group's `enabled` instead")
          .add_inert(
              "container_group_name deletion_protection description force_delete host_name "
              "http_endpoint image_options_login_as_non_root instance_description instance_ids "
              "instance_name internet_max_bandwidth_in io_optimized is_outdated key_name "
              "kms_encrypted_password kms_encryption_context override password password_inherit "
              "ram_role_name resource_group_id restart_policy role_name scaling_configuration_name "
              "scaling_group_id security_enhancement_strategy security_group_id security_group_ids "
              "system_disk_auto_snapshot_policy_id system_disk_description "
              "system_disk_encrypt_algorithm system_disk_encrypted system_disk_kms_key_id "
              "system_disk_name tags user_data");
  return record;
}

const Record& configuration_change_record() {
  static const Record record =
      Record{"Configuration change", input::as_changes(configuration_record().fields)}.summarise(
          "The fields of a [Configuration](#configuration) that differ.");
  return record;
}

const Record& server_group_record() {
  static const Record record = Record{
      "Server group",
      {Field{"weight", integer(0, 100), "0 gets no traffic."}.by_default(
          "100")}}.add_inert("server_group_id alb_server_group_id type port force_attach");
  return record;
}

std::vector<Field> setting_fields() {
  const Shape base = group_size_shape();
  const Shape percentage = integer(0, 100);
  return {
      Field{"min_size", group_size_shape(), "The least capacity."}.featured_if_given().required(),
      Field{"max_size", group_size_shape(), "The most capacity."}.featured_if_given().required(),
      Field{"desired_capacity", group_size_shape(),
            "The capacity to keep, from `min_size` to `max_size`. Without it, the group only stays "
            "within those bounds."}
          .featured_if_given(),
      Field{"default_cooldown", integer(0, 86'400), "Seconds for which alarms wait after scaling."}
          .by_default("300"),
      {"zones", list(text(), 1), "One unlimited vSwitch in each of these zones (all zones)."},
      {"vswitch_ids", list(text(), 1), "vSwitches in order of priority, instead of `zones`."},
      Field{"multi_az_policy", choice<ZonePolicy>(), "Where instances go."}
          .always_featured()
          .by_default(R"("PRIORITY")"),
      Field{"az_balance", boolean(), "Under COMPOSABLE, spread over zones."}
          .featured_if_given()
          .by_default("false"),
      Field{"balance_mode", choice<BalanceMode>(),
            "Whether a failed launch may move to another zone."}
          .featured_if_given({"az_balance"})
          .by_default(R"("BalancedBestEffort")"),
      Field{"auto_rebalance", boolean(), "Under BalancedOnly, repair uneven zones."}
          .featured_if_given({"balance_mode"})
          .by_default("false"),
      Field{"allocation_strategy", choice<Allocation>(), "Under COMPOSABLE, the order of types."}
          .by_default(R"("priority")"),
      {"spot_allocation_strategy", choice<Allocation>(), "The same for spot (`priority`)."},
      Field{"on_demand_base_capacity", base, "Capacity that is always on-demand (0)."}
          .featured_if_given(),
      Field{"on_demand_percentage_above_base_capacity", percentage,
            "The on-demand share of the rest (100 under COMPOSABLE, else 0)."}
          .featured_if_given({"on_demand_base_capacity", "spot_instance_pools",
                              "spot_instance_remedy", "compensate_with_on_demand"}),
      {"spot_instance_pools", integer(0, 10),
       "Spread spot over this many cheapest types (2 under COMPOSABLE). 0 is unset."},
      Field{"spot_instance_remedy", boolean(), "Start a replacement on a spot notice."}
          .featured_if_given()
          .by_default("false"),
      {"compensate_with_on_demand", boolean(),
       "Buy on-demand when spot fails (true under COST_OPTIMIZED, else false)."},
      {"capacity_options_on_demand_base_capacity", base, "Overrides its twin above."},
      Field{"capacity_options_on_demand_percentage_above_base_capacity", percentage, "Likewise."}
          .featured_if_given(),
      {"capacity_options_compensate_with_on_demand", boolean(), "Likewise."},
      Field{"capacity_options_spot_auto_replace_on_demand", boolean(),
            "Swap surplus on-demand for spot when it returns."}
          .by_default("false")
          .also({"spot_auto_replace_on_demand"}),
      Field{"capacity_options_price_comparison_mode", choice<PriceMode>(),
            "How prices are ranked (per vCPU under COMPOSABLE, else per unit of weight)."}
          .also({"price_comparison_mode"}),
      Field{"removal_policies", list(removal_policy_shape(), 1, 2), "Which instances go first."}
          .by_default(R"(["OldestScalingConfiguration", "OldestInstance"])"),
      Field{"scaling_policy", choice<ReclaimMode>(),
            "`recycle` stops instances instead of releasing."}
          .by_default(R"("release")"),
      {"stop_instance_timeout", integer(30, 240),
       "Caps the removal time under `release`, in seconds."},
      {"health_check_type", choice(names_in(kHealthCheckNames)),
       "What finds unhealthy instances (ECS)."},
      {"health_check_types", list(choice(names_in(kHealthCheckNames)), 1),
       "Several checks, instead of one."},
      {"max_instance_lifetime", integer(0, 1e9), "Seconds, at least 86400; 0 is none."},
      {"active_configuration", text(), "Needed when there are several."},
      {"launch_template_id", text(), "Launch from this entry of `launch_templates`."},
      {"launch_template_version", text(), "A number, `Default` or `Latest` (Default)."},
      template_overrides_field("launch_template_override"),
      {"loadbalancer_ids", list(text()),
       "Classic load balancers. Any balancer adds LB-3's delays."},
      {"alb_server_group", list(object(server_group_record())), "ALB server groups."},
      Field{"server_groups", list(object(server_group_record())), "ALB, NLB or GWLB attachments."}
          .also({"server_group_attachments"}),
  };
}

constexpr std::string_view kInertGroupFields =
    "scaling_group_name db_instance_ids group_deletion_protection resource_group_id tags";

}  // namespace

Field template_overrides_field(std::string name) {
  return {std::move(name), list(object(template_override_record())),
          "Types instead of the template's."};
}

Field containers_field(std::string name, std::string meaning) {
  return {std::move(name), list(object(container_record()), 1), std::move(meaning)};
}

std::vector<Field> changeable_group_fields() {
  Record record{"", input::as_changes(setting_fields())};
  for (Field& field : record.fields) field.keeps_null = field.name == "desired_capacity";
  record.add({{"configurations", map(object(configuration_change_record())), "Edits in place."}});
  return record.add_inert(kInertGroupFields).fields;
}

const Record& launch_template_record() {
  static const Record record =
      Record{
          "Launch template",
          {
              {"versions", map(object(configuration_change_record())),
               "By number, each over the template's own fields. Without it there is version 1."},
              Field{"default_version", integer(1, 1e6), "What `Default` means (the lowest)."}.also(
                  {"default_version_number"}),
          }}
          .add(configuration_record().fields)
          .add_inert("launch_template_name")
          .summarise("The fields of a [Configuration](#configuration), and:",
                     {"versions", "default_version"});
  return record;
}

const Record& group_record() {
  static const Record record =
      Record{"Group", setting_fields()}
          .add({
              Field{"group_type", choice({"ECS", "ECI"}), "Machines or containers."}.by_default(
                  R"("ECS")"),
              Field{"enabled", boolean(), "Whether it is Active at time 0."}.by_default("true"),
              {"configurations", map(object(configuration_record())), "What it launches, by name."},
              input::instances_field(),
              {"protected_instances", list(text()), "Names of instances that start Protected."},
              {"suspended_processes", list(choice(names_in(kProcessNames))),
               "Suspended from time 0."},
              input::idle_without_data_field(),
          })
          .add(policy_fields())
          .add_inert(kInertGroupFields)
          .add_not_modelled("vswitch_id", "Terraform never sends it; use `vswitch_ids`")
          .add_unsupported("instance_id container_group_id",
                           "describe that instance under `configurations` instead");
  return record;
}

}  // namespace fleetsim::alibaba
