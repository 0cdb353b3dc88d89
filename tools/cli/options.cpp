#include "tools/cli/options.h"

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <thread>

#include "sim/api/commands/init.h"
#include "sim/api/providers.h"
#include "sim/import/terraform/folder.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/document/spelling.h"
#include "tools/cli/completion.h"
#include "tools/cli/flag_values.h"

namespace fleetsim::cli {

using input::InputError;

namespace {

constexpr const char* kFooter =
    "`-` stands for standard input or output. The manual, docs/, and more scenarios are in the\n"
    "checkout or in an installation's share/fleetsim.\n"
    "Exit status: 0 fine, 1 an expectation failed, 2 bad input or usage, 3 out of memory or\n"
    "internal error, 130 interrupted.";

/// The first line of most examples, so that they work in an empty folder.
constexpr std::string_view kWebTier = "fleetsim init > web.json";

std::string examples_under(std::string_view heading, const input::Names& lines) {
  return lines.empty() ? "" : fmt::format("{}:\n  {}\n\n", heading, fmt::join(lines, "\n  "));
}

int usable_cores() {
#ifdef CPU_COUNT
  // A batch scheduler such as Slurm gives a job only some of the machine's cores.
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

/// Declares one command's flags.
class Command {
 public:
  /// `examples` run in this order in an empty folder. `on_own_files` need what only a user has.
  Command(CLI::App& app, Options& options, const char* name, const char* purpose,
          const input::Names& examples, const input::Names& on_own_files = {})
      : command_(*app.add_subcommand(name, purpose)), options_(options) {
    command_.footer(examples_under("Examples", examples) +
                    examples_under("With files of your own", on_own_files) + kFooter);
  }

  Command& reports() {
    const bool has_rows =
        is_any_of(command_.get_name(), "run", "test", "compare", "optimize", "drill", "merge");
    choice("--format", options_.format, has_rows ? "text|json|markdown|csv" : "text|json|markdown",
           "The form of the result");
    choice("--color", options_.colour, "auto|always|never", "Whether to colour it");
    return *this;
  }

  /// `form` is FILE, or PATH if a folder will do. By default there may be any number.
  Command& paths(const char* form, const char* meaning, int most = -1) {
    positional(form, meaning, most)->required();
    return reports();
  }

  Command& initialises() {
    const std::string form = fmt::format("{}", fmt::join(api::template_names(), "|"));
    const std::string meaning = fmt::format("Its name ({})", api::kDefaultTemplate);
    CLI::Option* name =
        text("TEMPLATE", form.c_str(), meaning.c_str(),
             [&options = options_](const std::string& given) { options.template_name = given; });
    command_.add_flag("--list", options_.lists_templates, "Name the templates")->excludes(name);
    return takes_provider("Whose template (alibaba)");
  }

  Command& explores() {
    constexpr std::uint64_t kPortMax = 65535;
    positional("FILE", "Anything that `run` takes; without it, a template", 1);
    number("--port", "The port on 127.0.0.1; 0 picks a free one", 0, kPortMax,
           [&options = options_](std::uint64_t port) { options.port = static_cast<int>(port); });
    return *this;
  }

  Command& optimises() {
    Options& options = options_;
    CLI::Option* least = text("--minimize", "EXPRESSION", "Another aim than cost",
                              [&options](const std::string& aim) { options.objective = aim; });
    text("--maximize", "EXPRESSION", "Find the most of this that still passes",
         [&options](const std::string& aim) {
           options.objective = aim;
           options.maximises = true;
         })
        ->excludes(least);
    number("--budget", "How many runs to search for", 1, kStudyRunsMax,
           [&options](std::uint64_t runs) { options.search_budget = runs; });
    return *this;
  }

  CLI::Option* choice(const char* flag, std::string& value, const char* form, const char* meaning) {
    return text(flag, form, meaning, [=, &value](const std::string& given) {
      const input::Names choices = input::split(form, '|');
      const auto found = std::ranges::find(choices, input::fold(given));
      if (found == choices.end())
        throw InputError(fmt::format("{} cannot be `{}`", flag, given),
                         input::suggest(given, choices));
      value = *found;
    });
  }

  Command& reads() {
    repeated(
        "--set", options_.inputs.settings, "PATH=VALUE",
        "Override a field, as in groups.web.max_size=40 or, if only one place has it, max_size=40");
    repeated("--with", options_.inputs.fragments, "FILE", "Lay a scenario fragment over the input");
    return reads_importable_files();
  }

  Command& reads_importable_files() {
    // Both go into one list as they are parsed, since a later one wins.
    auto& variables = options_.inputs.variables;
    text("--var", "NAME=VALUE", "Set a Terraform variable, or override a stand-in",
         [&variables](const std::string& given) {
           // The text is not quoted, as it may be a secret.
           if (given.find('=') == std::string::npos || given.starts_with('='))
             throw InputError("--var needs a name and a value", "write it as in --var max_size=12");
           variables.push_back({.text = given});
         })
        ->trigger_on_parse();
    text("--var-file", "FILE", "Read Terraform variables from this file",
         [&variables](const std::string& given) {
           variables.push_back({.is_file = true, .text = given});
         })
        ->trigger_on_parse();
    return takes_provider("Whose groups to import, if the files hold both").reads_files();
  }

  Command& takes_provider(const char* meaning) {
    static const std::string form = [] {
      input::Names names;
      for (const Provider* provider : api::providers()) names.push_back(provider->name);
      return fmt::format("{}", fmt::join(names, "|"));
    }();
    text("--provider", form.c_str(), meaning, [&options = options_](const std::string& given) {
      const auto found = std::ranges::find(api::providers(), input::fold(given), &Provider::name);
      if (found == api::providers().end())
        throw InputError(fmt::format("--provider cannot be `{}`", given),
                         input::suggest(given, input::split(form, '|')));
      options.provider = options.importing.provider = *found;
      options.inputs.provider = (*found)->name;
    });
    return *this;
  }

  Command& measures() {
    repeated("--metric", options_.inputs.metrics, "EXPRESSION",
             "Report this too, as in zone_skew or 'spot=cost{market=spot}', which names it");
    return *this;
  }

  Command& reads_files() {
    command_.add_flag("--strict", options_.strict,
                      "Warnings are errors, but for the scenario's `allow` list");
    command_
        .add_option("--encoding", options_.inputs.encoding,
                    "Of the files that are not UTF-8, as in windows-1252")
        ->type_name("NAME");
    return *this;
  }

  Command& simulates() {
    number("--seed", "The random seed", 0, kSeedMax,
           [&options = options_](std::uint64_t seed) { options.inputs.seed = seed; });
    number("--runs", "How many runs, each with its own random numbers", 1, kRunsMax,
           [&options = options_](std::uint64_t runs) {
             options.inputs.runs = static_cast<int>(runs);
           });
    number("--jobs", "How many threads (all cores)", 1, kThreadsMax,
           [&options = options_](std::uint64_t jobs) { options.threads = static_cast<int>(jobs); });
    return reads();
  }

  Command& replays() {
    number(
        "--run", "Replay only this run, counting from 1", 1, kRunNumberMax,
        [&options = options_](std::uint64_t run) { options.inputs.run = static_cast<int>(run); });
    command_.get_option("--run")->excludes("--runs");
    command_
        .add_option("--zone", options_.inputs.zone,
                    R"(The one zone that "zone": "each" stands for)")
        ->type_name("ZONE");
    return *this;
  }

  Command& records() {
    file("--events", options_.events_file, "Write the worst run's events as JSON Lines");
    return file("--series", options_.series_file, "Write the worst run's metrics as CSV");
  }

  Command& shards() {
    command_
        .add_option_function<std::string>(
            "--shard",
            [&options = options_](const std::string& text) { options.shard = parse_shard(text); },
            "Run part K of N, and print it for `merge`")
        ->type_name("K/N");
    return *this;
  }

  Command& across() {
    command_
        .add_option("--across", options_.inputs.cases, "Lay the input over each of these scenarios")
        ->type_name("PATH");
    return *this;
  }

  Command& varies() {
    repeated("--vary", options_.inputs.variations, "PATH=A,B",
             "Try these values, or a range such as 0..100:10");
    return across();
  }

  Command& junit() { return file("--junit", options_.junit_file, "Write JUnit XML"); }

  Command& html() { return file("--html", options_.html_file, "Write a report with charts"); }

  Command& asks() {
    Options& options = options_;
    CLI::Option* instance = text("--instance", "NAME", "Why it came and went",
                                 [&options](const std::string& name) { options.instance = name; });
    CLI::Option* moment = text("--at", "TIME", "How the groups stand, and what holds them back",
                               [&options](const std::string& time) { options.moment = time; });
    instance->excludes(moment);
    expectation("This expectation, by name or number (all that fail)")->excludes(instance, moment);
    return *this;
  }

  Command& hunts() {
    constexpr std::uint64_t kFaultsMax = 8;
    Options& options = options_;
    study::HuntBudget& budget = options.hunt;
    number("--budget", "How many runs to search for (2000)", 1, kRunsMax,
           [&budget](std::uint64_t runs) { budget.runs = runs; });
    number("--faults", "How many faults to add at most (2)", 1, kFaultsMax,
           [&budget](std::uint64_t faults) { budget.faults = faults; });
    text("--kinds", "A,B",
         "Of zone_outage, stock_out, spot_reclaim, fail_instances (these four), bad_release",
         [&budget](const std::string& kinds) { budget.kinds = parse_kinds(kinds); });
    number("--zones", "How many zones may suffer at once (1)", 1, kZonesMax,
           [&budget](std::uint64_t zones) { budget.zones = zones; });
    text("--longest", "TIME", "The longest outage or shortage (1h)",
         [&budget](const std::string& time) {
           budget.longest = parse_length("--longest", time, kSecond);
         });
    text("--rest", "TIME", "The time to recover before another zone is struck (15m)",
         [&options](const std::string& time) { options.rest = parse_length("--rest", time, {}); });
    expectation("Only this expectation, by name or number");
    command_.add_flag("--blind", budget.is_blind, "Draw every fault at random, for comparison");
    return file("--out", options.out_file, "Save what is found as a scenario");
  }

  Command& imports() {
    import::ImportOptions& import = options_.importing;
    command_.add_option("--group", import.group, "The group that CloudMonitor samples are of")
        ->type_name("NAME");
    command_.add_option("--metric-name", import.metric_name, "Their metric (CpuUtilization)")
        ->type_name("NAME");
    command_.add_option("--statistic", import.statistic, "Their key to read (Average)")
        ->type_name("KEY");
    command_
        .add_option("--instance-type", import.instance_type,
                    "The type that a DescribePrice response is for")
        ->type_name("TYPE");
    number("--price-hours", "The instance-hours that it is for (1)", 1, kRunsMax,
           [&import](std::uint64_t hours) { import.price_hours = static_cast<double>(hours); });
    return reads_importable_files();
  }

  Command& drills() {
    file("--before", options_.inputs.before, "Compare with this folder, state or other input");
    command_
        .add_option("--base", options_.inputs.base, "Compare a folder with itself at this git ref")
        ->check(CLI::Validator(
            [](const std::string& ref) { return ref.empty() ? "the ref is empty" : ""; }, ""))
        ->type_name("REF")
        ->excludes("--before");
    repeated("--group", options_.drill.groups, "NAME",
             "Drill only this group, node pool or workload/NAME");
    choice("--fail-on", options_.fail_on, "worse|expect|never",
           "What fails it (expect); worse includes a failed expectation");
    repeated("--accept", options_.drill.accepted, "GROUP:DRILL",
             "Findings that do not fail; either half may be *");
    text("--tolerance", "PERCENT", "How much lower or slower is not yet worse (0)",
         [&options = options_](const std::string& percent) {
           options.drill.tolerance = parse_percentage("--tolerance", percent) / 100;
         });
    return *this;
  }

  CLI::App& parser() { return command_; }

 private:
  CLI::Option* positional(const char* form, const char* meaning, int most) {
    return command_.add_option(form, options_.inputs.paths, meaning)
        ->expected(1, most)
        ->allow_extra_args(most != 1)
        ->type_name("");
  }

  CLI::Option* text(const char* flag, const char* form, const char* meaning,
                    const std::function<void(const std::string&)>& store) {
    return command_.add_option_function<std::string>(flag, store, meaning)->type_name(form);
  }

  CLI::Option* expectation(const char* meaning) {
    return text("--expect", "NAME", meaning,
                [&options = options_](const std::string& name) { options.expectation = name; });
  }

  void repeated(const char* flag, std::vector<std::string>& values, const char* form,
                const char* meaning) {
    // Each is taken whole: CLI11 would split one that looks like [a,b].
    command_
        .add_option_function<std::string>(
            flag, [&values](const std::string& value) { values.push_back(value); }, meaning)
        ->trigger_on_parse()
        ->type_name(form);
  }

  Command& file(const char* flag, std::string& path, const char* meaning) {
    const auto is_named = [](const std::string& name) {
      return name.empty() ? "the file's name is empty" : "";
    };
    command_.add_option(flag, path, meaning)
        ->check(CLI::Validator(is_named, ""))
        ->type_name("FILE");
    return *this;
  }

  void number(const char* flag, const char* meaning, std::uint64_t min, std::uint64_t max,
              const std::function<void(std::uint64_t)>& store) {
    command_
        .add_option_function<std::string>(
            flag, [=](const std::string& text) { store(parse_whole_number(flag, text, min, max)); },
            meaning)
        ->type_name("N");
  }

  CLI::App& command_;
  Options& options_;
};

/// Declaring every command's flags takes longer than a small run, so `only` can name one.
void declare_commands(CLI::App& app, Options& options, std::optional<std::string_view> only) {
  const auto is_wanted = [&](std::string_view name) { return only.value_or(name) == name; };
  if (is_wanted("init")) {
    Command(app, options, "init", "Print a first scenario",
            {"fleetsim init --list", "fleetsim init web-tier > web.json",
             "fleetsim init spot-workers --provider aws > workers.json"})
        .initialises();
  }
  if (is_wanted("run")) {
    Command(
        app, options, "run", "What happens?",
        {kWebTier, "fleetsim run web.json", "fleetsim run web.json --runs 100 --html report.html",
         "fleetsim run web.json --set boot_time=60s --set demand.scale=1.2 --format json"})
        .paths("FILE", "A scenario", 1)
        .simulates()
        .measures()
        .replays()
        .records()
        .html()
        .shards();
  }
  if (is_wanted("explore")) {
    Command(app, options, "explore", "What if? A live page with a control for each setting",
            {kWebTier, "fleetsim explore web.json --port 0", "fleetsim explore"})
        .explores()
        .simulates()
        .measures();
  }
  if (is_wanted("test")) {
    Command(app, options, "test", "Do the expectations hold?",
            {kWebTier, "fleetsim test . --strict --junit report.xml",
             "fleetsim test web.json --vary-assumptions"})
        .paths("PATH", "Scenarios, or folders of them")
        .simulates()
        .measures()
        .across()
        .shards()
        .junit()
        .html()
        .parser()
        .add_flag("--vary-assumptions", options.varies_assumptions,
                  "Say which verdicts depend on undocumented behaviour")
        ->excludes("--shard");
  }
  if (is_wanted("check")) {
    Command(app, options, "check", "Is this input valid?", {kWebTier, "fleetsim check . --strict"})
        .paths("PATH", "Scenarios, or folders of them")
        .reads()
        .measures();
  }
  if (is_wanted("compare")) {
    Command(
        app, options, "compare", "Which variant is better, and is the difference real?",
        {kWebTier, "fleetsim compare web.json --vary target_value=45,55,65",
         "fleetsim init --provider aws > aws.json", "fleetsim compare web.json aws.json --runs 20"})
        .paths("PATH", "Scenarios, or folders of them; the first is the baseline")
        .simulates()
        .measures()
        .varies()
        .html()
        .shards();
  }
  if (is_wanted("optimize")) {
    Command(app, options, "optimize", "What is the cheapest setting that meets the expectations?",
            {kWebTier, "fleetsim optimize web.json --vary target_value=40..90:5",
             "fleetsim optimize web.json --maximize requests --vary demand.scale=1..5:0.1"})
        .paths("FILE", "A scenario", 1)
        .simulates()
        .measures()
        .varies()
        .optimises()
        .html();
  }
  if (is_wanted("hunt")) {
    Command(app, options, "hunt", "Which small set of faults breaks the expectations?",
            {"fleetsim init canary-rollout > canary.json",
             "fleetsim hunt canary.json --out weakness.json  # exits 1"})
        .paths("FILE", "A scenario with expectations", 1)
        .simulates()
        .measures()
        .hunts()
        .html();
  }
  if (is_wanted("explain")) {
    Command(app, options, "explain", "Why did that happen, or why not?",
            {kWebTier, "fleetsim explain web.json --at 20h1m",
             "fleetsim explain web.json --instance web-2"})
        .paths("FILE", "A scenario", 1)
        .simulates()
        .replays()
        .asks();
  }
  if (is_wanted("import")) {
    Command(
        app, options, "import",
        "Print the scenario that Terraform, Pulumi, API or Kubernetes files amount to",
        {"echo '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template:\n"
         "    {spec: {containers: [{resources: {requests: {cpu: 500m}}}]}}}}' | fleetsim import -"},
        {"fleetsim import TERRAFORM_FOLDER > scenario.json",
         "fleetsim import PLAN.json > scenario.json", "fleetsim import MANIFESTS.yaml"})
        .paths(
            "FILE",
            "A Terraform folder; manifests, plans, states, Pulumi files, or output of `aliyun` or "
            "`aws`")
        .imports();
  }
  if (is_wanted("drill")) {
    Command(app, options, "drill", "How does this set-up fare in the standard faults?",
            {kWebTier, "fleetsim drill web.json --fail-on never"},
            {"fleetsim drill TERRAFORM_FOLDER --before EARLIER_FOLDER",
             "fleetsim drill PLAN.json --format markdown"})
        .paths("FILE", "A scenario, a folder of .tf files, or a file that `import` reads", 1)
        .simulates()
        .drills()
        .html();
  }
  if (is_wanted("merge")) {
    Command(app, options, "merge", "Join the results of --shard",
            {kWebTier, "fleetsim run web.json --runs 20 --shard 1/2 > shard-1.json",
             "fleetsim run web.json --runs 20 --shard 2/2 > shard-2.json",
             "fleetsim merge shard-1.json shard-2.json"})
        .paths("FILE", "Every shard of one study")
        .reads_files()
        .junit();
  }
  if (is_wanted("schema")) {
    Command(app, options, "schema",
            "Print the scenario format's JSON Schema, or its fields as Markdown",
            {"fleetsim schema > fleetsim.schema.json",
             "fleetsim schema --provider aws --format markdown"})
        .takes_provider("Whose fields (alibaba)")
        .reports();
  }
  if (is_wanted("completion")) {
    Command(app, options, "completion", "Print a script that completes commands and flags",
            {"fleetsim completion bash > fleetsim.bash"})
        .choice("SHELL", options.shell, "bash|zsh|fish", "The shell")
        ->required();
  }
}

std::vector<CommandOutline> outline(const CLI::App& app) {
  std::vector<CommandOutline> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    CommandOutline& added =
        commands.emplace_back(CommandOutline{command->get_name(), command->get_description()});
    for (const CLI::Option* option : command->get_options()) {
      const std::string form = option->get_expected_max() == 0 ? "" : option->get_type_name();
      if (option->nonpositional()) {
        added.flags.push_back({option->get_name(), option->get_description(), form});
      } else {
        added.form = form.empty() ? option->get_name() : form;
      }
    }
  }
  return commands;
}

[[noreturn]] void fail_usage(CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  CLI::App& scope = chosen.empty() ? app : *chosen[0];
  const std::string help =
      fmt::format("see `fleetsim {}--help`", chosen.empty() ? "" : scope.get_name() + " ");
  const std::vector<std::string> extras = app.remaining(true);
  if (extras.empty()) throw InputError(chosen.empty() ? "give a command" : error.what(), help);

  const std::string wrong = extras[0].substr(0, extras[0].find('='));
  if (!chosen.empty() && !app.remaining().empty()) {
    throw InputError(fmt::format("`{}` stands before the command", wrong),
                     fmt::format("put `{}` first, and {}", scope.get_name(), help));
  }
  if (wrong == "--vary" && !chosen.empty()) {
    throw InputError(fmt::format("`{}` has no flag `--vary`", scope.get_name()),
                     "`compare` and `optimize` have it; `--set` gives a field one value");
  }
  std::vector<std::string> known;
  if (wrong.starts_with('-')) {
    for (const CLI::Option* option : scope.get_options()) known.push_back(option->get_name());
    std::erase_if(known, [](const std::string& name) { return !name.starts_with('-'); });
    throw InputError(fmt::format("`{}` has no flag `{}`", scope.get_name(), wrong),
                     input::suggest(wrong, input::names_in(known)));
  }
  if (!chosen.empty())
    throw InputError(fmt::format("`{}` has no use for `{}`", scope.get_name(), extras[0]), help);
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  throw InputError(fmt::format("there is no command `{}`", wrong),
                   input::suggest(wrong, input::names_in(known)));
}

}  // namespace

import::ImportOptions import_options_for(const Options& options) {
  return {.provider = options.provider,
          .starts_settled = options.command == "drill",
          .variables = options.inputs.variables,
          .base_ref = options.inputs.base};
}

void reject_idle_terraform_flags(const Options& options, const std::vector<std::string>& paths) {
  const auto is_terraform = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored) && import::holds_terraform(path);
  };
  if (std::ranges::any_of(paths, is_terraform)) return;
  if (!options.inputs.base.empty())
    throw InputError(
        "--base needs a folder of .tf files, and the input has none",
        "save the earlier file with `git show REF:FILE > old.json`, and give --before old.json");
  if (!options.inputs.variables.empty())
    throw InputError("--var and --var-file need a folder of .tf files, and the input has none",
                     "remove them; --set changes a field of any input");
}

