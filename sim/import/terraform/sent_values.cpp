#include "sim/import/terraform/sent_values.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim::import {

void drop_stale_forms(Resource& resource, std::string_view forms) {
  input::Names stale;
  bool has_edit = false;
  for (const std::string_view form : input::split(forms, ',')) {
    const input::Names arguments = input::split(form, ' ');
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

void drop_unsent_zero(Resource& resource, std::string_view argument, UnsentZero when,
                      std::string_view rule) {
  const input::Node& value = value_at(resource.values, argument);
  const bool is_only_on_create = when == UnsentZero::kOnCreate;
  // A stored zero was read back from the service, so it holds.
  const bool is_dropped = resource.is_new() || (!is_only_on_create && resource.is_edited(argument));
  if (!is_dropped || !is_zero(value)) return;
  resource.caveats.push_back(
      {argument,
       fmt::format("the provider does not send `{} = {}`{}, so the service's default holds ({})",
                   argument, value.kind == input::Node::Kind::kBoolean ? "false" : "0",
                   is_only_on_create ? " on create" : "", rule),
       is_only_on_create ? "set it in a later apply" : "set it in the console or through the API"});
  erase_values(resource.values, {argument});
}

void set_value(Resource& resource, std::string_view argument, input::Node value) {
  erase_values(resource.values, {argument});
  resource.values.put(argument, std::move(value));
}

}  // namespace fleetsim::import
