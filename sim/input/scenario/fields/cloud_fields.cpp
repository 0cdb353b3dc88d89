// The fields of `cloud` and of random times.

#include "sim/input/scenario/fields/fields.h"

namespace fleetsim {
namespace {

using namespace shapes;

Shape pool_market() { return choice({name_of(Market::kOnDemand), name_of(Market::kSpot)}); }

const Record& distribution_record() {
  static const Record record{
      "Random time",
      {
          Field{"distribution", choice({"exponential", "lognormal", "uniform", "empirical"}),
                "The family. Each takes only its own fields."}
              .required(),
          {"mean", time(0.001), "Of an exponential."},
          {"median", time(0.001), "Of a lognormal."},
          {"p95", time(0.001), "The 95th percentile of a lognormal."},
          {"min", time(), "Of a uniform."},
          {"max", time(), "Of a uniform."},
          {"samples", list(time(), 1), "Of an empirical: each is equally likely."},
      }};
  return record;
}

const Record& vswitch_record() {
  static const Record record = Record{
      "vSwitch",
      {
          Field{"zone", text(), "Its zone."}.required().also({"zone_id"}),
          {"cidr_block", text(), "Gives it the block's addresses, less 4 that are reserved."},
          {"free_addresses", integer(0, 1e9),
           "The addresses open to this scenario's instances. Unlimited without either field."},
      }}.add_inert("vpc_id vswitch_name description tags");
  return record;
}

const Record& instance_type_record() {
  static const Record record =
      Record{"Instance type",
             {
                 Field{"vcpu", number(0.01, 10'000),
                       "Required unless the catalogue or the type's name gives it."}
                     .also({"vcpus"}),
                 {"assumed_vcpu", number(0.01, 10'000),
                  "An importer's assumption, used if nothing else gives `vcpu`."},
                 {"memory_gib", number(0, 1e6), "For pods, and for instance patterns."},
                 {"gpu", number(0, 1000), "For pods, which take whole ones."},
                 {"price", number(0, kPriceMax), "On-demand, for an hour."},
                 {"spot_price", number(0, kPriceMax), "Spot, for an hour."},
                 {"monthly_price", number(0, 1e7), "PrePaid, for a month."},
                 {"enis", integer(1, 1000), "Network interfaces, for Terway's limit on pods."},
                 {"ips_per_eni", integer(1, 1000), "Addresses of each, likewise."},
             }};
  return record;
}

const Record& catalog_record() {
  static const Record record{
      "Catalogue",
      {
          Field{"file", text(), "Instance types and prices, by region."}.required(),
          {"region", text(), "Needed if the file has several."},
      }};
  return record;
}

const Record& image_record() {
  static const Record record{
      "Image",
      {
          {"boot_time", random_time_shape(), "Instead of `cloud.boot_time`."},
          Field{"failure_rate", number(0, 1), "The share that fails at the end of its boot."}
              .by_default("0"),
          Field{"broken_rate", number(0, 1),
                "The share that starts but serves nothing. Only a LOAD_BALANCER check notices."}
              .by_default("0"),
      }};
  return record;
}

const Record& pool_record() {
  static const Record record = Record{
      "Pool",
      {
          {"zone", text(), "Selects this zone only."},
          {"instance_type", text(), "Selects this type only."},
          {"market", pool_market(), "Selects this market only."},
          {"price", series_shape(), "For an hour."},
          {"stock", series_shape(), "How many instances can exist in each pool at once."},
          {"reserved", integer(0, 1e9), "How many of those no `stock_out` touches."},
          {"lifetime", random_time_shape(), "From a spot instance's launch to its notice."},
      }}.add_inert("name");
  return record;
}

const Record& quota_record() {
  static const Record record{
      "Quota",
      {
          {"market", pool_market(), "Without it, both markets together."},
          Field{"vcpus", number(), "The account's limit, shared by all groups."}.required(),
      }};
  return record;
}

const Record& eci_prices_record() {
  static const Record record{
      "ECI prices",
      {
          Field{"vcpu", number(0, kPriceMax), "For one vCPU for an hour. The default is in USD."}
              .by_default("0.02772"),
          Field{"memory_gib", number(0, kPriceMax), "For one GiB for an hour."}.by_default(
              "0.003456"),
      }};
  return record;
}

}  // namespace

Shape random_time_shape() {
  return either({time(), object(distribution_record())}, "a random time");
}

const Record& cloud_record() {
  static const Record record{
      "Cloud",
      {
          {"zones", list(text(), 1, kZonesMax), "Zone names. Without it, those of the vSwitches."},
          {"vswitches", map(object(vswitch_record())), "By id."},
          {"instance_types", map(object(instance_type_record())), "These override the catalogue."},
          {"catalog", object(catalog_record()), "Instance types and prices from a file."},
          {"currency", text(), "A label for costs."},
          {"boot_time", random_time_shape(), "From launch to in service."},
          {"remove_time", random_time_shape(), "From the start of removal to release."},
          {"images", map(object(image_record())), "How some images behave, by id."},
          {"pools", list(object(pool_record())),
           "Price, stock and spot lifetime by zone, type and market. Later entries win."},
          {"quotas", list(object(quota_record())), "The account's vCPU limits."},
          Field{"eci_prices", object(eci_prices_record()),
                "For container instances sized by `cpu`."}
              .by_default("{}"),
      }};
  return record;
}

}  // namespace fleetsim
