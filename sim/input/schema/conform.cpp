#include "sim/input/schema/conform.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/input/document/json_text.h"
#include "sim/input/document/literals.h"

namespace fleetsim::input {
namespace {

using Kind = Shape::Kind;

/// Terraform writes one block, and people write one item, where a list is meant.
void wrap_in_list(Node& node) {
  Node list{
      .kind = Node::Kind::kList, .key = node.key, .span = node.span, .key_span = node.key_span};
  node.key.clear();
  list.children.push_back(std::move(node));
  node = std::move(list);
}

/// Terraform also writes a list of one, or of none, where a block is meant.
void unwrap_block(Node& node) {
  if (!node.children.empty() && !node.children[0].is_object()) return;
  Node block = node.children.empty() ? Node{.span = node.span} : std::move(node.children[0]);
  block.key = std::move(node.key);
  block.key_span = node.key_span;
  node = std::move(block);
}

/// An API nests what Terraform prefixes, so `{"Outer": {"Inner": 1}}` can stand for `outer_inner`.
void flatten_groups(Node& node, const Record& record) {
  std::vector<Node> flat;
  for (Node& child : node.children) {
    const auto is_field = [&](const Node& inner) {
      return record.spelled(child.key + "_" + inner.key) != nullptr;
    };
    if (!child.is_object() || record.spelled(child.key) != nullptr ||
        std::ranges::none_of(child.children, is_field)) {
      flat.push_back(std::move(child));
      continue;
    }
    for (Node& inner : child.children) {
      inner.key = child.key + "_" + inner.key;
      flat.push_back(std::move(inner));
    }
  }
  node.children = std::move(flat);
}

std::string show(const Node& node) {
  constexpr std::size_t kLongestShown = 60;
  if (node.is_list()) return "a list";
  if (node.is_object()) return "an object";
  const std::string json = to_json(node);
  return json.size() <= kLongestShown ? json : "long text";
}

/// Gives an example, since a type's name alone does not say how to write one.
std::string example_of(const Shape& shape) {
  switch (shape.kind) {
    case Kind::kText:
      return "give text that is not empty, or leave the field out";
    case Kind::kTime:
      return R"(write a time such as "90s", "1h30m" or "30d", or a number of seconds)";
    case Kind::kMoment:
      return R"(write a time such as "1h30m", or a timestamp such as "2026-01-05T08:00:00Z")";
    case Kind::kTimestamp:
      return R"(write it as in "2026-01-05T08:00:00Z")";
    case Kind::kList:
      return "write it as [...]";
    case Kind::kMap:
      return R"(write it as {"NAME": ...})";
    case Kind::kObject:
    case Kind::kAction:
      return "write it as {...}";
    default:
      return "give " + describe(shape);
  }
}

/// The remedy for a value that does not fit. If it could be read in two ways, the remedy says so.
std::string help_for(const Node& node, const Shape& shape, std::string_view meaning) {
  const std::string_view text = trim(node.text);
  const bool is_figure = begins_with_digit(text);
  const bool wants_number = shape.kind == Kind::kInteger || shape.kind == Kind::kNumber;
  const bool wants_date = shape.kind == Kind::kMoment || shape.kind == Kind::kTimestamp;
  if (shape.kind == Kind::kNumber && shape.max == 1 &&
      (text.ends_with('%') || (node.is_number() && node.number > 1)))
    return "it is a share, not a percentage: write 20% as 0.2, and 99.9% as 0.999";
  if (wants_number && is_figure && !parse_number(text)) {
    if (parse_duration(text))
      return fmt::format("write a number in the field's own unit. {}", meaning);
    if (text.find('-') != std::string_view::npos)
      return "write one number; a range for --vary is 9..12";
    return "write the number alone: no unit, no thousands separator, and a point for decimals";
  }
  if (wants_date && (parse_timestamp(text, DateOrder::kDayFirst) ||
                     parse_timestamp(text, DateOrder::kMonthFirst)))
    return R"(the day or the month could come first; put the year first, as in "2026-01-05T08:00:00Z")";
  if ((wants_date || shape.kind == Kind::kTime) && is_figure && text.ends_with('M'))
    return "`M` could be minutes or months; write `m` for minutes, or count in days";
  return example_of(shape);
}

void mark_as_default(Node& node, const Span& span) {
  node.span = span;
  node.key_span = span;
  node.is_default = true;
  for (Node& child : node.children) mark_as_default(child, span);
}

bool read_boolean(Node& node) {
  const std::string word = node.is_number() ? to_json(node) : fold(node.text);
  const bool on = word == "true" || word == "1";
  if (on || word == "false" || word == "0") {
    node.kind = Node::Kind::kBoolean;
    node.number = on ? 1 : 0;
  }
  return node.kind == Node::Kind::kBoolean;
}

bool read_number(Node& node, const Shape& shape) {
  if (const auto quoted = node.is_text() ? parse_number(node.text) : std::nullopt) {
    node.kind = Node::Kind::kNumber;
    node.number = *quoted;
  }
  return node.is_number() && node.number >= shape.min && node.number <= shape.max &&
         (shape.kind != Kind::kInteger || std::trunc(node.number) == node.number);
}

bool read_text(Node& node) {
  if (node.is_number()) {
    node.text = to_json(node);
    node.kind = Node::Kind::kText;
  }
  return node.is_text() && !node.text.empty();
}

bool read_choice(Node& node, const Shape& shape) {
  const auto found = std::ranges::find_if(shape.choices, [&](std::string_view choice) {
    return choice == node.text || (!fold(choice).empty() && fold(choice) == fold(node.text));
  });
  if (!node.is_text() || found == shape.choices.end()) return false;
  node.text = *found;
  node.number = static_cast<double>(found - shape.choices.begin());
  return true;
}

bool read_time(Node& node, const Shape& shape) {
  if (shape.kind != Kind::kTimestamp) {
    const auto length = node.is_text() ? parse_duration(node.text) : std::nullopt;
    if (length) node.number = to_seconds(*length);
    if (length || node.is_number()) return node.number >= shape.min;
  }
  const auto moment = shape.kind != Kind::kTime ? parse_timestamp(node.text) : std::nullopt;
  if (!moment) return false;
  node.number = to_seconds(*moment);
  node.is_timestamp = true;
  return true;
}

bool read_scalar(Node& node, const Shape& shape) {
  switch (shape.kind) {
    case Kind::kBoolean:
      return read_boolean(node);
    case Kind::kInteger:
    case Kind::kNumber:
      return read_number(node, shape);
    case Kind::kText:
      return read_text(node);
    case Kind::kChoice:
      return read_choice(node, shape);
    default:
      return read_time(node, shape);
  }
}

class Checker {
 public:
  Checker(Diagnostics& diagnostics, bool is_fragment, KeyAdvisor advisor = {})
      : diagnostics_(diagnostics), is_fragment_(is_fragment), advisor_(std::move(advisor)) {}

