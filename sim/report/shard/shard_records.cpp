#include "sim/report/shard/shard_records.h"

namespace fleetsim::shard {
namespace {

Guess guess_named(const std::string& name) {
  for (const Guess guess : IdRange<Guess>(kGuessCount)) {
    if (describe(guess).name == name) return guess;
  }
  throw UnknownName(name);
}

double position_of_choice(Guess guess, const std::string& choice) {
  const std::vector<std::string_view>& choices = describe(guess).choices;
  const auto found = std::ranges::find(choices, choice);
  if (found == choices.end()) throw UnknownName(choice);
  return static_cast<double>(found - choices.begin());
}

}  // namespace

Json pack(const GuessSet& guesses) {
  Json list = Json::array();
  for (const Guess guess : IdRange<Guess>(kGuessCount)) {
    if (guesses[index_of(guess)]) list.push_back(describe(guess).name);
  }
  return list;
}

Json pack(const AssumptionValues& values) {
  Json named;
  for (const Guess guess : IdRange<Guess>(kGuessCount)) {
    const double value = values[index_of(guess)];
    named[std::string(describe(guess).name)] = describe(guess).kind == GuessInfo::Kind::kChoice
                                                   ? Json(format_guess(guess, value))
                                                   : json_number(value);
  }
  return named;
}

void unpack(const Json& json, GuessSet& guesses) {
  for (const Json& name : json) guesses.set(index_of(guess_named(name)));
}

void unpack(const Json& json, AssumptionValues& values) {
  for (const auto& item : json.items()) {
    const Guess guess = guess_named(item.key());
    values[index_of(guess)] = describe(guess).kind == GuessInfo::Kind::kChoice
                                  ? position_of_choice(guess, item.value())
                                  : item.value().get<double>();
  }
}

}  // namespace fleetsim::shard
