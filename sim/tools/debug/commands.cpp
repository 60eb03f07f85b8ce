// The debugger's commands.
#include <algorithm>
#include <istream>
#include <iterator>
#include <ostream>
#include <sstream>

#include <fmt/core.h>

#include "isa/assembler/assembler.hpp"
#include "sim/tools/debug/debugger.hpp"

namespace hdcsim::debug {
namespace {

constexpr const char* kPrompt = "(hdcsim) ";

std::uint64_t number_in(const std::string& text, const std::string& what, double least,
                        double most = 1e18) {
  Parameter number{.key = what, .least = least, .most = most};
  number.set_from_text(text, {});
  return std::get<std::int64_t>(number.value);
}

std::uint64_t count_in(const std::vector<std::string>& words) {
  return words.empty() ? 1 : number_in(words[0], "count", 1);
}

/// Has `read` take what follows the command's word.
template <class Read>
auto with_operands(const SourceLine& line, Read read) {
  const Statement tokens = tokenize(line);
  Cursor cursor(tokens);
  cursor.take();
  return read(cursor);
}

}  // namespace

struct Debugger::Command {
  std::string name;
  std::string letter;
  std::string operands;
  std::size_t most_words;
  void (Debugger::*obey)(const Request&);
  std::string help;
};

const std::vector<Debugger::Command>& Debugger::commands() {
  constexpr std::size_t kAny = SIZE_MAX;
  // clang-format off
  static const std::vector<Command> all{
    {"step", "s", "[N]", 1, &Debugger::step, "run N instructions of this thread, going into macros"},
    {"next", "n", "[N]", 1, &Debugger::next, "run N lines of this thread, going over macros"},
    {"finish", "", "", 0, &Debugger::finish, "run to the end of this macro"},
    {"continue", "c", "", 0, &Debugger::go_on, "run to a breakpoint, a watched write, a fault or the end"},
    {"break", "b", "PLACE [thread G.T]", 3, &Debugger::add_breakpoint, "stop before a LINE, FILE:LINE, label or kernel"},
    {"watch", "w", "MEMORY [TYPE] [hex]", kAny, &Debugger::add_watch, "stop after a write to y[3], y[2, :], shared[0:8] or [address]"},
    {"list", "l", "", 0, &Debugger::list, "show the breakpoints and watches"},
    {"delete", "d", "[N]", 1, &Debugger::remove, "remove one of those, or all"},
    {"print", "p", "WHAT [TYPE] [hex]", kAny, &Debugger::print, "show memory, a constant, or a register such as r3, sum or h0[0:100]"},
    {"expected", "", "MEMORY [TYPE] [hex]", kAny, &Debugger::expected, "show what a part of a buffer should hold at the end"},
    {"registers", "r", "", 0, &Debugger::registers, "show every register that this thread has written"},
    {"where", "", "", 0, &Debugger::where, "show the next instruction, and the macros that led to it"},
    {"why", "", "", 0, &Debugger::why, "say how long the next instruction stalls, and for what"},
    {"threads", "", "", 0, &Debugger::threads, "show the threads that are on the machine"},
    {"thread", "t", "G.T", 1, &Debugger::switch_thread, "change to thread T of group G; T alone stays in this group"},
    {"help", "h", "[COMMAND]", 1, &Debugger::help, "show this"},
    {"quit", "q", "", 0, &Debugger::quit, "leave"}};
  // clang-format on
  return all;
}

std::optional<std::string> Debugger::next_command() const {
  if (console_.typed && !console_.terminal) console_.out << kPrompt;
  console_.out.flush();
  if (console_.terminal) return edited_line(kPrompt);
  if (std::string text; std::getline(console_.in, text)) return text;
  if (console_.typed) console_.out << "\n";
  return std::nullopt;
}

void Debugger::obey_commands() {
  for (stopped_ = true; stopped_;) {
    const std::optional<std::string> text = next_command();
    if (!text) throw Quit{};
    SourceLine line{console_.name, ++lines_read_, *text};
    interrupted = 0;
    line.text.erase(std::min(line.text.find('#'), line.text.size()));
    line.text.erase(line.text.find_last_not_of(" \t\r") + 1);
    if (line.text.empty() && console_.typed) line.text = repeated_;
    if (line.text.empty()) continue;
    if (!console_.typed) console_.out << kPrompt << line.text << "\n";
    try {
      obey(line);
    } catch (const InputError& error) {
      // The errors of expressions say where they are; the others do not.
      const std::string_view cause = error.what();
      if (console_.typed) {
        console_.err << "error: " << cause << "\n";
      } else if (cause.starts_with(line.file + ":")) {
        throw;
      } else {
        throw InputError({line.file, line.number}, cause);
      }
    }
  }
}

void Debugger::obey(const SourceLine& line) {
  std::istringstream text(line.text);
  std::string name;
  text >> name;
  const Request request{line, {std::istream_iterator<std::string>(text), {}}};
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    names.push_back(command.name);
    if (name != command.name && name != command.letter) continue;
    const bool needs_words = !command.operands.empty() && !command.operands.starts_with('[');
    if (request.words.size() > command.most_words || (needs_words && request.words.empty()))
      throw InputError(fmt::format("the form is '{}{}{}'", command.name,
                                   command.operands.empty() ? "" : " ", command.operands));
    repeated_ = command.name == "step" || command.name == "next" ? line.text : "";
    return (this->*command.obey)(request);
  }
  const std::string near = suggestion(name, names);
  throw InputError(
      fmt::format("unknown command '{}'{}", name, near.empty() ? "; `help` lists them" : near));
}

