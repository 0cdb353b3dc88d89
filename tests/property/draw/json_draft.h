#pragma once

#include <fmt/core.h>

#include <string>
#include <type_traits>
#include <vector>

namespace fleetsim {

/// JSON text, built a piece at a time. Nothing is escaped.
class Draft {
 public:
  static Draft object() { return Draft("{}"); }
  static Draft list() { return Draft("[]"); }
  static Draft raw(std::string json) { return Draft(std::move(json)); }

  template <class Value>
  Draft& set(const std::string& key, const Value& value) {
    return append(text_of(key) + ": " + text_of(value));
  }
  template <class Value>
  Draft& add(const Value& value) {
    return append(text_of(value));
  }
  const std::string& text() const { return text_; }

 private:
  explicit Draft(std::string text) : text_(std::move(text)) {}

  Draft& append(const std::string& piece) {
    text_.insert(text_.size() - 1, text_.size() > 2 ? ", " + piece : piece);
    return *this;
  }

  static std::string text_of(const Draft& draft) { return draft.text_; }
  static std::string text_of(const std::string& word) { return '"' + word + '"'; }
  static std::string text_of(const std::vector<std::string>& words) {
    Draft all = list();
    for (const std::string& word : words) all.add(word);
    return all.text_;
  }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  static std::string text_of(Number number) {
    return fmt::format("{}", number);
  }

  std::string text_;
};

}  // namespace fleetsim
