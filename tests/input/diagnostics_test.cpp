#include "tests/input/loading.h"

namespace fleetsim {
namespace {

std::vector<input::Diagnostic> errors_in_text(const std::string& text) {
  return errors_from([&] { load_files({{"bad.json", text}}); });
}

std::vector<input::Diagnostic> errors_in_condition(const std::string& condition) {
  return errors_in_text("{\"extends\": \"plain.json\", \"expect\": [{\"always\":\n\"" + condition +
                        "\"}]}");
}

TEST(Diagnostics, EveryErrorComesAtOnceInOrderWithItsPlace) {
  const auto errors = errors_in_text(R"({"extends": "plain.json",
"duraton": "2h",
"groups": {"web": {"multi_az_policy": "BALANCED"}},
"timeline": [{"at": "1h", "do": "zone_outage", "zone": "c"},
{"at": "9h", "do": "rebalance"}],
"expect": [{"always": "in_servce > 1"}]})");
  const std::vector<std::tuple<int, int, std::string>> wanted{
      {2, 1, "did you mean `duration`?"},
      {3, 39, "did you mean `BALANCE`?"},
      {4, 56, "choose from `a`, `b`"},
      {5, 8, "3h"},
      {6, 24, "did you mean `in_service`?"}};
  ASSERT_EQ(errors.size(), wanted.size());
  for (std::size_t index = 0; index < errors.size(); ++index) {
    const auto& [line, column, words] = wanted[index];
    EXPECT_EQ(errors[index].file, "bad.json");
    EXPECT_EQ(std::pair(errors[index].line, errors[index].column), std::pair(line, column));
    EXPECT_TRUE(is_one_error({errors[index]}, words));
  }
}

TEST(Diagnostics, ColumnsCountCharactersAndLinesMayEndInAnyWay) {
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    const auto errors =
        errors_in_text(R"({"extends": "plain.json",)" + ending + R"("name": "杭州", "sead": 1})");
    ASSERT_TRUE(is_one_error(errors, "did you mean `seed`?"));
    EXPECT_EQ(std::pair(errors[0].line, errors[0].column), std::pair(2, 15));
  }
}

TEST(Diagnostics, BrokenJsonGetsItsRemedy) {
  for (const auto& [text, words] :
       NamedTexts{{R"({"seed": 1,})", "remove the comma"},
                  {R"({"seed": 1)", "ends too early"},
                  {R"({'seed': 1})", "straight double quotes"},
                  {R"({"seed": NaN})", "no NaN or Infinity"},
                  {"{# why\n}", "a comment starts with //"},
                  {R"({"extends": "plain.json", "seed": 1, "seed": 2})", "seed"},
                  {"[]", "must be a JSON object"}}) {
    EXPECT_TRUE(is_one_error(errors_in_text(text), words)) << text;
  }
}

TEST(Diagnostics, TextThatIsNoScenarioIsNamedForWhatItIs) {
  const auto refusal_of = [](const std::string& bytes) -> std::string {
    try {
      return input::decode_source("file", bytes).text;
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  };
  EXPECT_NE(refusal_of("```json\n{}\n```").find("Markdown fence"), std::string::npos);
  EXPECT_NE(refusal_of("PK\x03\x04").find("workbook"), std::string::npos);
}

TEST(Diagnostics, ABadExpressionPointsAtItsBadPart) {
  // The condition begins in column 2.
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"in_service = 2", 13, "write `==`"},
      {"in_service", 2, "is a number, where a condition is needed"},
      {"1 < total < 3", 12, "left over"},
      {"maximum(total) > 1", 2, "unknown function `maximum`"},
      {"max(total > 1) > 1", 6, "is a condition, where a number is needed"},
      {"seconds(total) > 1", 10, "is a number, where a condition is needed"},
      {"total > 5x", 10, "neither a number nor a time"},
      {"(total > 1", 12, "expected `)`"},
      {"total{zon=a} > 1", 8, "did you mean `zone`?"},
      {"desired{zone=a} > 1", 10, "`desired` has no label `zone`"},
      {"total{zone=a,zone=b} > 1", 15, "given twice"}};
  for (const auto& [condition, column, words] : cases) {
    const auto errors = errors_in_condition(condition);
    ASSERT_TRUE(is_one_error(errors, words)) << condition;
    EXPECT_EQ(errors[0].column, column) << condition;
  }
}

TEST(Diagnostics, AnEndlessExpressionIsRefusedWithoutACrash) {
  EXPECT_TRUE(is_one_error(errors_in_condition(std::string(100'000, '(')), "nested over"));
  EXPECT_TRUE(is_one_error(errors_in_condition(std::string(100'000, '-')), "nested over"));
}

TEST(Diagnostics, ASelectorThatCanMatchNothingIsQuoted) {
  for (const auto& [selector, words] :
       NamedTexts{{"total{zone=c}", "`zone=c` matches nothing"},
                  {"total{group=wbe}", "did you mean `web`?"},
                  {"refreshes{status=Sucessful}", "did you mean `Successful`?"},
                  {"total{zone=b}", "`total{zone=b}` can match nothing"},
                  {"total{instance_type=spare}", "matches nothing"},
                  {"total{market=subscription}", "can match nothing"},
                  {"refresh_pauses{checkpoint=25}", "can match nothing"},
                  {"unserved", "give the group a `load`"}}) {
    EXPECT_TRUE(is_one_error(errors_in_condition(selector + " == 0"), words)) << selector;
  }
}

TEST(Diagnostics, ASelectorMayNameWhatOnlyTheTimelineBrings) {
  EXPECT_EQ(errors_in_text(R"({"extends": "plain.json", "timeline": [
    {"at": "1h", "do": "set", "zones": ["a", "b"]},
    {"at": "2h", "do": "start_refresh", "desired_configuration_image_id": "new",
     "checkpoints": [25, 100]}],
    "expect": [{"finally": "total{zone=b,image=new} >= refresh_pauses{checkpoint=25}"}]})")
                .size(),
            0U);
}

TEST(Diagnostics, AWindowMustLieInTheRunAndFitItsKind) {
  for (const auto& [fields, words] : NamedTexts{
           {R"("eventually": "total > 0", "by": "4h")", "3h"},
           {R"("always": "total > 0", "from": "2h", "until": "1h")", "ends before it begins"},
           {R"("always": "total > 0", "by": "1h")", "`by` does not go with `always`"},
           {R"("that": "total > 0")", "`at`"},
           {R"("always": "total > 0", "finally": "total > 0")", "cannot be combined"}}) {
    EXPECT_TRUE(is_one_error(
        errors_in_text(R"({"extends": "plain.json", "expect": [{)" + fields + "}]}"), words));
  }
}

}  // namespace
}  // namespace fleetsim
