#include "sim/api/explore/explorer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/api/commands/init.h"
#include "sim/api/explore/answers.h"
#include "sim/input/document/json_text.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim::api {

using input::Node;

namespace {

struct QuestionKind {
  std::string_view name;
  std::string (Answers::*answer)();
  /// A question replaces a page's earlier one on the same topic. A search shares the picture's,
  /// since a change of the settings makes its answer stale.
  std::string_view topic;
};

constexpr std::array kQuestionKinds{
    QuestionKind{"picture", &Answers::picture, "state"},
    QuestionKind{"cheapest", &Answers::cheapest, "state"},
    QuestionKind{"worst", &Answers::worst, "state"},
    QuestionKind{"why", &Answers::why, "why"},
    QuestionKind{"fields", &Answers::fields, "fields"},
    QuestionKind{"scenario", &Answers::scenario, "scenario"},
    QuestionKind{"report", &Answers::static_report, "report"},
};

std::string pipe_for(const ExploreRequest& request) {
  if (!request.inputs.paths.empty()) return "";
  const Provider* provider = request.importing.provider;
  return fmt::format("fleetsim init {}{} | ", kDefaultTemplate,
                     provider != nullptr ? " --provider " + std::string(provider->name) : "");
}

/// A template takes the place of standard input, as it does in the command that the page copies.
ExploreRequest with_a_path(ExploreRequest request) {
  if (request.inputs.paths.empty()) {
    request.inputs.paths = {"-"};
    request.inputs.provider.reset();
  }
  return request;
}

}  // namespace

Explorer::Explorer(ExploreRequest request, std::chrono::seconds time_limit)
    : pipe_(pipe_for(request)),
      request_(with_a_path(std::move(request))),
      input_(request_.inputs, request_.policies, request_.importing,
             pipe_.empty()
                 ? std::nullopt
                 : std::optional(template_text(kDefaultTemplate, request_.importing.provider))),
      time_limit_(time_limit),
      turns_(time_limit) {}

std::vector<std::string> Explorer::load(study::StudyListener& listener) {
  study::StudyContext context(input_.loader(), listener, {.strict = request_.strict});
  study::load_only_trial(context, request_.inputs);
  context.pass_on_loader_notes();
  return context.loader().paths();
}

Explorer::Answer Explorer::answer(const std::string& kind, const std::string& json) {
  if (kind == "version")
    return {Status::kAnswered, fmt::format(R"({{"version":{}}})", input_.version_on_disk())};
  const auto* known = std::ranges::find(kQuestionKinds, kind, &QuestionKind::name);
  if (known == kQuestionKinds.end()) return {Status::kUnknownQuestion, "{}"};

  bool is_reading_files = false;
  const auto refuse = [&](const std::string& message) {
    const Node reply =
        input::object_of({{"error", Node::of(message)},
                          {"isInFile", Node::flag(is_reading_files)},
                          {"version", Node::of(static_cast<double>(input_.version_read()))}});
    return Answer{Status::kBadInput, input::to_json(reply)};
  };
  std::optional<Turns::Turn> turn;
  try {
    const Question question = parse_question(json);
    turn.emplace(turns_, fmt::format("{} {}", known->topic, question.page), question.serial);
    if (turn->stop()) throw run::Interrupted();
    is_reading_files = true;
    input::Loader& loader = input_.loader();
    is_reading_files = false;
    // The page shows the warnings and notes itself.
    study::StudyListener silence;
    // A strict search would end at the first value that draws a warning.
    const bool is_strict = request_.strict && kind != "cheapest";
    study::StudyContext context(
        loader, silence, {.threads = request_.threads, .strict = is_strict, .stop = &turn->stop()});
    Answers answers(context, evaluations_, {request_.inputs, pipe_, input_.version_read()},
                    question);
    return {Status::kAnswered, (answers.*known->answer)()};
  } catch (const input::InputError& error) {
    return refuse(error.what());
  } catch (const OverLimit& error) {
    return refuse(input::render(error));
  } catch (const run::Interrupted&) {
    if (!turn || !turn->is_out_of_time()) return {Status::kAbandoned, R"({"isAbandoned":true})"};
    return refuse(input::render(
        {.message = "the answer is " + over_limit(index_of(time_limit_.count()), "seconds"),
         .help = "take fewer runs or a shorter duration, or use the command line"}));
  }
}

}  // namespace fleetsim::api
