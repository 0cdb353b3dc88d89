#include "sim/import/draft/draft_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/controls.h"
#include "sim/base/text/text.h"
#include "sim/input/document/json_text.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::import {

using input::Node;

namespace {

constexpr std::size_t kDraftWidth = 100;

class DraftPrinter {
 public:
  explicit DraftPrinter(const Remarks& remarks) : remarks_(remarks) {}

  std::string print(const Node& root) {
    write(root, "", 0, "");
    return std::move(text_) + "\n";
  }

 private:
  static std::string label(const Node& parent, const Node& child) {
    return parent.is_object() ? input::to_json(Node::of(child.key)) + ": " : "";
  }

  /// Returns false once the line is too long.
  static bool append_inline(const Node& node, std::string& line) {
    if (!node.is_list() && !node.is_object()) {
      line += input::to_json(node);
      return line.size() < kDraftWidth;
    }
    line += node.is_list() ? '[' : '{';
    for (const Node& child : node.children) {
      line += (&child == node.children.data() ? "" : ", ") + label(node, child);
      if (!append_inline(child, line)) return false;
    }
    line += node.is_list() ? ']' : '}';
    return line.size() < kDraftWidth;
  }

  bool has_remarks_within(const std::string& path) const {
    return std::ranges::any_of(std::array{path + ".", path + "["}, [&](const std::string& inner) {
      const auto next = remarks_.lower_bound(inner);
      return next != remarks_.end() && next->first.starts_with(inner);
    });
  }

  void write_remarks(const std::string& path, std::size_t indent) {
    const auto found = remarks_.find(path);
    if (found == remarks_.end()) return;
    for (const std::string& remark : found->second) {
      const std::string safe = printable(remark);
      std::string line;
      for (const std::string_view word : input::split(safe, ' ')) {
        if (!line.empty() && indent + line.size() + word.size() + 3 > kDraftWidth)
          text_ += fmt::format("{:{}}//{}\n", "", indent, std::exchange(line, ""));
        line += fmt::format(" {}", word);
      }
      text_ += fmt::format("{:{}}//{}\n", "", indent, line);
    }
  }

  /// Writes a long list of numbers or pairs with as many to a line as fit.
  void write_flowing(const Node& list, std::size_t indent) {
    std::string line;
    for (const Node& child : list.children) {
      const std::string item = input::to_json(child) + (&child == &list.children.back() ? "" : ",");
      if (!line.empty() && indent + line.size() + item.size() >= kDraftWidth)
        text_ += fmt::format("{:{}}{}\n", "", indent, std::exchange(line, ""));
      line += (line.empty() ? "" : " ") + item;
    }
    text_ += fmt::format("{:{}}{}\n", "", indent, line);
  }

  void write(const Node& node, const std::string& path, std::size_t indent,
             const std::string& key) {
    write_remarks(path, indent);
    const std::string start = std::string(indent, ' ') + key;
    std::string line = start;
    if (((!path.empty() && !has_remarks_within(path)) || node.children.empty()) &&
        (append_inline(node, line) || node.children.empty())) {
      text_ += line;
      return;
    }
    text_ += start + (node.is_list() ? "[\n" : "{\n");
    if (node.is_list() && !node.children[0].is_object()) {
      write_flowing(node, indent + 2);
    } else {
      std::size_t index = 0;
      for (const Node& child : node.children) {
        write(child,
              node.is_list() ? fmt::format("{}[{}]", path, index) : input::path_to(path, child.key),
              indent + 2, label(node, child));
        text_ += ++index < node.children.size() ? ",\n" : "\n";
      }
    }
    text_ += std::string(indent, ' ') + (node.is_list() ? ']' : '}');
  }

  const Remarks& remarks_;
  std::string text_;
};

}  // namespace

std::string print_draft(const Node& root, const Remarks& remarks) {
  return escape_controls_in_json(DraftPrinter(remarks).print(root));
}

}  // namespace fleetsim::import
