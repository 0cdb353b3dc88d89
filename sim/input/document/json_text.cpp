#include "sim/input/document/json_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "sim/base/limits.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::input {
namespace {

using Json = nlohmann::ordered_json;

/// Lets the builder see how far the parser has read, since JSON values carry no position.
struct TrackingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  TrackingIterator& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const TrackingIterator& other) const { return *at == *other.at; }
};

/// The first position from `at` that is not white space, a comment, a comma or a colon.
std::size_t skip_filler(std::string_view text, std::size_t at) {
  while (at < text.size()) {
    if (text.substr(at, 2) == "//") {
      at = text.find_first_of("\r\n", at);
    } else if (text.substr(at, 2) == "/*") {
      at = std::min(text.find("*/", at + 2), text.size()) + 2;
    } else if (text[at] == ',' || text[at] == ':' || static_cast<unsigned char>(text[at]) <= ' ') {
      ++at;
    } else {
      return at;
    }
  }
  return text.size();
}

std::string syntax_help(std::string_view between, std::string_view rest) {
  if (rest.empty()) return "the file ends too early; check that every { and [ is closed";
  const bool after_comma = between.find(',') != std::string_view::npos;
  if (after_comma && (rest[0] == '}' || rest[0] == ']')) return "remove the comma before this";
  if (rest[0] == '\'' || rest.starts_with("\xE2\x80")) return "use straight double quotes";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity") || rest.starts_with("-Infinity")) {
    return "JSON has no NaN or Infinity; write a number, or null";
  }
  if (after_comma && rest[0] >= '0' && rest[0] <= '9')
    return "write a number without thousands separators, and with a point for decimals";
  if (rest.starts_with("\xEF\xBC")) return "replace this full-width mark with a plain one";
  if (rest[0] == '#') return "a comment starts with //";
  return "check the commas, colons, quotes and brackets here; a backslash in text is written \\\\";
}

/// Builds Nodes from nlohmann's SAX events.
class Builder {
 public:
  /// When counting, it drops each value as the next comes, so it can refuse a file that is over
  /// the limits without filling memory.
  enum class Purpose : std::uint8_t { kBuild, kCount };

  Builder(const Span& part, Diagnostics& diagnostics, Purpose purpose = Purpose::kBuild,
          IsUnneeded is_unneeded = nullptr)
      : source_(*part.source),
        diagnostics_(diagnostics),
        purpose_(purpose),
        is_unneeded_(std::move(is_unneeded)),
        token_end_(part.offset) {}

  Node build(std::size_t end) {
    reached_ = source_.text.data() + token_end_;
    base_ = token_end_;
    const char* last = source_.text.data() + end;
    Json::sax_parse(TrackingIterator{&reached_}, TrackingIterator{&last}, this,
                    Json::input_format_t::json, true, true);
    return std::move(root_);
  }

  bool null() { return drop_token() || add({}); }
  bool boolean(bool value) { return drop_token() || add(Node::flag(value)); }
  bool number_integer(std::int64_t value) { return number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return number(static_cast<double>(value)); }
  bool number_float(double value, const std::string&) { return number(value); }
  bool string(std::string& value) { return drop_token() || add(Node::of(value)); }
  static bool binary(Json::binary_t&) { return false; }
  bool start_object(std::size_t) { return drop_opening() || add(Node::object()); }
  bool start_array(std::size_t) { return drop_opening() || add(Node::list()); }
  bool end_array() { return drop_closing() || close(); }
  bool end_object() {
    if (drop_closing()) return true;
    report_repeated_keys(*open_.back());
    return close();
  }
  bool key(std::string& name) {
    if (drop_token()) return true;
    key_ = name;
    key_span_ = take_token(false);
    return true;
  }

  bool parse_error(std::size_t position, const std::string&, const Json::exception& error) {
    const std::string_view text = source_.text;
    const std::size_t start = skip_filler(text, token_end_);
    const std::size_t end = std::clamp(base_ + position, start, text.size());
    // The library's message begins with its own code and position, and may end with raw input.
    std::string_view reason = error.what();
    reason = reason.substr(reason.find(reason.find(" - ") != std::string::npos ? " - " : "] ") + 2);
    fail_at(span_of(start, end),
            fmt::format("not valid JSON: {}", trim(reason.substr(0, reason.find("; last read")))),
            syntax_help(text.substr(token_end_, start - token_end_), text.substr(start)));
  }

 private:
  Span span_of(std::size_t from, std::size_t until) const {
    return {&source_, static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(until - from)};
  }

  void pass_token(bool is_number) {
    const std::string_view text = source_.text;
    token_end_ = static_cast<std::size_t>(reached_ - text.data());
    // The parser reads one character past a number to see that it has ended.
    if (is_number && (text[token_end_ - 1] < '0' || text[token_end_ - 1] > '9')) --token_end_;
  }

  Span take_token(bool is_number) {
    const std::size_t start = skip_filler(source_.text, token_end_);
    pass_token(is_number);
    return span_of(start, token_end_);
  }

