#include <algorithm>
#include <ostream>

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/core.h>

#include "base/atomic_file.hpp"
#include "base/file.hpp"
#include "base/file_ledger.hpp"
#include "base/parameter.hpp"
#include "sim/cli/command.hpp"

namespace hdcsim {
namespace {

namespace po = boost::program_options;

std::vector<po::option> split(const Command& command, const std::vector<std::string>& arguments) {
  po::options_description known;
  std::vector<std::string> names;
  for (const Option& option : command.options) {
    known.add_options()(option.name.c_str(), new po::untyped_value(option.value.empty()));
    names.push_back("--" + option.long_name());
  }
  try {
    // An abbreviation would stop working when another option is added.
    constexpr int kStyle =
        po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    return po::command_line_parser(arguments).options(known).style(kStyle).run().options;
  } catch (const po::unknown_option& error) {
    const std::string given = error.get_option_name();
    throw InputError(fmt::format("unknown option '{}'{}", given,
                                 suggestion(given.substr(0, given.find('=')), names)));
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

/// Boost takes the word after an option for its value, whatever that word is.
void check_value(const Command& command, const po::option& given) {
  if (given.original_tokens.size() < 2) return;
  const std::string& word = given.original_tokens[1];
  const Option& taker = *std::ranges::find(command.options, given.string_key, &Option::long_name);
  // An expression, or an option for another program, may well start with a dash.
  const bool may_be_dashed = taker.value == "EXPR" || taker.value == "OPTION";
  const bool is_option = std::ranges::any_of(command.options, [&](const Option& option) {
    if (may_be_dashed) return word == "--" + option.long_name();
    return word.starts_with("--") ||
           (!option.letter().empty() && word.starts_with("-" + option.letter()));
  });
  if (!is_option) return;
  throw InputError(fmt::format(
      "option '--{0}' needs {1}, but '{2}' follows it; if that is its value, write --{0}={2}",
      given.string_key, taker.value, word));
}

void check_operands(const Command& command, const std::vector<std::string>& given) {
  const std::string& wanted = command.operands;
  const std::size_t most = wanted.empty() ? 0 : std::ranges::count(wanted, ' ') + 1;
  if (given.size() < most - std::ranges::count(wanted, '['))
    throw InputError(fmt::format("expected {}", wanted));
  if (given.size() > most && wanted.find("...") == std::string::npos) {
    throw InputError(fmt::format("unexpected argument '{}'", given[most]));
  }
}

}  // namespace

void parse_arguments(const Command& command, const std::vector<std::string>& arguments,
                     Invocation& invocation) {
  for (const po::option& given : split(command, arguments)) {
    if (given.string_key.empty()) {
      invocation.operands.push_back(given.value.at(0));
      continue;
    }
    check_value(command, given);
    std::vector<std::string>& values = invocation.options[given.string_key];
    if (!values.empty() &&
        !std::ranges::find(command.options, given.string_key, &Option::long_name)->repeats) {
      throw InputError(fmt::format("option '--{}' is given twice", given.string_key));
    }
    values.push_back(given.value.empty() ? "" : given.value[0]);
  }
  check_operands(command, invocation.operands);
}

std::vector<std::string> Invocation::all(const std::string& name) const {
  return has(name) ? options.at(name) : std::vector<std::string>{};
}

std::string Invocation::text(const std::string& name, const std::string& fallback) const {
  return has(name) ? options.at(name).front() : fallback;
}

std::optional<std::uint64_t> Invocation::count(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  Parameter number{.key = "--" + name, .least = 0};
  number.set_from_text(text(name), {});
  return std::get<std::int64_t>(number.value);
}

std::size_t Invocation::choice(const std::string& name, std::span<const std::string_view> choices,
                               const std::string& fallback) const {
  Parameter chosen = choice_parameter("--" + name, {choices.begin(), choices.end()}, "");
  chosen.set_from_text(text(name, fallback), {});
  return std::ranges::find(choices, chosen.text()) - choices.begin();
}

void Invocation::claim_output(const std::string& option) const {
  if (text(option, "-") == "-") return;
  FileLedger::claim_output(text(option), "--" + option);
  check_destination(text(option));
}

void Invocation::write(const std::string& option, const std::string& bytes) const {
  if (text(option, "-") == "-") {
    out << bytes;
  } else {
    write_file(text(option), bytes);
  }
}

}  // namespace hdcsim
