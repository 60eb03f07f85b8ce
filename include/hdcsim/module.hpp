// A SystemC module of your own, in place of the tile unit, the associative memory or shared memory.
// It decides what each operation costs; the program still decides the values. Needs C++17.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <systemc>

namespace hdcsim {

class Result;
struct Setup;

namespace custom {

/// An m x k tile times a k x n one.
struct Multiply {
  std::uint32_t m = 0;
  std::uint32_t n = 0;
  std::uint32_t k = 0;
  std::string type;  ///< of the wider operand: "bf16", "i8", "b1", ...
};

/// For the nearest of so many classes, which have been loaded.
struct Search {
  std::uint32_t dimension = 0;
  std::uint32_t classes = 0;
};

/// Of `bytes` at each address: one for each lane or row.
struct SharedAccess {
  enum class Kind { load, store, atomic };

  Kind kind = Kind::load;
  std::uint64_t bytes = 0;
  std::vector<std::uint64_t> addresses;
};

struct Cost {
  std::uint64_t busy_cycles = 1;  ///< until the module can begin another operation
  std::uint64_t latency = 1;      ///< from beginning this one until its result
  double picojoules = 0;
};

template <class Operation>
class Module : public sc_core::sc_module {
 public:
  explicit Module(const sc_core::sc_module_name& name) : sc_module(name) {}

  /// Answers at once, as `b_transport` does with a delay, and must not wait. Operations come in
  /// order, and each begins when the one before lets it.
  virtual Cost serve(const Operation& operation) = 0;
};

template <class Operation>
struct Replacement {
  /// Called for each core or cluster that has the unit. If it is empty, hdcsim's own stays.
  std::function<std::unique_ptr<Module<Operation>>(const char* name)> make;
  double square_mm = 0;  ///< of one
};

struct Modules {
  Replacement<Multiply> tile;
  Replacement<Search> am;
  Replacement<SharedAccess> shared;
};

}  // namespace custom

/// As `run` of hdcsim.hpp. Throws Error if the architecture lacks a unit that is to be replaced.
Result run(const std::string& workload, const Setup& setup, const custom::Modules& modules);

}  // namespace hdcsim
