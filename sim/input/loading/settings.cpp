#include "sim/input/loading/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/input/document/json_text.h"
#include "sim/input/document/literals.h"
#include "sim/input/scenario/scenario_format.h"
#include "sim/input/schema/conform.h"

namespace fleetsim::input {
namespace {

/// Splits at each `mark` that is outside quotes and brackets.
std::vector<std::string_view> split_outside(std::string_view text, char mark) {
  std::vector<std::string_view> parts;
  std::size_t from = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quoted && letter == '\\') ++at;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (letter == mark && depth == 0) {
      parts.push_back(text.substr(from, at - from));
      from = at + 1;
    }
  }
  parts.push_back(text.substr(from));
  return parts;
}

Span span_in(const SourceText& source, std::string_view part) {
  return {&source, static_cast<std::uint32_t>(part.data() - source.text.data()),
          static_cast<std::uint32_t>(part.size())};
}

/// `a.b[0]["c.d"]` as a, b, 0, c.d.
std::vector<std::string_view> steps_of(std::string_view path, const SourceText& source,
                                       const FormatWords& words) {
  std::vector<std::string_view> steps;
  for (std::string_view rest = trim(path); !rest.empty();) {
    std::string_view closer;
    if (rest.starts_with("[\"")) closer = "\"]";
    if (rest.starts_with("['")) closer = "']";
    if (closer.empty() && rest.starts_with('[')) closer = "]";
    rest.remove_prefix(closer.size());
    const std::size_t end =
        closer.empty() ? std::min(rest.find_first_of(".["), rest.size()) : rest.find(closer);
    if (end == 0 || end == std::string_view::npos) break;
    steps.push_back(rest.substr(0, end));
    rest.remove_prefix(end + closer.size());
    if (rest.empty()) return steps;
    if (rest.starts_with('.')) rest.remove_prefix(1);
  }
  fail_at(
      span_in(source, path), "this is not a path",
      fmt::format(
          R"(write it as in groups.web.max_size, timeline[0].at or cloud.instance_types["{}"].price)",
          words.example_type));
}

Node& entry_of(Node& list, std::string_view step, const Span& span) {
  Names names;
  for (Node& entry : list.children) {
    const Node* name = entry.find("name");
    if (name != nullptr && name->text == step) return entry;
    if (name != nullptr) names.push_back(name->text);
  }
  const double index = parse_number(step).value_or(-1);
  const std::size_t count = list.children.size();
  if (index >= 0 && index < static_cast<double>(count) && std::trunc(index) == index) {
    return list.children[static_cast<std::size_t>(index)];
  }
  std::string help =
      count == 0 ? "the list is empty" : fmt::format("give an index from 0 to {}", count - 1);
  if (!names.empty()) help += ", or a name: " + suggest(step, names);
  fail_at(span, fmt::format("the list has no entry `{}`", step), help);
}

bool needs_more_fields(const Shape& shape) {
  return shape.record != nullptr && std::ranges::any_of(shape.record->fields, &Field::is_required);
}

/// A name with dots must be quoted. Otherwise `images.app.v2` would make an image called `app`.
void refuse_split_name(const Node& map, std::string_view key, const Span& span) {
  if (map.find(key) != nullptr) return;
  for (const Node& child : map.children) {
    if (child.key.starts_with(key) && child.key[key.size()] == '.') {
      fail_at(span, fmt::format("`{}` has no `{}`", map.key, key),
              fmt::format(R"(quote a name with dots, as in {}["{}"])", map.key, child.key));
    }
  }
}

void assign(Node& scenario, const ScenarioFormat& format, std::string_view path, Node value,
            const SourceText& source, Diagnostics& diagnostics) {
  static const Shape anything;
  Node* node = &scenario;
  const Shape* shape = &format.shape();
  const std::vector<std::string_view> steps = steps_of(path, source, format.words());
  for (const std::string_view& step : steps) {
    const Span span = span_in(source, step);
    shape = &alternative_for(*shape, node->is_list() ? Node::Kind::kList : Node::Kind::kObject);
    if (node->is_list() || shape->kind == Shape::Kind::kList) {
      node = &entry_of(*node, step, span);
      shape = shape->parts.empty() ? &anything : shape->parts.data();
      continue;
    }
    const Record* record = record_of(*shape);
    const Field* field = record != nullptr ? record->spelled(step) : nullptr;
    const std::string_view key = field != nullptr ? field->name : step;
    const bool is_map = shape->kind == Shape::Kind::kMap;
    if (is_map) shape = shape->parts.data();
    if (!is_map) shape = field != nullptr ? &field->shape : &anything;
    if (!node->is_object())
      *node = {.kind = Node::Kind::kObject, .key = node->key, .span = span, .key_span = span};
    if (is_map && &step != &steps.back()) refuse_split_name(*node, key, span);
    if (is_map && node->find(key) == nullptr && &step != &steps.back() &&
        needs_more_fields(*shape)) {
      Names names;
      for (const Node& child : node->children) names.push_back(child.key);
      fail_at(span, fmt::format("`{}` has no `{}`", node->key, key), suggest(key, names));
    }
    Node* child = node->find(key);
    node = child != nullptr ? child : &node->put(key, {.span = span, .key_span = span});
  }
  value.key = node->key;
  value.key_span = span_in(source, steps.back());
  respell(value, *shape, diagnostics);
  *node = std::move(value);
}