  /// False if the value must be dropped.
  bool check(Node& node, const Shape& declared, const std::string& path) {
    node.path = path;
    const Shape& shape = alternative_for(declared, node.kind);
    if (shape.kind == Kind::kAnything) return true;
    if (shape.kind == Kind::kList && !node.is_list()) wrap_in_list(node);
    node.path = path;
    if (shape.kind == Kind::kList) return check_list(node, shape);
    if (!shape.is_object()) {
      const bool either_fits = declared.kind == Kind::kEither && node.is_text() &&
                               is_any_of(declared.parts.back().kind, Kind::kTime, Kind::kChoice) &&
                               read_scalar(node, declared.parts.back());
      return either_fits || read_scalar(node, shape) || mismatch(node, declared, shape);
    }
    if (!node.is_object()) return mismatch(node, declared, shape);
    if (shape.kind == Kind::kAction) return check_action(node, *shape.actions);
    if (shape.kind == Kind::kObject) {
      check_record(node, *shape.record);
    } else {
      require_within(node, kNamesMax, "names");
      check_children(node, [&](Node& child, std::size_t) {
        child.was_read = true;
        return !child.is_null() && check(child, shape.parts[0], path_to(path, child.key));
      });
    }
    return true;
  }

 private:
  static std::string title_of(const Node& node) {
    if (node.path.empty()) return "the scenario";
    return fmt::format("`{}`", node.path);
  }

  static void require_within(const Node& node, std::size_t limit, std::string_view what) {
    if (node.children.size() > limit)
      fail_at(node.place(), title_of(node) + " is " + over_limit(limit, what),
              "split the scenario up");
  }

