// The source lines that ran, each under the line that used its macro.
#pragma once

#include <tuple>

#include "sim/tools/profile/profile.hpp"

namespace hdcsim {

class SourceTree {
 public:
  void begin_launch(const Program& program);

  /// Where to count the instruction. The reference lasts until the next call.
  ProfiledLine& line_of(const Instruction& instruction) {
    const std::size_t known = by_origin_[instruction.origin];
    return nodes_[known != kRoot ? known : add(instruction.origin)].counts;
  }

  /// In the order of the source, with each macro's counts added to the line that used it.
  [[nodiscard]] std::vector<ProfiledLine> lines() const;

 private:
  static constexpr std::size_t kRoot = 0;

  struct Node {
    ProfiledLine counts;
    std::size_t parent = kRoot;
    std::uint32_t origin = 0;  ///< the first of those that it stands for
  };

  std::size_t add(std::uint32_t origin);

  const Program* program_ = nullptr;
  std::vector<Node> nodes_{1};
  std::vector<std::size_t> by_origin_;  ///< kRoot until it has run
  /// By parent, file and line, so that the copies which a repetition makes count as one.
  std::map<std::tuple<std::size_t, std::string, std::uint32_t>, std::size_t> by_place_;
};

}  // namespace hdcsim
