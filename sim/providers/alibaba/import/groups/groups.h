#pragma once

// Translates scaling groups and node pools, with all that belongs to them.

#include "sim/import/translation/templates.h"
#include "sim/import/translation/translation.h"
#include "sim/providers/alibaba/import/kinds.h"

namespace fleetsim::alibaba {

void translate_group(import::Translation& translation, import::GroupDraft& group);
void translate_node_pool(import::Translation& translation, import::GroupDraft& pool);
void translate_cluster(import::Translation& translation);
/// Sets the scenario's `start` by the scheduled tasks of the groups, once they are translated.
void translate_calendar(import::Translation& translation);
/// Fills in `translation.addresses_in_use`, which has to be done before any group is translated.
void count_vswitch_addresses(import::Translation& translation);

// The parts of a group.

void translate_vswitches(import::Translation& translation, import::GroupDraft& group);
void translate_configurations_and_template(import::Translation& translation,
                                           import::GroupDraft& group);
void use_template(import::Translation& translation, import::GroupDraft& group);
void translate_balancers(import::Translation& translation, import::GroupDraft& group);
void translate_instances(import::Translation& translation, import::GroupDraft& group);
void translate_policies(import::Translation& translation, import::GroupDraft& group);
void translate_refreshes(import::Translation& translation, const import::GroupDraft& group);

/// How this provider's launch templates are numbered and translated.
const import::TemplateRules& template_rules();

}  // namespace fleetsim::alibaba
