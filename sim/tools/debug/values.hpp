// What `print` and `watch` are given: a register or memory, a part of it, and a type.
#pragma once

#include <span>
#include <string>

#include "sim/tools/debug/followed_run.hpp"

namespace hdcsim::debug {

using Names = std::map<std::string, Value>;

/// Where names are looked up. After the run there is no thread.
struct Viewpoint {
  const FollowedRun& run;
  const FollowedThread* thread = nullptr;
  Names names;
};

struct Range {
  std::size_t first = 0;
  std::size_t end = 0;
  [[nodiscard]] std::size_t size() const { return end - first; }
};

/// Some rows and columns of a matrix of elements. A list is a matrix with one row.
struct Selection {
  std::string name;
  Type type = Type::none;
  std::size_t width = 0;  ///< of the matrix
  Range rows;
  Range columns;
  bool sliced = false;  ///< the user chose the part
  bool bits = false;    ///< the elements are 0 or 1
  bool hex = false;

  std::optional<Array> copy;  ///< a register's elements
  std::uint64_t address = 0;  ///< or else where the matrix starts
  std::uint64_t group = 0;    ///< whose shared memory that may be

  [[nodiscard]] bool shared() const { return nearest_segment(address) == kSharedSegment; }
  /// The selected elements as they are now, row after row.
  [[nodiscard]] Array read(const FollowedRun& run) const;
  [[nodiscard]] std::string element_text(const Array& elements, std::size_t index) const;
};

/// Reads `WHAT[PART] [TYPE] [hex]` to the end of the line. Throws InputError.
Selection select(Cursor& cursor, const Viewpoint& from);

/// The answer to `print`, which also knows constants and arrays of registers.
std::string print_value(Cursor& cursor, const Viewpoint& from);
/// The same for what a buffer should hold.
std::string print_expected(Cursor& cursor, const Viewpoint& from);
/// Every register that the thread has written.
std::string print_registers(const Viewpoint& from);

/// "sum (r3)", or "r3" if it has no name.
std::string register_label(Register reg, const Names& names);

}  // namespace hdcsim::debug
