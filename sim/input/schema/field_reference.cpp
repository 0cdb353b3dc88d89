#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/fields/fields.h"
#include "sim/input/schema/schema.h"

namespace fleetsim {
namespace {

class PageWriter {
 public:
  std::string write() {
    page_ =
        "# Scenario fields\n\n"
        "Printed by `fleetsim schema --format markdown`; do not edit it by hand. "
        "[Scenarios](scenarios.md) explains times, series, spellings and `extends`, and "
        "[the model](model.md) defines the rules cited here.\n";
    queue_.push_back(scenario_shape().record);
    // Writing a record queues those that it links to.
    std::size_t written = 0;
    while (written < queue_.size()) write_record(*queue_[written++]);
    return page_;
  }

 private:
  std::string link_to(const Record& record) {
    if (std::ranges::count(queue_, &record) == 0) queue_.push_back(&record);
    std::string anchor;
    for (const std::string_view word : split(record.title, ' '))
      anchor += (anchor.empty() ? "" : "-") + fold(word);
    return fmt::format("[{}](#{})", record.title, anchor);
  }

  std::string type_of(const Shape& shape) {
    switch (shape.kind) {
      case Shape::Kind::kObject:
        return link_to(present(shape.record));
      case Shape::Kind::kAction:
        return link_to(common_action_record());
      case Shape::Kind::kList:
        return "a list, each " + type_of(shape.parts[0]);
      case Shape::Kind::kMap:
        return "by name, each " + type_of(shape.parts[0]);
      case Shape::Kind::kEither:
        if (shape.label.empty())
          return type_of(shape.parts.front()) + ", or " + type_of(shape.parts.back());
        if (shape.parts.back().record != nullptr) return link_to(*shape.parts.back().record);
        break;
      default:
        break;
    }
    return describe(shape);
  }

  void write_table(const std::vector<Field>& fields) {
    page_ += "\n| Field | Value | Default | Meaning |\n|---|---|---|---|\n";
    for (const Field& field : fields) {
      if (field.effect != Field::Effect::kSimulated) continue;
      std::string standard = field.is_required ? "required" : "";
      if (!field.default_json.empty() && field.default_json != "{}")
        standard = "`" + field.default_json + "`";
      std::string type;
      for (const char letter : type_of(field.shape))
        type += letter == '|' ? "\\|" : std::string(1, letter);
      page_ += fmt::format("| `{}` | {} | {} | {} |\n", field.name, type, standard, field.meaning);
    }
    for (const auto& [effect, heading] :
         {std::pair{Field::Effect::kNone, "No effect"},
          {Field::Effect::kNotModelled, "Not simulated, with a warning"},
          {Field::Effect::kUnsupported, "Not supported"}}) {
      std::string names;
      for (const Field& field : fields) {
        if (field.effect == effect)
          names += fmt::format("{}`{}`", names.empty() ? "" : ", ", field.name);
      }
      if (!names.empty()) page_ += fmt::format("\n{}: {}.\n", heading, names);
    }
  }

  void write_actions() {
    for (const Verb verb : IdRange<Verb>(kCountOf<Verb>)) {
      std::vector<Field> own = action_record(verb).fields;
      own.erase(own.begin(), own.begin() + std::ssize(common_action_record().fields));
      if (own.empty()) continue;
      page_ += fmt::format("\n### `{}`\n", name_of(verb));
      if (verb == Verb::kUpdateNodePool) {
        page_ +=
            "\nAny of a [Node pool](#node-pool)'s fields from `instance_types` on. A block "
            "replaces the old one whole, and `null` removes it.\n";
      } else if (verb == Verb::kSet) {
        page_ +=
            "\nAny of a [Group](#group)'s fields from `min_size` to `server_groups`, and "
            "`configurations` to edit those in "
            "place. `\"desired_capacity\": null` switches it off.\n";
      } else {
        write_table(own);
      }
    }
  }

  void write_record(const Record& record) {
    page_ += fmt::format("\n## {}\n", record.title);
    if (&record == &launch_template_record()) {
      page_ += "\nThe fields of a [Configuration](#configuration), and:\n";
      write_table(
          {present(record.exactly("versions")), present(record.exactly("default_version"))});
    } else if (record.title == "Configuration change") {
      page_ += "\nThe fields of a [Configuration](#configuration) that differ.\n";
    } else {
      write_table(record.fields);
    }
    if (&record == &common_action_record()) write_actions();
  }

  std::string page_;
  std::vector<const Record*> queue_;
};

}  // namespace

std::string field_reference() { return PageWriter().write(); }

}  // namespace fleetsim
