#pragma once

#include <optional>
#include <string>

#include "sim/input/series/cells/table_column.h"
#include "sim/input/series/tables/json_rows.h"

namespace fleetsim::input {

/// Adds the series of a reply from a monitoring service, which is recognised by its shape alone:
/// a scenario may replay a trace from any cloud, whatever its own provider. The reply may also be a
/// part of one, or a list of its pages. False if it has none of the known shapes.
bool read_monitoring_reply(const Node& reply, JsonRows& rows);

/// Throws InputError, with the service's own words, if the reply reports that the query failed.
void refuse_error_reply(const Node& reply);

/// Notes a token for a further page in what should be the last one.
void warn_of_paging(const Node& last_page, JsonRows& rows);

/// Whether the reply shows that these values are totals, which must not pass for rates.
std::optional<SeriesWarning> warning_about_totals(const TableColumn& column,
                                                  const std::vector<double>& values);

}  // namespace fleetsim::input