std::variant<Options, std::string> parse_options(int argc, const char* const* argv) {
  Options options{.threads = usable_cores()};
  CLI::App app("Simulates AWS and Alibaba Cloud scaling groups and node pools, offline.",
               "fleetsim");
  app.footer(fmt::format("{}`fleetsim COMMAND --help` has each command's flags and examples.\n{}",
                         examples_under("Start with", {kWebTier, "fleetsim run web.json",
                                                       "fleetsim explore web.json"}),
                         kFooter));
  app.set_version_flag("--version", "fleetsim " FLEETSIM_VERSION);
  app.require_subcommand(1);
  if (argc > 1 && argv[1] != std::string_view("completion"))
    declare_commands(app, options, argv[1]);
  if (app.get_subcommands({}).empty()) declare_commands(app, options, std::nullopt);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return std::string(version.what()) + "\n";
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::ParseError& error) {
    fail_usage(app, error);
  }
  options.command = app.get_subcommands()[0]->get_name();
  options.importing.variables = options.inputs.variables;
  options.drill.fail_on = present(from_name<study::FailOn>(options.fail_on));
  if (options.varies_assumptions && options.format == "csv")
    throw InputError("the rows of --format csv have no place for what --vary-assumptions finds",
                     "use --format json, and read each result's `sensitivity`");
  if (options.command == "completion") return completion_script(options.shell, outline(app));
  return options;
}

}  // namespace fleetsim::cli
