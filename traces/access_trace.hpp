// An address pattern written as text, `THREAD OP SPACE ADDRESS...`, for a machine to time.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "isa/record.hpp"
#include "traces/text_lines.hpp"

namespace hdcsim {

class AccessTrace {
 public:
  /// `file` names the text in messages. Throws InputError.
  AccessTrace(std::string_view text, std::string file);

  /// The one launch, of one group. It refers to this trace.
  [[nodiscard]] std::unique_ptr<LaunchSource> source() const;

 private:
  class Player;

  struct Step {
    std::uint32_t instruction = 0;
    Space space = Space::shared;
    std::uint32_t lanes = 0;
    std::size_t first_address = 0;
  };

  void read_line(TextLines& line);
  /// The first of four instructions for the operation: it may wait, and may be waited for.
  std::uint32_t variants_of(std::string_view operation, const Location& where);

  std::string file_;
  Program program_;
  std::map<std::string, std::uint32_t, std::less<>> operations_;
  std::vector<std::vector<Step>> threads_;
  std::vector<std::uint64_t> addresses_;
};

}  // namespace hdcsim
