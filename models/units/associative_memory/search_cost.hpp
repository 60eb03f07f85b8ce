#pragma once

#include "models/physical/bill.hpp"

namespace hdcsim {

/// What compares the classes and finds the nearest.
void describe_search(Bill& bill);
/// What holds them, with the converters of an analogue array.
void describe_class_store(Bill& bill);

}  // namespace hdcsim
