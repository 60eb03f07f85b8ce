// A tensor program's text as a tree of statements, nested by their indentation.
#pragma once

#include <deque>

#include "isa/assembler/token.hpp"

namespace hdcsim::tensor {

struct Line {
  Statement tokens;  ///< of one that opens a block, without the colon
  std::vector<Line> block;
};

/// Its tokens point into it, so it stays where it is. Throws InputError.
struct Source {
  Source(const std::string& text, const std::string& file);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  std::deque<SourceLine> text_lines;
  std::vector<Line> lines;
};

}  // namespace hdcsim::tensor