  // Each of these three passes over a token inside an unneeded value, and says whether it did.
  bool drop_token(bool is_number = false) {
    if (unneeded_depth_ == 0) return false;
    pass_token(is_number);
    return true;
  }

  bool drop_opening() {
    if (!drop_token()) return false;
    check_depth(open_.size() + unneeded_depth_++, span_of(token_end_ - 1, token_end_));
    return true;
  }

  /// The bracket that closes the unneeded value itself is not dropped.
  bool drop_closing() {
    if (unneeded_depth_ > 0) --unneeded_depth_;
    return drop_token();
  }

  bool number(double value) { return drop_token(true) || add(Node::of(value)); }

  static void check_depth(std::size_t depth, const Span& bracket) {
    if (depth <= kJsonDepthMax) return;
    fail_at(bracket, "this is nested " + over_limit(kJsonDepthMax, "levels"),
            "check for brackets that are opened and never closed");
  }

  bool add(Node node) {
    node.span = take_token(node.is_number());
    if (++values_ > kJsonValuesMax)
      fail_at(node.span, "the file is " + over_limit(kJsonValuesMax, "JSON values"),
              "export only what is simulated; a long series takes less room as CSV");
    Node* added = &root_;
    if (open_.empty()) {
      root_ = std::move(node);
    } else {
      if (open_.back()->is_object()) {
        node.key = std::move(key_);
        node.key_span = key_span_;
      }
      if (purpose_ == Purpose::kCount) open_.back()->children.clear();
      added = &open_.back()->children.emplace_back(std::move(node));
    }
    if (!added->is_container()) return true;
    open_.push_back(added);
    check_depth(open_.size(), added->span);
    if (is_unneeded_ && is_unneeded_(open_)) unneeded_depth_ = 1;
    return true;
  }

  bool close() {
    take_token(false);
    open_.pop_back();
    return true;
  }

  void report_repeated_keys(const Node& object) {
    std::vector<const Node*> members;
    for (const Node& child : object.children) members.push_back(&child);
    std::ranges::stable_sort(members, {}, &Node::key);
    for (std::size_t index = 1; index < members.size(); ++index) {
      if (members[index]->key != members[index - 1]->key) continue;
      diagnostics_.error(members[index]->key_span,
                         fmt::format("the key `{}` is repeated", members[index]->key),
                         "keep one of the two");
    }
  }

  const SourceText& source_;
  Diagnostics& diagnostics_;
  Purpose purpose_;
  IsUnneeded is_unneeded_;
  const char* reached_ = nullptr;
  /// Where the parser began, since its positions count from there.
  std::size_t base_ = 0;
  std::size_t token_end_;
  std::size_t values_ = 0;
  Node root_;
  std::vector<Node*> open_;
  /// How many brackets are open in an unneeded value, with its own.
  std::size_t unneeded_depth_ = 0;
  std::string key_;
  Span key_span_;
};

/// Each value but the outermost follows a comma or an opening bracket.
bool may_have_too_many_values(std::string_view text) {
  std::size_t values = 1;
  // The marks are few, so searching for each is several times faster than testing every byte.
  for (const char mark : {',', '[', '{'}) {
    for (auto at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at + 1))
      ++values;
  }
  return values > kJsonValuesMax;
}

Json to_library_json(const Node& node) {
  constexpr double kLargestExactInteger = 0x1p53;
  switch (node.kind) {
    case Node::Kind::kNull:
      return nullptr;
    case Node::Kind::kBoolean:
      return node.number != 0;
    case Node::Kind::kText:
      return node.text;
    case Node::Kind::kNumber:
      if (std::trunc(node.number) != node.number || std::abs(node.number) > kLargestExactInteger) {
        return node.number;
      }
      return static_cast<std::int64_t>(node.number);
    default:
      break;
  }
  if (node.is_list()) {
    Json list = Json::array();
    for (const Node& child : node.children) list.push_back(to_library_json(child));
    return list;
  }
  // The members are appended directly, since the library's insertion searches all the keys.
  Json::object_t members;
  members.reserve(node.children.size());
  for (const Node& child : node.children) members.emplace_back(child.key, to_library_json(child));
  return members;
}

}  // namespace

Node parse_json(const SourceText& source, Diagnostics& diagnostics) {
  return parse_needed_json(source, diagnostics, nullptr);
}

Node parse_needed_json(const SourceText& source, Diagnostics& diagnostics,
                       const IsUnneeded& is_unneeded) {
  if (trim(source.text).empty())
    fail_at({&source}, "the file is empty", "check the command that wrote it");
  if (may_have_too_many_values(source.text))
    Builder({&source}, diagnostics, Builder::Purpose::kCount).build(source.text.size());
  return Builder({&source}, diagnostics, Builder::Purpose::kBuild, is_unneeded)
      .build(source.text.size());
}

std::optional<Node> try_parse_json(const Span& part) {
  Diagnostics diagnostics;
  try {
    Node node = Builder(part, diagnostics).build(part.offset + part.length);
    diagnostics.stop_on_errors();
    return node;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string to_json(const Node& node, int indent) {
  return to_library_json(node).dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace fleetsim::input
