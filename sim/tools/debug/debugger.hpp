// `hdcsim debug`: decides where a run stops, and obeys commands there. docs/debugging.md has them.
#pragma once

#include <csignal>
#include <iosfwd>

#include "sim/tools/debug/watch.hpp"

namespace hdcsim::debug {

struct Console {
  std::istream& in;
  std::string name;  ///< of that, for errors
  bool typed;        ///< by a person, who gets a prompt and may try again after an error
  std::ostream& out;
  std::ostream& err;
  bool terminal = false;  ///< `in` and `out` are the terminal, so lines can be edited
};

enum class Ending : std::uint8_t { left_early, passed, mismatch, fault };

/// A signal handler may set this, to stop the run at its next instruction.
inline volatile std::sig_atomic_t interrupted = 0;

class Debugger : FollowedRun::Listener {
 public:
  Debugger(Job& job, const Architecture& architecture, Console console);

  /// Returns when the commands end. Throws InputError for a bad one, unless it was typed.
  Ending run(std::optional<std::uint64_t> max_cycles);

 private:
  struct Quit {};
  struct Request {
    const SourceLine& line;
    std::vector<std::string> words;  ///< after the command's own
  };
  struct Command;
  static const std::vector<Command>& commands();

  struct Breakpoint {
    Place place;
    std::optional<ThreadId> thread;
  };
  /// What to stop for, besides breakpoints and watches.
  struct Goal {
    enum class Kind : std::uint8_t { nothing, anything, instructions, lines };
    Kind kind = Kind::anything;
    std::uint64_t executed = 0;  ///< by the current thread when it set out
    std::uint64_t count = 0;
    Line line = 0;
  };

  // debugger.cpp: stopping
  void before(const FollowedThread& thread) override;
  void issuing(const FollowedThread& thread, const IssueEvent& event) override;
  void after(const FollowedThread& thread, const Record& record) override;
  void group_ended(std::uint64_t group) override;
  void faulted(const ProgramFault& fault, const FollowedThread* culprit) override;
  std::optional<Line> reached_goal(const FollowedThread& thread, const Move& move);
  void focus(const FollowedThread& thread, std::optional<Line> line = std::nullopt);
  [[nodiscard]] std::string position() const;
  void report(const RunResult& result);
  void look_ahead();
  [[noreturn]] void end_look_ahead(const std::string& answer) const;

  // commands.cpp
  [[nodiscard]] std::optional<std::string> next_command() const;
  void obey_commands();
  void obey(const SourceLine& line);
  void resume(Goal::Kind kind, std::uint64_t count, Line line);
  [[nodiscard]] const FollowedThread& current() const;
  [[nodiscard]] ThreadId thread_named(const std::string& text) const;
  [[nodiscard]] Viewpoint viewpoint() const;
  void step(const Request& request);
  void next(const Request& request);
  void finish(const Request& request);
  void go_on(const Request& request);
  void add_breakpoint(const Request& request);
  void add_watch(const Request& request);
  void list(const Request& request);
  void remove(const Request& request);
  void print(const Request& request);
  void expected(const Request& request);
  void registers(const Request& request);
  void where(const Request& request);
  void why(const Request& request);
  void threads(const Request& request);
  void switch_thread(const Request& request);
  void help(const Request& request);
  void quit(const Request& request);

  const Program& program_;
  Console console_;
  std::uint32_t lines_read_ = 0;
  std::string repeated_;  ///< by an empty line at the prompt

  std::map<std::uint64_t, Breakpoint> breakpoints_;
  std::map<std::uint64_t, Watch> watches_;
  std::uint64_t numbered_ = 0;  ///< breakpoints and watches so far
  Goal goal_;
  bool stopped_ = false;
  Ending ending_ = Ending::left_early;

  std::optional<ThreadId> thread_;  ///< the current one
  Line line_ = 0;                   ///< of its next instruction's lines, the one shown
  int answer_pipe_ = -1;            ///< in the copy of the process that looks ahead

  FollowedRun run_;
};

/// Why an instruction issued no sooner, for the moment of FollowedRun::Listener::issuing.
std::string explain_stall(const FollowedRun& run, const FollowedThread& thread,
                          const IssueEvent& event);

/// The next line typed, or nothing at the end of input. Ctrl-C abandons a line and asks again.
std::optional<std::string> edited_line(const char* prompt);

}  // namespace hdcsim::debug
