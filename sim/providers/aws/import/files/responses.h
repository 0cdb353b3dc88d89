#pragma once

// Reads what `aws ... describe-*` prints, and gives its fields Terraform's names (AWS-TF-11).

#include <string>

#include "sim/import/file_outline.h"
#include "sim/import/inventory/responses.h"

namespace fleetsim::aws {

bool is_cli_output(const import::FileOutline& file);
void read_cli_output(const std::string& file, const input::Node& root,
                     import::ResponseCollector& responses);

}  // namespace fleetsim::aws
