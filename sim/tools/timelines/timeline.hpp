// What every core did in a window of cycles, gathered for a viewer.
#pragma once

#include <limits>
#include <map>
#include <string>
#include <vector>

#include "models/kernel/observer.hpp"

namespace hdcsim {

/// From `first` up to but excluding `end`.
struct Window {
  static constexpr std::uint64_t kOpen = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t first = 0;
  std::uint64_t end = kOpen;

  /// `FIRST:END`, of which either may be left out. `option` is for the InputError.
  static Window parse(const std::string& text, const std::string& option);
  [[nodiscard]] bool contains(std::uint64_t at) const { return at >= first && at < end; }
};

class Timeline : public MachineObserver {
 public:
  /// An instruction's names, for a viewer. They hold no control characters.
  struct Label {
    std::string mnemonic;
    std::string text;
    std::string source;  ///< "file:line"
    std::string_view timing;
  };

  /// One issue of an instruction, which may finish after the window.
  struct Operation {
    Cycle start = 0;
    Cycle end = 0;  ///< after `start`
    std::uint32_t core = 0;
    std::uint32_t thread = 0;
    std::uint64_t group = 0;
    std::uint32_t instruction = 0;
    Cycle stalled = 0;  ///< the cycles before `start` in which the core issued nothing
    Cause cause{};
    std::uint64_t serial = 0;  ///< orders those that a core issues in one cycle
  };

  /// Cycles of one core with one cause. Those after its last issue in a launch are in none.
  struct Span {
    Cycle start = 0;
    Cycle end = 0;
    Cause cause{};
  };

  /// The window ends early where it would hold more than about `most_operations`.
  Timeline(std::size_t cores, Window window, std::size_t most_operations = 1'000'000);

  void launch_started(const LaunchSource& source, Cycle cycle) override;
  void issued(const IssueEvent& event) override;
  /// Call once, after the run.
  void finish();

  [[nodiscard]] const Window& window() const { return window_; }
  [[nodiscard]] bool shortened() const { return shortened_; }
  /// In the order of their starts.
  [[nodiscard]] const std::vector<Operation>& operations() const { return operations_; }
  /// For each core, in order.
  [[nodiscard]] const std::vector<std::vector<Span>>& spans() const { return spans_; }
  [[nodiscard]] const Label& label(const Operation& of) const { return labels_.at(of.instruction); }

 private:
  void add_span(std::uint32_t core, Span span);
  void shorten();

  Window window_;
  std::size_t most_operations_;
  bool shortened_ = false;
  std::uint64_t serial_ = 0;
  const Program* program_ = nullptr;
  std::vector<Operation> operations_;
  std::vector<std::vector<Span>> spans_;
  std::map<std::uint32_t, Label> labels_;
};

}  // namespace hdcsim