const FollowedThread& Debugger::current() const {
  if (!thread_) throw InputError("the threads have ended, and only buffers are left");
  return run_.threads().at(*thread_);
}

ThreadId Debugger::thread_named(const std::string& text) const {
  const std::size_t dot = text.find('.');
  const bool whole = dot != std::string::npos;
  return {whole ? number_in(text.substr(0, dot), "group", 0) : current().id.group,
          static_cast<std::uint32_t>(
              number_in(text.substr(whole ? dot + 1 : 0), "thread", 0, Launch::kMaxThreads - 1))};
}

Viewpoint Debugger::viewpoint() const {
  if (!thread_) return {run_};
  const FollowedThread& thread = current();
  return {run_, &thread,
          run_.names().visible(thread.next != nullptr ? *thread.next : *thread.last.instruction,
                               line_)};
}

void Debugger::resume(Goal::Kind kind, std::uint64_t count, Line line) {
  if (ending_ != Ending::left_early) {
    console_.out << (ending_ == Ending::fault ? "The program cannot go on after a fault.\n"
                                              : "The program has ended.\n");
    return;
  }
  const bool halted = kind != Goal::Kind::nothing && current().next == nullptr;
  goal_ = {halted ? Goal::Kind::anything : kind, current().executed, count, line};
  stopped_ = false;
}

void Debugger::step(const Request& request) {
  resume(Goal::Kind::instructions, count_in(request.words), line_);
}
void Debugger::next(const Request& request) {
  resume(Goal::Kind::lines, count_in(request.words), line_);
}
void Debugger::go_on(const Request& /*request*/) { resume(Goal::Kind::nothing, 0, line_); }

void Debugger::finish(const Request& /*request*/) {
  const std::optional<Line> caller = program_.origins[line_].caller;
  if (!caller) throw InputError("this line is not in a macro");
  resume(Goal::Kind::lines, 1, *caller);
}

void Debugger::add_breakpoint(const Request& request) {
  const std::vector<std::string>& words = request.words;
  Breakpoint breakpoint{find_place(program_, words[0])};
  if (words.size() > 1) {
    if (words.size() != 3 || words[1] != "thread")
      throw InputError("only 'thread G.T' can follow the place");
    const ThreadId id = thread_named(words[2]);
    const auto has_it = [&](const Launch& launch) {
      return id.group < launch.groups() && id.index < launch.threads;
    };
    if (std::ranges::none_of(run_.job().launches, has_it))
      throw InputError(fmt::format("no launch has a thread {}", id.text()));
    breakpoint.thread = id;
    breakpoint.place.text.insert(0, fmt::format("thread {}, ", id.text()));
  }
  console_.out << fmt::format("Breakpoint {}: {}\n", ++numbered_, breakpoint.place.text);
  breakpoints_.emplace(numbered_, std::move(breakpoint));
}

