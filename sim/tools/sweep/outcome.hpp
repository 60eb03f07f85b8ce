// What came of one point.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/constant.hpp"

namespace hdcsim::sweep {

struct Figure {
  std::string column;
  Constant value;
  bool is_metric = false;  ///< the workload chose its name
};

struct Outcome {
  enum class Status : std::uint8_t {
    ok,
    mismatch,  ///< the result differs from the reference
    invalid,   ///< the point's values, or a file, were refused
    fault,     ///< the simulated program failed
    crashed,   ///< the worker died; the next run tries again
    missing,   ///< there is no result that holds for the present inputs
    pruned,    ///< its area or clock rules it out; this is never stored
  };

  [[nodiscard]] std::string to_json() const;
  /// Nothing, if the text is damaged.
  static std::optional<Outcome> from_json(const std::string& text);

  Status status = Status::ok;
  std::string reason;
  std::string fingerprint;
  std::vector<Figure> figures;
  std::vector<std::string> warnings;
};

std::string name_of(Outcome::Status status);

}  // namespace hdcsim::sweep