  bool mismatch(const Node& node, const Shape& declared, const Shape& shape) {
    if (shape.kind == Kind::kChoice && node.is_text()) {
      const bool out_of_scope = std::ranges::count(shape.unsupported_choices, node.text) > 0;
      diagnostics_.error(node.span,
                         out_of_scope ? fmt::format("{} is not supported", show(node))
                                      : fmt::format("{} cannot be {}", title_of(node), show(node)),
                         suggest(node.text, shape.choices));
    } else {
      diagnostics_.error(
          node.place(),
          fmt::format("{} must be {}, not {}", title_of(node), describe(declared), show(node)),
          help_for(node, shape, meaning_));
    }
    return false;
  }

  template <class Keep>
  static void check_children(Node& node, Keep keep) {
    std::vector<Node> kept;
    for (std::size_t index = 0; index < node.children.size(); ++index) {
      Node& child = node.children[index];
      if (keep(child, index)) {
        kept.push_back(std::move(child));
      } else if (!child.is_null()) {
        node.is_flawed = true;
      }
    }
    node.children = std::move(kept);
  }

  bool check_list(Node& node, const Shape& shape) {
    require_within(node, kEntriesMax, "entries");
    const auto length = static_cast<double>(node.children.size());
    if (length < shape.min || length > shape.max) {
      const bool too_few = length < shape.min;
      diagnostics_.error(
          node.place(),
          fmt::format("{} has {} {}", title_of(node), length, length == 1 ? "entry" : "entries"),
          !shape.label.empty() ? fmt::format("write it as {}", shape.label)
                               : fmt::format("give at {} {}", too_few ? "least" : "most",
                                             too_few ? shape.min : shape.max));
      return false;
    }
    check_children(node, [&](Node& child, std::size_t index) {
      child.was_read = true;
      return check(child, shape.parts[0], fmt::format("{}[{}]", node.path, index));
    });
    return static_cast<double>(node.children.size()) >= shape.min;
  }

  bool check_action(Node& node, const ActionRecords& actions) {
    const Shape& verbs = present(actions.common.exactly("do")).shape;
    Node* verb = node.find("do");
    if (verb == nullptr && is_fragment_) return true;  // It changes an entry of the other file.
    if (verb == nullptr) {
      diagnostics_.error(node.place(), fmt::format("{} has no `do`", title_of(node)),
                         "add `do`, with " + describe(verbs));
      return false;
    }
    if (!check(*verb, verbs, node.path + ".do")) return false;
    check_record(node, present(actions.find(verb->text)));
    return true;
  }

  void report_unknown(const Node& child, const Record& record, const std::string& parent) {
    const std::string message =
        fmt::format("unknown key `{}`{}", child.key, parent.empty() ? "" : " in `" + parent + "`");
    if (const auto advice = advisor_ ? advisor_(child.key, record) : std::nullopt) {
      diagnostics_.error(child.key_span, message + ": " + advice->cause, advice->help);
      return;
    }
    Names simulated_first;
    for (const bool simulated : {true, false}) {
      for (const Field& known : record.fields) {
        if ((known.effect == Field::Effect::kSimulated) == simulated)
          simulated_first.push_back(known.name);
      }
    }
    diagnostics_.error(child.key_span, message, suggest(child.key, simulated_first));
  }

  bool check_field(Node& child, const Record& record, const std::string& parent) {
    const Field* field = record.exactly(child.key);
    const std::string path = path_to(parent, child.key);
    if (field == nullptr) {
      report_unknown(child, record, parent);
      return false;
    }
    const bool is_blank =
        child.is_text() ? child.text.empty() : child.is_list() && child.children.empty();
    if (is_blank && field->blank_is_unset) child.kind = Node::Kind::kNull;
    if (child.is_null()) return field->keeps_null;
    if (field->effect == Field::Effect::kUnsupported) {
      diagnostics_.error(child.key_span, fmt::format("`{}` is not supported", child.key),
                         field->meaning);
      return false;
    }
    if (field->effect == Field::Effect::kNotModelled) {
      diagnostics_.warn(WarningCode::kNotModelled, child.key_span, path,
                        fmt::format("`{}` is not simulated", child.key), field->meaning);
    }
    child.is_inert = field->effect != Field::Effect::kSimulated;
    meaning_ = field->meaning;
    return check(child, field->shape, path);
  }

