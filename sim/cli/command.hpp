// A command of the hdcsim program. A file cli/NAME_command.cpp that defines NAME_command() is
// found by the build.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace hdcsim {

/// The exit statuses.
enum class Status : std::uint8_t {
  done = 0,
  mismatch = 1,
  bad_input = 2,
  fault = 3,
  internal_error = 70
};

struct Option {
  std::string name;   ///< "arch", or "param,p" with a short form
  std::string value;  ///< what to call its value in the help; empty for a switch
  std::string help;
  bool repeats = false;

  [[nodiscard]] std::string long_name() const { return name.substr(0, name.find(',')); }
  /// Empty if it has no short form.
  [[nodiscard]] std::string letter() const {
    return name == long_name() ? "" : name.substr(name.size() - 1);
  }
};

/// One use of a command: its arguments and where it writes.
struct Invocation {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> options;  ///< by long name
  std::ostream& out;
  std::ostream& err;
  bool interactive = false;  ///< `err` is a terminal

  [[nodiscard]] bool has(const std::string& name) const { return options.contains(name); }
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name, const std::string& fallback = "") const;
  /// A whole number from 0, if the option was given.
  [[nodiscard]] std::optional<std::uint64_t> count(const std::string& name) const;
  /// The position of the option's value among the choices.
  [[nodiscard]] std::size_t choice(const std::string& name,
                                   std::span<const std::string_view> choices,
                                   const std::string& fallback) const;

  /// Refuses, before a long run, a file that could not be written, or that is an input or another
  /// output of the command.
  void claim_output(const std::string& option) const;
  /// Writes to the option's file, or to `out` if that is "-" or absent.
  void write(const std::string& option, const std::string& bytes) const;
};

struct Command {
  std::string operands;  ///< "WORKLOAD"; one in [ ] may be left out, and one with ... repeated
  std::string summary;
  std::vector<Option> options;
  Status (*run)(const Invocation&) = nullptr;
};

/// Reads a command's arguments into `invocation`. Throws InputError.
void parse_arguments(const Command& command, const std::vector<std::string>& arguments,
                     Invocation& invocation);

using CommandList = std::map<std::string_view, Command (*)()>;

/// For `hdcsim --complete WORD...`: what the last of `words` could become, one a line. A line
/// `<files>` asks the shell to add the names of files. It all follows from the commands' own
/// operands and options.
std::string completions(const CommandList& commands, const std::vector<std::string>& words);

/// The whole program: `arguments` are those after its name. Returns the exit status.
int run_command_line(const std::vector<std::string>& arguments, std::ostream& out,
                     std::ostream& err, bool interactive = false);

}  // namespace hdcsim
