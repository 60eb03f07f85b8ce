#include "sim/tools/debug/debugger.hpp"

#include <algorithm>
#include <ostream>
#include <sys/wait.h>
#include <unistd.h>

#include <fmt/format.h>

#include "sim/report/numbers.hpp"
#include "sim/tools/summary/check_text.hpp"

namespace hdcsim::debug {

Debugger::Debugger(Job& job, const Architecture& architecture, Console console)
    : program_(job.program), console_(std::move(console)), run_(job, architecture, *this) {}

Ending Debugger::run(std::optional<std::uint64_t> max_cycles) {
  try {
    report(run_.run(max_cycles));
    obey_commands();
  } catch (const Quit&) {
    if (ending_ == Ending::left_early)
      console_.out << "Left before the end; nothing was checked.\n";
  } catch (...) {
    if (answer_pipe_ >= 0) end_look_ahead("");
    throw;
  }
  return ending_;
}

void Debugger::report(const RunResult& result) {
  thread_.reset();
  ending_ = result.check.mismatches.empty() ? Ending::passed : Ending::mismatch;
  console_.out << fmt::format("The program ended after {} cycles and {} instructions.\n",
                              with_commas(result.total.cycles),
                              with_commas(result.total.instructions))
               << describe(result.check) << "\n";
}

void Debugger::focus(const FollowedThread& thread, std::optional<Line> line) {
  thread_ = thread.id;
  if (thread.next == nullptr) {
    line_ = thread.last.instruction->origin;
  } else {
    line_ =
        line.value_or(Move{program_, thread.last.instruction, *thread.next}.outermost_entered());
  }
}

std::string Debugger::position() const {
  return fmt::format("Thread {} of launch '{}', cycle {}{}\n{}\n", thread_->text(),
                     run_.launch().launch.name, run_.cycle(),
                     current().next == nullptr ? ", has halted" : "", line_text(program_, line_));
}

std::optional<Line> Debugger::reached_goal(const FollowedThread& thread, const Move& move) {
  using enum Goal::Kind;
  if (goal_.kind == anything || interrupted != 0) return move.outermost_entered();
  if (goal_.kind == nothing || thread.id != thread_ || thread.executed == goal_.executed)
    return std::nullopt;
  if (goal_.kind == lines && move.stays_in(goal_.line)) return std::nullopt;
  goal_.line = goal_.kind == lines ? move.outermost_entered() : move.to.origin;
  return --goal_.count == 0 ? std::optional(goal_.line) : std::nullopt;
}

void Debugger::before(const FollowedThread& thread) {
  if (answer_pipe_ >= 0) {
    if (interrupted != 0) end_look_ahead("Interrupted.\n");
    return;
  }
  const Move move{program_, thread.last.instruction, *thread.next};
  std::optional<Line> line = reached_goal(thread, move);
  // While one thread steps, the others pass breakpoints, or stepping would keep changing threads.
  const bool stepping = goal_.kind == Goal::Kind::instructions || goal_.kind == Goal::Kind::lines;
  const bool exempt = stepping && (thread.id != thread_ || thread.executed == goal_.executed);
  for (const auto& [number, breakpoint] : breakpoints_) {
    if (exempt || breakpoint.thread.value_or(thread.id) != thread.id) continue;
    const Place& place = breakpoint.place;
    const auto entered =
        std::ranges::find_if(place.lines, [&](Line each) { return move.enters(each); });
    if (entered == place.lines.end() && !place.instructions.contains(move.to.index)) continue;
    console_.out << fmt::format("Breakpoint {}. ", number);
    line = entered != place.lines.end() ? *entered : move.outermost_entered();
  }
  if (!line) return;
  focus(thread, line);
  console_.out << position();
  obey_commands();
}

void Debugger::after(const FollowedThread& thread, const Record& record) {
  if (answer_pipe_ >= 0) return;
  bool hit = false;
  for (auto& [number, watch] : watches_) {
    const std::string changes = watch.changes(run_, thread, record);
    if (changes.empty()) continue;
    console_.out << fmt::format("Watch {}. {} was written by {}\n{}", number, watch.text(),
                                line_text(program_, record.instruction->origin), changes);
    hit = true;
  }
  if (hit) {
    focus(thread);
    console_.out << position();
    obey_commands();
  } else if (thread.next == nullptr && thread.id == thread_ && goal_.kind != Goal::Kind::nothing) {
    console_.out << fmt::format("Thread {} has halted.\n", thread.id.text());
    goal_ = {Goal::Kind::anything};
  }
}

void Debugger::group_ended(std::uint64_t group) {
  std::erase_if(watches_, [&](const auto& watch) { return watch.second.ends_with(group); });
}

void Debugger::faulted(const ProgramFault& fault, const FollowedThread* culprit) {
  if (answer_pipe_ >= 0)
    end_look_ahead(fmt::format("The program faults before this completes: {}\n", fault.what()));
  ending_ = Ending::fault;
  console_.out << "Fault: " << fault.what() << "\n";
  thread_.reset();
  for (const auto& [id, thread] : run_.threads()) {
    if (culprit == nullptr && thread.next != nullptr) culprit = &thread;
  }
  if (culprit != nullptr) {
    focus(*culprit, culprit->next->origin);
    console_.out << position();
  }
  obey_commands();
}

// The machine names the cause of a stall only as it carries the instruction out, which cannot be
// undone. So a copy of this process runs on that far, sends back what it found, and exits.
void Debugger::look_ahead() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw InputError("cannot open a pipe to look ahead");
  const pid_t copy = fork();
  if (copy == 0) {
    answer_pipe_ = ends[1];
    stopped_ = false;
    return;
  }
  close(ends[1]);
  std::string answer;
  std::array<char, 4096> piece{};
  for (ssize_t got = 0; (got = read(ends[0], piece.data(), piece.size())) > 0;)
    answer.append(piece.data(), got);
  close(ends[0]);
  if (copy > 0) waitpid(copy, nullptr, 0);
  if (answer.empty()) throw InputError("cannot start a second process to look ahead");
  console_.out << answer;
}

void Debugger::issuing(const FollowedThread& thread, const IssueEvent& event) {
  if (answer_pipe_ >= 0 && thread.id == thread_) end_look_ahead(explain_stall(run_, thread, event));
}

void Debugger::end_look_ahead(const std::string& answer) const {
  _exit(write(answer_pipe_, answer.data(), answer.size()) < 0 ? 1 : 0);
}

}  // namespace hdcsim::debug