  void check_record(Node& node, const Record& record) {
    // A misspelt key is most likely the required one, and one mistake should be one error.
    const bool has_unknown = std::ranges::any_of(
        node.children, [&](const Node& child) { return record.exactly(child.key) == nullptr; });
    for (const Field& field : record.fields) {
      const Node* given = node.find(field.name);
      if (is_fragment_ || !field.is_required || (given != nullptr && !given->is_null())) continue;
      node.is_flawed = true;
      if (has_unknown && is_suggested_for_unknown(node, record, field)) continue;
      diagnostics_.error(node.place(), fmt::format("{} has no `{}`", title_of(node), field.name),
                         fmt::format("add `{}`: {}", field.name, describe(field.shape)));
    }
    check_children(node,
                   [&](Node& child, std::size_t) { return check_field(child, record, node.path); });
    for (const Field& field : record.fields) {
      if (field.default_json.empty() || node.find(field.name) != nullptr) continue;
      const SourceText source{.text = field.default_json};
      Node& added = node.put(field.name, parse_json(source, diagnostics_));
      mark_as_default(added, node.place());
      check(added, field.shape, path_to(node.path, field.name));
    }
  }

  static bool is_suggested_for_unknown(const Node& node, const Record& record, const Field& field) {
    return std::ranges::any_of(node.children, [&](const Node& child) {
      return record.exactly(child.key) == nullptr &&
             suggest(child.key, {field.name}).ends_with('?');
    });
  }

  Diagnostics& diagnostics_;
  bool is_fragment_;
  KeyAdvisor advisor_;
  std::string_view meaning_;  // Of the field that is being checked.
};

}  // namespace

const Record* record_of(const Shape& shape) {
  return shape.kind == Kind::kAction ? &shape.actions->any : shape.record;
}

const Shape& alternative_for(const Shape& shape, Node::Kind kind) {
  if (shape.kind != Kind::kEither) return shape;
  const auto found = std::ranges::find_if(shape.parts, [&](const Shape& part) {
    if (kind == Node::Kind::kList) return part.kind == Kind::kList;
    return (kind == Node::Kind::kObject) == part.is_object() && part.kind != Kind::kList;
  });
  if (found != shape.parts.end()) return *found;
  return kind == Node::Kind::kObject ? shape.parts.back() : shape.parts.front();
}

void respell(Node& node, const Shape& declared, Diagnostics& diagnostics) {
  const Shape& shape = alternative_for(declared, node.kind);
  if (shape.kind == Kind::kList && !node.is_list() && !node.is_null()) wrap_in_list(node);
  if (shape.kind == Kind::kObject && node.is_list() && node.children.size() < 2) unwrap_block(node);
  if (shape.kind == Kind::kList || shape.kind == Kind::kMap) {
    for (Node& child : node.children) respell(child, shape.parts[0], diagnostics);
  }
  const Record* record = record_of(shape);
  if (record == nullptr || !node.is_object()) return;
  flatten_groups(node, *record);
  for (Node& child : node.children) {
    const Field* field = record->spelled(child.key);
    if (field == nullptr) continue;
    if (child.key != field->name && node.find(field->name) != nullptr) {
      diagnostics.error(child.key_span,
                        fmt::format("`{}` is another spelling of `{}`, which is given too",
                                    child.key, field->name),
                        "keep one of the two");
    }
    child.key = field->name;
    respell(child, field->shape, diagnostics);
  }
}

void conform(Node& root, const Shape& shape, Diagnostics& diagnostics, const std::string& path,
             const KeyAdvisor& advisor) {
  Checker(diagnostics, false, advisor).check(root, shape, path);
}

void conform_fragment(Node& root, const Shape& shape, Diagnostics& diagnostics) {
  Checker(diagnostics, true).check(root, shape, "");
}

void warn_of_unread(const Node& root, Diagnostics& diagnostics) {
  for (const Node& child : root.children) {
    if (child.is_default || child.is_inert) continue;
    if (child.was_read) {
      warn_of_unread(child, diagnostics);
    } else {
      diagnostics.warn(
          WarningCode::kNoEffect, child.key_span, child.path,
          fmt::format("`{}` has no effect here", child.key),
          child.key == "until" && root.find("do") != nullptr
              ? "`until` ends an `every`; a fault's length is `for`"
              : "it does not go with the fields beside it; remove it, or change those");
    }
  }
}

}  // namespace fleetsim::input
