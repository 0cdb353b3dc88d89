#include "tools/cli/completion.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim::cli {
namespace {

bool takes_files(std::string_view form) { return form == "FILE" || form == "PATH"; }

/// With spaces between; empty unless the form is a choice.
std::string choices_in(std::string form) {
  if (form.find('|') == std::string::npos) return "";
  std::ranges::replace(form, '|', ' ');
  return form;
}

/// Without what would end a quoted description in zsh or fish.
std::string as_description(std::string text) {
  std::erase_if(text, [](char letter) {
    return std::string_view("'[]\\`").find(letter) != std::string_view::npos;
  });
  return text;
}

std::string bash_offer(const std::string& form) {
  return takes_files(form) ? "files=1" : fmt::format("offer='{}'", choices_in(form));
}

std::string bash_script(std::span<const CommandOutline> commands) {
  std::string names;
  std::string cases;
  for (const CommandOutline& command : commands) {
    names += command.name + " ";
    std::string flags;
    for (const CommandOutline::Flag& flag : command.flags) {
      flags += flag.name + " ";
      if (!flag.form.empty())
        cases +=
            fmt::format("    '{} {} '*) {} ;;\n", command.name, flag.name, bash_offer(flag.form));
    }
    cases += fmt::format("    '{0} '*' -'*) offer='{1}' ;;\n    '{0} '*) {2} ;;\n", command.name,
                         flags, bash_offer(command.form));
  }
  return fmt::format(R"(_fleetsim() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} offer='' files=''
  # Bash cuts --format=json into three words.
  if [[ $word == = ]]; then word=''; fi
  if [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  case "${{COMP_WORDS[1]}} $before $word" in
{}  esac
  if ((COMP_CWORD == 1)); then offer='{}--help --version' files=''; fi
  mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word")
  if [[ -n $files ]]; then compopt -o default; fi
}}
complete -F _fleetsim fleetsim
)",
                     cases, names);
}

std::string zsh_offer(const std::string& form) {
  const std::string choices = choices_in(form);
  if (takes_files(form)) return "_files";
  return choices.empty() ? " " : "(" + choices + ")";
}

std::string zsh_script(std::span<const CommandOutline> commands) {
  std::string names;
  std::string cases;
  for (const CommandOutline& command : commands) {
    names += fmt::format("    '{}:{}'\n", command.name, as_description(command.purpose));
    cases += fmt::format("    {}) _arguments", command.name);
    for (const CommandOutline::Flag& flag : command.flags) {
      cases += fmt::format(" \\\n      '*{}{}[{}]{}'", flag.name, flag.form.empty() ? "" : "=",
                           as_description(flag.meaning),
                           flag.form.empty() ? "" : ":value:" + zsh_offer(flag.form));
    }
    cases += fmt::format(" \\\n      '*:argument:{}' ;;\n", zsh_offer(command.form));
  }
  return fmt::format(R"(#compdef fleetsim
_fleetsim() {{
  local -a known=(
{}  )
  if ((CURRENT == 2)); then _describe command known; return; fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
# The first when zsh loads this file by itself, the second when it is sourced.
if [[ $funcstack[1] == _fleetsim ]]; then _fleetsim "$@"; else compdef _fleetsim fleetsim; fi
)",
                     names, cases);
}

std::string fish_offer(const std::string& form) {
  return takes_files(form) ? "-F" : fmt::format("-f -a '{}'", choices_in(form));
}

std::string fish_script(std::span<const CommandOutline> commands) {
  std::string script;
  for (const CommandOutline& command : commands) {
    script += fmt::format("complete -c fleetsim -n __fish_use_subcommand -f -a {} -d '{}'\n",
                          command.name, as_description(command.purpose));
    const std::string within =
        fmt::format("complete -c fleetsim -n '__fish_seen_subcommand_from {}'", command.name);
    if (!takes_files(command.form))
      script += fmt::format("{} {}\n", within, fish_offer(command.form));
    for (const CommandOutline::Flag& flag : command.flags) {
      script += fmt::format("{} -l {}{} -d '{}'\n", within, flag.name.substr(2),
                            flag.form.empty() ? "" : " -r " + fish_offer(flag.form),
                            as_description(flag.meaning));
    }
  }
  return script;
}

}  // namespace

std::string completion_script(std::string_view shell, std::span<const CommandOutline> commands) {
  if (shell == "bash") return bash_script(commands);
  return shell == "zsh" ? zsh_script(commands) : fish_script(commands);
}

}  // namespace fleetsim::cli
