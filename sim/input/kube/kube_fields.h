#pragma once

// The fields that are Kubernetes' own, and so the same for every provider.

#include <initializer_list>
#include <string_view>

#include "sim/input/schema/shape.h"

namespace fleetsim::input {

const Record& workload_record();
const Record& daemon_set_record();
const Record& named_daemon_set_record();

/// Terraform writes "" or [] for an argument that is not set. This has the record's optional fields
/// read those as unset, but for the ones that `may_be_empty`.
Record with_blanks_unset(Record record, std::initializer_list<std::string_view> may_be_empty);

}  // namespace fleetsim::input
