#pragma once

#include <optional>

#include "sim/input/series/tables/data_table.h"

namespace fleetsim::input {

/// Delimited text as people save it: any usual separator, quotes, title, comment and empty rows.
DataTable read_csv(const SourceText& source);

/// A web server's log in the common or the combined format; none for any other file.
std::optional<DataTable> read_access_log(const SourceText& source);

/// A monitoring service's reply, a list of samples, an availability trace, or JSON Lines.
DataTable read_json_table(const SourceText& source);

}  // namespace fleetsim::input
