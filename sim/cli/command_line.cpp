// Chooses the command, prints help, and turns errors into exit statuses.
#include <algorithm>
#include <filesystem>
#include <ostream>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/file_ledger.hpp"
#include "sim/cli/command.hpp"
#include "sim/run/installation.hpp"

// The generated list needs Command.
#include "command_list.hpp"

namespace hdcsim {
namespace {

std::string general_help() {
  std::string text =
      "hdcsim simulates accelerators for hyperdimensional computing.\n\nUsage: hdcsim COMMAND "
      "[OPTION]...\n\n";
  for (const auto& [name, make] : command_list())
    text += fmt::format("  {:<9} {}\n", name, make().summary);
  text +=
      "\nStart with `hdcsim list`, then `hdcsim run classify`. `hdcsim COMMAND --help` says "
      "more.\n"
      "Exit status: 0 done, 1 wrong result, 2 bad input, 3 the simulated program failed.\n";
  if (const auto manual = manual_folder()) text += "The manual is in " + manual->string() + "\n";
  return text;
}

std::string command_help(std::string_view name, const Command& command) {
  std::string text =
      fmt::format("Usage: hdcsim {}{}{}{}\n\n{}.\n", name, command.operands.empty() ? "" : " ",
                  command.operands, command.options.empty() ? "" : " [OPTION]...", command.summary);
  if (!command.options.empty()) text += "\n";
  const auto usage = [](const Option& option) {
    return fmt::format("--{} {}", option.long_name(), option.value);
  };
  std::size_t width = 0;
  for (const Option& option : command.options) width = std::max(width, usage(option).size());
  for (const Option& option : command.options) {
    const std::string short_form = option.letter().empty() ? "   " : "-" + option.letter() + ",";
    text += fmt::format("  {} {:<{}}  {}{}\n", short_form, usage(option), width, option.help,
                        option.repeats ? " (repeatable)" : "");
  }
  return text;
}

Status dispatch(std::vector<std::string> arguments, Invocation invocation) {
  const auto asks_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (arguments.size() == 2 && arguments[0] == "help") arguments = {arguments[1], "--help"};
  if (arguments.empty() || arguments[0] == "help" || asks_help(arguments[0])) {
    (arguments.empty() ? invocation.err : invocation.out) << general_help();
    return arguments.empty() ? Status::bad_input : Status::done;
  }
  if (arguments[0] == "--version") {
    invocation.out << "hdcsim " << version() << "\n";
    return Status::done;
  }
  if (arguments[0] == "--complete") {
    invocation.out << completions(command_list(), {arguments.begin() + 1, arguments.end()});
    return Status::done;
  }
  std::vector<std::string> names;
  for (const auto& [name, make] : command_list()) {
    names.emplace_back(name);
    if (name != arguments[0]) continue;
    const Command command = make();
    if (std::ranges::any_of(arguments, asks_help)) {
      invocation.out << command_help(name, command);
      return Status::done;
    }
    parse_arguments(command, {arguments.begin() + 1, arguments.end()}, invocation);
    FileLedger files;
    return command.run(invocation);
  }
  throw InputError(
      fmt::format("unknown command '{}'{}", arguments[0], suggestion(arguments[0], names)));
}

}  // namespace

int run_command_line(const std::vector<std::string>& arguments, std::ostream& out,
                     std::ostream& err, bool interactive) {
  const auto fail = [&](Status status, std::string_view kind, std::string_view message) {
    err << "hdcsim: " << kind << ": " << message << "\n";
    return static_cast<int>(status);
  };
  try {
    const Status status = dispatch(arguments, {.out = out, .err = err, .interactive = interactive});
    if (!out.flush()) return fail(Status::bad_input, "error", "cannot write to standard output");
    return static_cast<int>(status);
  } catch (const InputError& error) {
    return fail(Status::bad_input, "error", error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(Status::bad_input, "error", error.what());
  } catch (const std::bad_alloc&) {
    return fail(Status::bad_input, "error", "this needs more memory than the host has");
  } catch (const ProgramFault& fault) {
    return fail(Status::fault, "fault", fault.what());
  } catch (const std::exception& error) {
    return fail(Status::internal_error, "internal error", error.what());
  }
}

}  // namespace hdcsim
