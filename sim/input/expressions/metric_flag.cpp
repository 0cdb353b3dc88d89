#include "sim/input/expressions/metric_flag.h"

#include <fmt/core.h>

#include "sim/input/document/spelling.h"
#include "sim/model/metric.h"

namespace fleetsim::input {
namespace {

/// Where the expression begins. An `=` within a selector or a comparison names nothing.
std::size_t expression_start(std::string_view argument) {
  const std::size_t mark = argument.find_first_of("=<>!{");
  const bool is_named = mark != std::string_view::npos && argument[mark] == '=' &&
                        !argument.substr(mark).starts_with("==") &&
                        !trim(argument.substr(0, mark)).empty();
  return is_named ? mark + 1 : 0;
}

}  // namespace

std::string_view metric_name_in(std::string_view argument) {
  const std::size_t start = expression_start(argument);
  return start > 0 ? trim(argument.substr(0, start - 1)) : argument;
}

Node read_metric_flag(const SourceText& argument) {
  const std::string& text = argument.text;
  const auto start = static_cast<std::uint32_t>(expression_start(text));
  const std::string name(metric_name_in(text));
  // The CSV's first column is `t`.
  if (start > 0 && (reserved_metric(name) || name == "t")) {
    fail_at({&argument, 0, start - 1}, fmt::format("the name `{}` is taken", name),
            "choose another name, or write == to compare");
  }
  return {.kind = Node::Kind::kText,

          .text = text.substr(start),
          .key = name,
          .span = {&argument, start, static_cast<std::uint32_t>(text.size()) - start}};
}

}  // namespace fleetsim::input
