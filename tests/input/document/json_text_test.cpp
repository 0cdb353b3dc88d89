#include "sim/input/document/json_text.h"

#include <gtest/gtest.h>

namespace fleetsim::input {
namespace {

/// The document without what is under the key `x`, or else the line and column of its error.
std::string read_without_x(const std::string& value, const IsUnneeded& is_unneeded) {
  const SourceText source{.name = "s.json", .text = "{\"x\": " + value + ",\n\"y\": [1]}"};
  try {
    Diagnostics diagnostics;
    return to_json(parse_needed_json(source, diagnostics, is_unneeded));
  } catch (const InputError& failure) {
    const Diagnostic& error = failure.errors()[0];
    return std::to_string(error.line) + ":" + std::to_string(error.column) + " " + error.message;
  }
}

bool is_under_x(std::span<Node* const> open) { return open.back()->key == "x"; }

TEST(UnneededJson, IsLeftEmpty) {
  EXPECT_EQ(
      read_without_x(R"({"a": ["]}\"\\", -0.5, true, false, null, {}], "\u00e9": 10})", is_under_x),
      R"({"x":{},"y":[1]})");
}

TEST(UnneededJson, KeepsThePlaceOfWhatFollows) {
  const SourceText source{.text = R"({"x": [[2], /* ] */ 1e2], "y": 35})"};
  Diagnostics diagnostics;
  const Node root = parse_needed_json(source, diagnostics, is_under_x);
  EXPECT_EQ(to_json(root), R"({"x":[],"y":35})");
  EXPECT_EQ(root.find("y")->key_span.offset, source.text.find("\"y\""));
  EXPECT_EQ(root.find("y")->span.offset, source.text.find("35"));
}

TEST(UnneededJson, MayBeAsDeepAsAnyOther) {
  // With the object around them, these make 100 levels.
  EXPECT_EQ(read_without_x(std::string(99, '[') + std::string(99, ']'), is_under_x),
            R"({"x":[],"y":[1]})");
}

TEST(UnneededJson, ReportsTheSameErrorsAsAFullReading) {
  const std::string too_deep = std::string(100, '[') + std::string(100, ']');
  for (const char* value : {"[1,]", "[01]", "[1.]", "[-]", "[tru]", "[1 2]", "[1}", "{1: 2}",
                            R"({"a" 1})", R"(["\q"])", R"(["\u12"])", R"(["\ud800"])", "[\"\n\"]",
                            "[1e999]", "[[1]", "[\"", "[1, 2] 3", too_deep.c_str()}) {
    const std::string error = read_without_x(value, nullptr);
    EXPECT_NE(error[0], '{') << value;
    EXPECT_EQ(read_without_x(value, is_under_x), error) << value;
  }
}

}  // namespace
}  // namespace fleetsim::input
