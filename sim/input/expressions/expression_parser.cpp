#include "sim/input/expressions/expression_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::input {
namespace {

bool is_word_letter(char letter) {
  return letter == '_' || is_ascii_digit(letter) || is_ascii_letter(letter);
}

const char* help_for_left_over(char first) {
  if (first == '=') return "write `==` to compare";
  if (first == ',')
    return "write a number without thousands separators, and with a point for decimals";
  if (first == '%')
    return "leave the sign out: `utilization` is in percent already, and 1% of a ratio is 0.01";
  return "join the parts with an operator, such as `>=`, `and` or `or`";
}

/// Recursive descent, loosest first: or, and, not, comparison, sum, product, sign, atom.
class Parser {
 public:
  Parser(const Node& node, const SelectorNames& selectors)
      : node_(node), text_(node.text), selectors_(selectors) {}

  Expression parse(Wanted wanted) {
    const TermId root = parse_or();
    if (skip_spaces() < text_.size()) {
      fail(at_, text_.size(), "this is left over after the expression",
           help_for_left_over(text_[at_]));
    }
    if (wanted == Wanted::kCondition) require(root, true, 0);
    expression_.terms[root].text = trim(text_);
    return std::move(expression_);
  }

 private:
  /// Where a part of the expression stands in its file. Escapes shift the positions, so a text that
  /// has any is pointed at as a whole.
  Span span_of(std::size_t from, std::size_t until) const {
    const Span& whole = node_.span;
    const std::size_t quotes = whole.length - text_.size();
    if (quotes != 0 && quotes != 2) return whole;
    return {whole.source, static_cast<std::uint32_t>(whole.offset + quotes / 2 + from),
            static_cast<std::uint32_t>(until - from)};
  }
  [[noreturn]] void fail(std::size_t from, std::size_t until, std::string message,
                         std::string help) const {
    fail_at(span_of(from, until), std::move(message), std::move(help));
  }

  std::size_t skip_spaces() {
    while (at_ < text_.size() && static_cast<unsigned char>(text_[at_]) <= ' ') ++at_;
    return at_;
  }
  bool take(std::string_view token) {
    const std::size_t end = skip_spaces() + token.size();
    const bool runs_on =
        is_word_letter(token[0]) && end < text_.size() && is_word_letter(text_[end]);
    if (text_.substr(at_, token.size()) != token || runs_on) return false;
    at_ = end;
    return true;
  }
  void expect(std::string_view token) {
    if (!take(token))
      fail(at_, at_ + 1, fmt::format("expected `{}` here", token),
           "write it as in max(in_service{zone=a}) >= 2");
  }
  template <class Accepts>
  Word take_while(Accepts accepts) {
    const std::size_t from = at_;
    while (at_ < text_.size() && accepts(text_[at_])) ++at_;
    return {text_.substr(from, at_ - from), span_of(from, at_)};
  }

  void require(TermId id, bool condition, std::size_t from) const {
    const Term& term = expression_.terms[id];
    if (term.is_condition() == condition) return;
    const std::size_t start =
        std::min(text_.find(term.text, from), text_.size() - term.text.size());
    fail(start, start + term.text.size(),
         fmt::format("`{}` is a {}, where a {} is needed", term.text,
                     condition ? "number" : "condition", condition ? "condition" : "number"),
         condition ? fmt::format("compare it with something, as in `{} > 0`", term.text)
                   : "join conditions with `and` or `or`, or measure one with seconds(...)");
  }

  TermId add(Term term, std::size_t from) {
    if (expression_.terms.size() == kTermsMax) {
      fail(0, text_.size(), "the expression is " + over_limit(kTermsMax, "terms"), "split it up");
    }
    // In arithmetic a condition counts as 0 or 1, and its mean is the share of time that it holds.
    const bool takes_either = is_any_of(term.operation, Operation::kAdd, Operation::kSubtract,
                                        Operation::kMultiply, Operation::kDivide, Operation::kMean);
    if (!term.is_leaf() && !takes_either) {
      const bool of_conditions =
          is_any_of(term.operation, Operation::kAnd, Operation::kOr, Operation::kNot,
                    Operation::kSeconds, Operation::kLongest);
      require(term.left, of_conditions, from);
      require(term.right, of_conditions, from);
    }
    term.text = trim(text_.substr(from, at_ - from));
    return expression_.terms.add(std::move(term));
  }

  using Operators = std::initializer_list<std::pair<std::string_view, Operation>>;

  TermId parse_chain(TermId (Parser::*operand)(), Operators operators) {
    const std::size_t from = skip_spaces();
    TermId left = (this->*operand)();
    while (true) {
      const auto* found =
          std::ranges::find_if(operators, [&](const auto& each) { return take(each.first); });
      if (found == operators.end()) return left;
      const TermId right = (this->*operand)();
      left = add({found->second, left, right}, from);
    }
  }

  TermId parse_or() {
    return parse_chain(&Parser::parse_and, {{"or", Operation::kOr}, {"||", Operation::kOr}});
  }
  TermId parse_and() {
    return parse_chain(&Parser::parse_not, {{"and", Operation::kAnd}, {"&&", Operation::kAnd}});
  }
  TermId parse_sum() {
    return parse_chain(&Parser::parse_product,
                       {{"+", Operation::kAdd}, {"-", Operation::kSubtract}});
  }
  TermId parse_product() {
    return parse_chain(&Parser::parse_atom,
                       {{"*", Operation::kMultiply}, {"/", Operation::kDivide}});
  }

