#pragma once

// The words and figures about workloads that the drill's reports share.

#include "sim/report/drill_report.h"

namespace fleetsim::report {

/// "zone-loss b".
std::string label_of(const study::WorkloadSide& side);

/// Whether the tables for people show the row. That without a fault is there only if it has
/// something to say.
bool is_worth_showing(const study::WorkloadRow& row);

bool has_load(std::span<const study::DrilledWorkload> workloads);
Page::Row workload_headings(bool with_load);
/// Those of the worst zone, under the headings above.
std::vector<BeforeAndAfter> figures_of(const study::WorkloadRow& row, bool with_load);
/// What the figures do not say, such as why pods stay pending. It leaves out WORSE.
std::string workload_note(const study::DrilledWorkload& workload, const study::WorkloadRow& row,
                          bool compares);

/// How the workloads are drilled, and what that assumes.
std::string workload_method(const study::Drill& drill);
/// What the change does to workloads that their rows do not show.
std::vector<std::string> workload_notes(const study::Drill& drill);

/// "In the Deployment web (app.yaml:12), set `spec.replicas` to `3`."
std::string describe_edit(const study::ManifestEdit& edit);

/// A table of the first `most` workloads, and a sentence on the rest.
void write_workload_table(Page& page, const study::Drill& drill, std::size_t most);

/// A finding, with the later ones about other workloads that have the same fix.
struct SharedFinding {
  const study::DrillFinding* first = nullptr;
  std::vector<std::string> others;
  /// False if each workload needs it for itself.
  bool is_one_fix = true;
};
/// Only with `alike` does it gather fixes that differ in the workload that they change.
std::vector<SharedFinding> gather_by_fix(std::span<const study::DrillFinding> findings, bool alike);
/// "The same fix was tried for ..."; empty without others.
std::string describe_sharing(const SharedFinding& shared);

}  // namespace fleetsim::report