void Debugger::add_watch(const Request& request) {
  Watch watch(
      with_operands(request.line, [&](Cursor& cursor) { return select(cursor, viewpoint()); }),
      run_);
  console_.out << fmt::format("Watch {}: {}\n", ++numbered_, watch.text());
  watches_.emplace(numbered_, std::move(watch));
}

void Debugger::list(const Request& /*request*/) {
  for (const auto& [number, breakpoint] : breakpoints_)
    console_.out << fmt::format("Breakpoint {}: {}\n", number, breakpoint.place.text);
  for (const auto& [number, watch] : watches_)
    console_.out << fmt::format("Watch {}: {}\n", number, watch.text());
  if (breakpoints_.empty() && watches_.empty())
    console_.out << "There are no breakpoints or watches.\n";
}

void Debugger::remove(const Request& request) {
  if (request.words.empty()) {
    breakpoints_.clear();
    watches_.clear();
    return;
  }
  const std::uint64_t number = number_in(request.words[0], "number", 1);
  if (breakpoints_.erase(number) + watches_.erase(number) == 0)
    throw InputError(fmt::format("there is no breakpoint or watch {}", number));
}

void Debugger::print(const Request& request) {
  console_.out << with_operands(request.line,
                                [&](Cursor& cursor) { return print_value(cursor, viewpoint()); });
}

void Debugger::expected(const Request& request) {
  console_.out << with_operands(
      request.line, [&](Cursor& cursor) { return print_expected(cursor, viewpoint()); });
}

void Debugger::registers(const Request& /*request*/) {
  static_cast<void>(current());
  console_.out << print_registers(viewpoint());
}

void Debugger::where(const Request& /*request*/) {
  const Instruction* instruction = current().next;
  console_.out << position();
  if (instruction == nullptr) return;
  console_.out << fmt::format("The next instruction is `{}`, at\n{}\n",
                              disassemble(program_, *instruction),
                              program_.source_of(*instruction));
}

void Debugger::why(const Request& /*request*/) {
  if (current().next == nullptr) throw InputError("this thread has halted");
  if (ending_ == Ending::fault) throw InputError("nothing issues after a fault");
  look_ahead();
}

void Debugger::threads(const Request& /*request*/) {
  const ThreadId chosen = current().id;
  for (const auto& [id, thread] : run_.threads()) {
    const Instruction* last = thread.last.instruction;
    std::string state = "halted";
    if (thread.next != nullptr) {
      const bool waits = run_.waits_at_barrier(thread);
      state = (waits ? "waits at " : "") +
              line_text(program_, lines_of(program_, waits ? *last : *thread.next).back());
    }
    console_.out << fmt::format("{} {:<7}{}\n", id == chosen ? '*' : ' ', id.text() + " ", state);
  }
}

void Debugger::switch_thread(const Request& request) {
  const ThreadId id = thread_named(request.words[0]);
  const auto found = run_.threads().find(id);
  if (found == run_.threads().end())
    throw InputError(fmt::format(
        "thread {} is not on the machine now; `threads` lists those that are", id.text()));
  focus(found->second);
  console_.out << position();
}

void Debugger::help(const Request& request) {
  std::string text;
  for (const Command& command : commands()) {
    if (!request.words.empty() && request.words[0] != command.name &&
        request.words[0] != command.letter)
      continue;
    text += fmt::format("  {:<2}{:<29} {}\n", command.letter, command.name + " " + command.operands,
                        command.help);
  }
  if (text.empty()) throw InputError(fmt::format("there is no command '{}'", request.words[0]));
  console_.out << text;
}

// NOLINTNEXTLINE(readability-make-member-function-const): the table needs one signature
void Debugger::quit(const Request& /*request*/) { throw Quit{}; }

}  // namespace hdcsim::debug