  TermId nested(TermId (Parser::*part)()) {
    if (++depth_ > kExpressionDepthMax)
      fail(at_, at_ + 1, "the expression is nested " + over_limit(kExpressionDepthMax, "levels"),
           "simplify it");
    const TermId id = (this->*part)();
    --depth_;
    return id;
  }

  TermId parse_not() {
    const std::size_t from = skip_spaces();
    if (!take("not")) return parse_comparison();
    const TermId operand = nested(&Parser::parse_not);
    return add({Operation::kNot, operand, operand}, from);
  }

  TermId parse_comparison() {
    const std::size_t from = skip_spaces();
    const TermId left = parse_sum();
    for (const Comparison comparison : IdRange<Comparison>(kCountOf<Comparison>)) {
      if (!take(name_of(comparison))) continue;
      const TermId right = parse_sum();
      return add({.operation = Operation::kCompare,
                  .left = left,
                  .right = right,
                  .comparison = comparison},
                 from);
    }
    return left;
  }

  TermId parse_atom() {
    const std::size_t from = skip_spaces();
    if (take("(")) {
      const TermId inner = nested(&Parser::parse_or);
      expect(")");
      return inner;
    }
    if (take("-")) {
      const TermId zero = add({}, from);
      return add({Operation::kSubtract, zero, nested(&Parser::parse_atom)}, from);
    }
    if (from < text_.size() && (text_[from] == '.' || is_ascii_digit(text_[from])))
      return parse_literal();
    const Word name = take_while(is_word_letter);
    if (name.text.empty())
      fail(from, from + 1, "expected a metric, a number or a function here",
           "write it as in in_service >= 2");
    return take("(") ? parse_call(name, from) : parse_selector(name, from);
  }

  TermId parse_literal() {
    const std::size_t from = at_;
    const Word word = take_while([this](char letter) {
      const bool exponent_sign = (letter == '-' || letter == '+') && (text_[at_ - 1] | ' ') == 'e';
      return is_word_letter(letter) || letter == '.' || exponent_sign;
    });
    if (const std::optional<double> number = parse_number(word.text))
      return add({.number = *number}, from);
    if (const std::optional<Duration> time = parse_duration(word.text)) {
      // A latency may be compared with less than a millisecond.
      const double exact = present(parse_seconds(word.text));
      return add({.number = order_of(exact, to_seconds(*time)) == 0 ? to_seconds(*time) : exact},
                 from);
    }
    fail_at(word.span, fmt::format("`{}` is neither a number nor a time", word.text),
            word.text.ends_with('M') ? "write 5m for minutes, or 5e6 for millions"
                                     : "write it as in 12, 0.5, 90s or 1h30m");
  }

  TermId parse_call(const Word& name, std::size_t from) {
    const auto* found = std::ranges::find(kFunctionNames, name.text);
    if (found == kFunctionNames.end()) {
      fail_at(name.span, fmt::format("unknown function `{}`", name.text),
              suggest(name.text, names_in(kFunctionNames)));
    }
    const TermId operand = nested(&Parser::parse_or);
    Term call{kFunctions[index_of(found - kFunctionNames.begin())].operation, operand, operand};
    if (take(",")) call.window = parse_window(name);
    expect(")");
    return add(std::move(call), from);
  }

  /// It must have a unit, since `max(x, 5)` is more likely meant as the larger of two numbers.
  Duration parse_window(const Word& function) {
    const std::size_t from = skip_spaces();
    const Word word = take_while([](char letter) { return letter != ')' && letter != ','; });
    const std::optional<Duration> window =
        parse_number(word.text) ? std::nullopt : parse_duration(word.text);
    if (window && *window >= kSecond) return std::min(*window, 2 * kDurationMax);
    fail(from, std::max(at_, from + 1),
         fmt::format("the second argument of `{}` must be a time of at least 1s", function.text),
         fmt::format("it is the length of a sliding window, as in {}(..., 5m)", function.text));
  }

  Word take_label_value() {
    for (const std::string_view quote : {"\"", "'"}) {
      if (!take(quote)) continue;
      const Word value = take_while([&](char letter) { return letter != quote[0]; });
      expect(quote);
      return value;
    }
    Word value = take_while([](char letter) { return letter != ',' && letter != '}'; });
    value.text = trim(value.text);
    return value;
  }

  TermId parse_selector(const Word& name, std::size_t from) {
    const std::optional<Metric> metric = from_name<Metric>(name.text);
    if (!metric)
      fail_at(name.span, fmt::format("unknown metric `{}`", name.text),
              suggest(name.text, names_in(names(Metric{}))));
    Selector selector{*metric};
    if (take("{") && !take("}")) {
      do {
        skip_spaces();
        const Word label = take_while(is_word_letter);
        expect("=");
        selectors_.add_label(selector, label, take_label_value());
      } while (take(","));
      expect("}");
    }
    const std::string_view whole = trim(text_.substr(from, at_ - from));
    selectors_.require_match(selector, {whole, span_of(from, from + whole.size())});
    return add({.operation = Operation::kSelector, .selector = selector}, from);
  }

  const Node& node_;
  std::string_view text_;
  const SelectorNames& selectors_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  Expression expression_;
};

}  // namespace

Expression parse_expression(const Node& text, const SelectorNames& names, Wanted wanted) {
  return Parser(text, names).parse(wanted);
}

}  // namespace fleetsim::input