Node read_value(const Span& span) {
  if (std::optional<Node> json = try_parse_json(span)) return std::move(*json);
  Node word = Node::of(trim(std::string_view(span.source->text).substr(span.offset, span.length)));
  word.span = span;
  if (word.text.starts_with('[') || word.text.starts_with('{')) {
    fail_at(span, "this value is not valid JSON",
            "put text in double quotes, and the whole argument in single ones");
  }
  return word;
}

/// The values of FROM..TO:STEP, which may be times; none if the text is no range.
std::optional<std::vector<std::string>> expand_range(std::string_view text, const Span& span) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  const std::string_view first = text.substr(0, dots);
  const std::string_view last = text.substr(dots + 2, colon - dots - 2);
  const bool times = !parse_number(first) || !parse_number(last);
  const auto read = [&](std::string_view part) -> std::optional<double> {
    if (!times) return parse_number(part);
    const std::optional<Duration> time = parse_duration(part);
    return time ? std::optional(to_seconds(*time)) : std::nullopt;
  };
  const std::optional<double> from = read(first);
  const std::optional<double> to = read(last);
  if (!from || !to) return std::nullopt;
  const double step = colon == text.size() ? 1 : read(text.substr(colon + 1)).value_or(0);
  const double steps = (*to - *from) / step + 1e-9;
  if (step <= 0 || steps < 0 || steps >= kVariantsMax) {
    fail_at(span,
            step <= 0 || steps < 0 ? "a range must rise"
                                   : "the range is " + over_limit(kVariantsMax, "variants"),
            "write it as in 0..100:10 or 1m..10m:30s");
  }
  std::vector<std::string> values;
  for (int index = 0; index <= static_cast<int>(steps); ++index) {
    const double value = *from + index * step;
    values.push_back(times ? duration_literal(from_seconds(value)) : fmt::format("{:.12g}", value));
  }
  return values;
}

/// The part before the first `=`, and the rest.
std::pair<std::string_view, std::string_view> halves_of(const SourceText& argument) {
  const std::string_view text = argument.text;
  const std::string_view paths = split_outside(text, '=').front();
  if (paths.size() == text.size()) {
    fail_at(span_in(argument, text), "this has no `=`",
            "write PATH=VALUE, as in groups.web.max_size=40");
  }
  return {paths, text.substr(paths.size() + 1)};
}

}  // namespace

void apply_setting(Node& scenario, const ScenarioFormat& format, const SourceText& argument,
                   Diagnostics& diagnostics) {
  const auto [paths, text] = halves_of(argument);
  const Node value = read_value(span_in(argument, text));
  for (const std::string_view path : split_outside(paths, '+')) {
    assign(scenario, format, path, value, argument, diagnostics);
  }
}

std::optional<Node> value_set_for(std::string_view field, const SourceText& argument) {
  const std::string_view text = argument.text;
  const std::string_view paths = split_outside(text, '=').front();
  const std::vector<std::string_view> each = split_outside(paths, '+');
  if (paths.size() == text.size() || std::ranges::find(each, fold(field), fold) == each.end())
    return std::nullopt;
  return read_value(span_in(argument, text.substr(paths.size() + 1)));
}

Variation parse_variation(const std::string& argument) {
  const SourceText source{.name = "--vary", .text = argument};
  const auto [path, text] = halves_of(source);
  Variation variation{.path = std::string(path)};
  for (const std::string_view part : split_outside(text, ',')) {
    if (trim(part).empty()) fail_at(span_in(source, part), "a value is missing", "write PATH=A,B");
    if (part.size() == 3 && part[0] == '0' &&
        part.find_first_not_of("0123456789") == std::string_view::npos)
      fail_at(span_in(source, part), "this looks like the end of a number such as 1,000",
              "write numbers without thousands separators");
    const auto range = expand_range(trim(part), span_in(source, part));
    const std::vector<std::string> values = range.value_or(std::vector{std::string(trim(part))});
    variation.values.insert(variation.values.end(), values.begin(), values.end());
  }
  return variation;
}

std::string value_as_json(const std::string& value) {
  const SourceText source{.text = value};
  return to_json(try_parse_json(span_in(source, source.text)).value_or(Node::of(value)));
}

}  // namespace fleetsim::input
