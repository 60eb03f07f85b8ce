#pragma once

namespace hdcsim {

/// `part` / `whole` as a real number, or 0 if there is no whole.
template <class Part, class Whole>
double ratio(Part part, Whole whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace hdcsim
