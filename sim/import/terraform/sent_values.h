#pragma once

// Habits that Terraform providers have in common, by which their requests differ from the plan.
// Pulumi's providers wrap them, and so have the same.

#include <cstdint>

#include "sim/import/inventory/inventory.h"

namespace fleetsim::import {

/// A plan carries the computed forms of a setting over from the state, so they are stale as soon as
/// it edits another form. In `forms`, commas part the forms and spaces the arguments of one form.
void drop_stale_forms(Resource& resource, std::string_view forms);

enum class UnsentZero : std::uint8_t { kAlways, kOnCreate };

/// Removes a planned 0 or false that the Terraform provider mistakes for unset, and leaves a caveat
/// that cites `rule` of the manual.
void drop_unsent_zero(Resource& resource, std::string_view argument, UnsentZero when,
                      std::string_view rule);

/// Replaces an argument's value, under whichever spelling it had.
void set_value(Resource& resource, std::string_view argument, input::Node value);

}  // namespace fleetsim::import
