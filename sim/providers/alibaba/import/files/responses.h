#pragma once

// Reads what the `aliyun` CLI prints, in either version of the Auto Scaling API.

#include "sim/import/inventory/responses.h"

namespace fleetsim::alibaba {

inline constexpr std::string_view kNumberedPagesHelp =
    "add `--pager NextToken=` to the `aliyun` command, since a bare `--pager` stops after one "
    "page; or give every page as a file";

/// Whether a file with this key at its top is a response.
bool is_aliyun_response_key(std::string_view key);

void read_aliyun_response(const std::string& file, const input::Node& root,
                          import::ResponseCollector& responses);

}  // namespace fleetsim::alibaba
