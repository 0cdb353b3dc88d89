#include "sim/import/draft.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/json_text.h"
#include "sim/model/scenario.h"
#include "sim/model/shell_word.h"
#include "sim/model/text.h"

namespace fleetsim {
namespace {

using Remarks = std::map<std::string, std::vector<std::string>>;

constexpr std::size_t kDraftWidth = 100;

/// JSON with comments, with whatever fits on one line kept there.
class DraftPrinter {
 public:
  explicit DraftPrinter(const Remarks& remarks) : remarks_(remarks) {}

  std::string print(const Node& root) {
    write(root, "", 0, "");
    return std::move(text_) + "\n";
  }

 private:
  static std::string label(const Node& parent, const Node& child) {
    return parent.is_object() ? to_json(Node::of(child.key)) + ": " : "";
  }

  /// False once the line is too long.
  static bool append_inline(const Node& node, std::string& line) {
    if (node.kind < Node::Kind::kList) {
      line += to_json(node);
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
      for (const std::string_view word : split(safe, ' ')) {
        if (!line.empty() && indent + line.size() + word.size() + 3 > kDraftWidth)
          text_ += fmt::format("{:{}}//{}\n", "", indent, std::exchange(line, ""));
        line += fmt::format(" {}", word);
      }
      text_ += fmt::format("{:{}}//{}\n", "", indent, line);
    }
  }

  /// A long list of numbers or pairs fills its lines.
  void write_flowing(const Node& list, std::size_t indent) {
    std::string line;
    for (const Node& child : list.children) {
      const std::string item = to_json(child) + (&child == &list.children.back() ? "" : ",");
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
        write(child, node.is_list() ? fmt::format("{}[{}]", path, index) : path_to(path, child.key),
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

void Draft::remark(const std::string& path, const std::string& text) {
  std::vector<std::string>& remarks = remarks_[path];
  if (std::ranges::count(remarks, text) == 0) remarks.push_back(text);
}

void Draft::warn(Concern concern, const Resource& resource, const std::string& path,
                 const std::string& message, std::string help) {
  if (!path.empty()) remark(path, (concern == Concern::kImportGuess ? "Guess: " : "") + message);
  warnings_.push_back({.concern = concern,
                       .path = path,
                       .message = fmt::format("{}: {}", resource.address, message),
                       .help = std::move(help),
                       .file = resource.file});
}

void Draft::guess(const Resource& resource, const std::string& path, const std::string& message,
                  std::string_view example) {
  warn(Concern::kImportGuess, resource, path, message,
       "if that is wrong, change it with --set " + shell_word(fmt::format("{}={}", path, example)));
}

void Draft::skip(const Resource& resource, const std::string& why, std::string help) {
  remark("", fmt::format("Left out: {}, since {}", resource.address, why));
  warn(Concern::kImportSkipped, resource, "", "left out, since " + why, std::move(help));
}

std::vector<Diagnostic> Draft::finish(const std::string& file) {
  std::string list;
  for (const auto& [name, times] : passed_over_) {
    list += (list.empty() ? "" : ", ") + name + (times > 1 ? fmt::format(" ({})", times) : "");
  }
  if (!list.empty()) {
    remark("", "Not simulated: " + list);
    warnings_.push_back(
        {.concern = Concern::kImportSkipped,
         .message = "not simulated: " + list,
         .help = "costs such as disks and bandwidth can go in a configuration's `extra_price`",
         .file = file});
  }
  constexpr auto kOrder = words("start", "cloud", "launch_templates", "groups", "cluster",
                                "autoscaler", "node_pools", "timeline");
  std::ranges::stable_sort(root_.children, {}, [&](const Node& part) {
    return std::ranges::find(kOrder, part.key) - kOrder.begin();
  });
  return std::move(warnings_);
}

std::string Draft::print(bool with_comments) const {
  Node root = Node::object();
  root.put("version", Node::of(kFormatVersion));
  root.children.insert(root.children.end(), root_.children.begin(), root_.children.end());
  const Remarks none;
  return DraftPrinter(with_comments ? remarks_ : none).print(root);
}

}  // namespace fleetsim
