#include "sim/import/kubernetes/workloads/volumes.h"

#include <algorithm>
#include <set>

namespace fleetsim::import::kubernetes {
namespace {

/// A volume that many nodes can mount is taken for a file system that serves every zone.
bool is_zonal(const Field& claim) {
  return std::ranges::none_of(claim["spec"]["accessModes"].items(), [](const Field& mode) {
    return mode.choice({"ReadWriteOnce", "ReadWriteOncePod", "ReadWriteMany", "ReadOnlyMany"})
        .ends_with("Many");
  });
}

bool mounts_zonal_claim(const Field& mounted, const WorkloadDraft& workload,
                        const Objects& objects) {
  const Object* claim = objects.find("PersistentVolumeClaim", workload.object.in_namespace,
                                     mounted["claimName"].required().text());
  if (claim == nullptr) {
    mounted.guess("a claim that it mounts is not in the files, and is taken for a disk in one zone",
                  "give the PersistentVolumeClaim too, or set `zonal_volume` to false",
                  workload.path("zonal_volume"));
  } else if (!is_zonal(claim->field())) {
    return false;
  }
  if (claim != nullptr && (workload.replicas() > 1 || workload.fields.find("hpa") != nullptr))
    mounted.guess(
        "its replicas share a disk that only one node can mount, but each is simulated "
        "with its own",
        "use a StatefulSet with `volumeClaimTemplates`, or a ReadWriteMany claim");
  return true;
}

/// As the cluster autoscaler sees it: an `emptyDir` in memory does not count.
bool is_local(const Field& volume) {
  // Kubernetes makes an `emptyDir` of a volume that names no source.
  const bool has_source = std::ranges::any_of(
      volume.members(), [](const Field& member) { return member && member.name() != "name"; });
  return !has_source || volume["hostPath"] ||
         (volume["emptyDir"] && volume["emptyDir"]["medium"].text() != "Memory");
}

}  // namespace

void write_volumes(WorkloadDraft& workload, const Objects& objects) {
  const Field spec = workload.object["spec"];
  const auto mark = [&](std::string_view key, const Field& cause) {
    workload.fields.put(key, cause.gives(input::Node::flag(true)));
  };
  std::set<std::string> from_templates;
  for (const Field& claim : spec["volumeClaimTemplates"].items()) {
    from_templates.insert(claim["metadata"]["name"].text());
    if (is_zonal(claim)) mark("zonal_volume", claim);
  }
  const std::string listed = spec["template"]["metadata"]["annotations"]
                                 ["cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"]
                                     .text();
  const input::Names names = input::split(listed, ',');
  const std::set<std::string_view> safe_to_evict(names.begin(), names.end());
  for (const Field& volume : workload.pod["volumes"].items()) {
    const std::string name = volume["name"].text();
    // A claim template takes the place of a volume of its name.
    if (from_templates.contains(name)) continue;
    if (const Field mounted = volume["persistentVolumeClaim"];
        mounted && mounts_zonal_claim(mounted, workload, objects))
      mark("zonal_volume", mounted);
    if (is_local(volume) && !safe_to_evict.contains(name)) mark("local_storage", volume);
    for (const Field& source : volume.members()) {
      if (source.name() != "persistentVolumeClaim" &&
          input::is_typo_of(source.name(), "persistentVolumeClaim"))
        volume.with_keys("name persistentVolumeClaim");
    }
  }
}

}  // namespace fleetsim::import::kubernetes
