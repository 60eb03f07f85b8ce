// An array whose cells multiply what they hold by the inputs on its rows, and whose columns sum.
#pragma once

#include "models/physical/parts.hpp"

namespace hdcsim {

struct ArrayShape {
  std::string cells;  ///< "digital", "sram" (which sums charge) or "pcm"
  double rows = 0;
  double columns = 0;
  double depth = 1;  ///< weights that take turns at each crossing
  double input_bits = 1;
  double cell_bits = 1;
  double adc_bits = 0;
};

/// Its `picojoules` and `nanoseconds` are those of one read of all its rows and columns.
struct InMemoryArray : Circuit {
  InMemoryArray(const Parts& parts, const ArrayShape& shape);

  double write_picojoules = 0;   ///< of one crossing
  double write_nanoseconds = 0;  ///< of one row
};

}  // namespace hdcsim
