#pragma once

#include "sim/input/series/series_file.h"
#include "sim/model/spec/load_spec.h"

namespace fleetsim::input {

struct JobTrace {
  std::shared_ptr<const JobsSpec::Trace> jobs;
  bool has_every_duration = false;
  /// The timestamp that was put on time 0 for want of an `origin`.
  std::optional<Timestamp> began;
  std::vector<SeriesWarning> warnings;
};

/// Reads a table with a row for each job. Throws InputError.
JobTrace extract_job_trace(const DataTable& table, const Node& spec);

}  // namespace fleetsim::input
