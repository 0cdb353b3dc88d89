#include "sim/import/draft/unsimulated.h"

#include <algorithm>

namespace fleetsim {
namespace {

/// What providers and the API add to every resource.
constexpr std::string_view kBookkeeping =
    "id timeouts status create_time region_id description name tags";

constexpr std::string_view kApiIdentities =
    "ScalingGroupId ScalingConfigurationId ScalingRuleId ScalingRuleAri AlarmTaskId "
    "ScheduledTaskId LifecycleHookId InstanceRefreshTaskId LaunchTemplateId LaunchTemplateName "
    "VpcId MonitorGroupId CreatedBy CreationTime ModificationTime ModifiedTime StartTime EndTime";

/// The state of things at the time of the call, rather than settings.
constexpr std::string_view kApiReadings =
    "LifecycleState ActiveScalingConfigurationId EnableDesiredCapacity SystemSuspended "
    "TotalCapacity TotalInstanceCount ActiveCapacity InitCapacity PendingCapacity "
    "PendingWaitCapacity ProtectedCapacity RemovingCapacity RemovingWaitCapacity SpotCapacity "
    "StandbyCapacity StoppedCapacity CurrentHostName MinSize MaxSize Alarms LifecycleHookStatus "
    "Detail FinishedUpdateCapacity TotalNeedUpdateCapacity VersionNumber DefaultVersion";

/// How a machine or a container is set up inside.
constexpr std::string_view kApiGuestSettings =
    "DBInstances KeyPairName PasswordSetted ImageOwnerAlias ImageFamily ImageOptions "
    "InstanceGeneration HttpTokens HttpPutResponseHopLimit Ipv6AddressCount SecurityOptions "
    "CpuOptions EnableVmOsConfig VSwitchId ZoneId AcrRegistryInfos DnsConfigNameServers "
    "DnsConfigOptions DnsConfigSearches DnsPolicy HostAliases ImageRegistryCredentials NtpServers "
    "SecurityContextSysCtls SlsEnable Volumes GpuDriverVersion Stdin StdinOnce Tty "
    "SecurityContextCapabilityAdds SecurityContextReadOnlyRootFilesystem SecurityContextRunAsUser";

}  // namespace

bool asks_for_nothing(const Node& value) {
  static const Names defaults{"None", "default", "Terminate", "PostPaid"};
  if (is_unset(value) || is_zero(value) || is_zero(value_at(value, "enabled"))) return true;
  if (value.is_text()) return is_among(value.text, defaults);
  return !value.children.empty() && std::ranges::all_of(value.children, asks_for_nothing);
}

bool needs_no_mention(const Resource& resource, std::string_view field) {
  static const Names bookkeeping = split(kBookkeeping, ' ');
  static const Names identities = split(kApiIdentities, ' ');
  static const Names readings = split(kApiReadings, ' ');
  static const Names guest_settings = split(kApiGuestSettings, ' ');
  return is_among(field, bookkeeping) ||
         (resource.is_from_api() && (is_among(field, identities) || is_among(field, readings) ||
                                     is_among(field, guest_settings)));
}

}  // namespace fleetsim
