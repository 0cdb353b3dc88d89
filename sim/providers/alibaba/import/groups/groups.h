#pragma once

// Translates scaling groups and node pools, with all that belongs to them.

#include "sim/import/translation/templates.h"
#include "sim/import/translation/translation.h"
#include "sim/providers/alibaba/import/kinds.h"

namespace fleetsim {

void translate_group(Translation& translation, GroupDraft& group);
void translate_node_pool(Translation& translation, GroupDraft& pool);
void translate_cluster(Translation& translation);
/// Sets the scenario's `start` by the scheduled tasks of the groups, once they are translated.
void translate_calendar(Translation& translation);
/// Fills in `translation.addresses_in_use`, which has to be done before any group is translated.
void count_vswitch_addresses(Translation& translation);

// The parts of a group.

void translate_vswitches(Translation& translation, GroupDraft& group);
void translate_configurations_and_template(Translation& translation, GroupDraft& group);
void use_template(Translation& translation, GroupDraft& group);
void translate_balancers(Translation& translation, GroupDraft& group);
void translate_instances(Translation& translation, GroupDraft& group);
void translate_policies(Translation& translation, GroupDraft& group);
void translate_refreshes(Translation& translation, const GroupDraft& group);

/// How this provider's launch templates are numbered and translated.
const TemplateRules& template_rules();

}  // namespace fleetsim
