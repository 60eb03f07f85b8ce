// A row of whole numbers as a weighted sum of hypervectors, read as +-1, and of counters. Adding
// and scaling rows then costs nothing, a product is xor, and a ternary row is half the sum of two.
#pragma once

#include "workloads/compiler/emit/stationary.hpp"

namespace hdcsim::tensor {

/// Thrown for an expression that has no such form.
struct NotARow {};

struct Term {
  Operand held;  ///< empty for all ones
  double weight = 1;
  Expr factor = 1;     ///< a further weight, known only at run time
  double largest = 1;  ///< of the elements of `held`, in magnitude

  [[nodiscard]] bool is_counter() const { return held.starts_with("%c"); }
  [[nodiscard]] bool is_bits() const { return !is_counter() && factor == 1; }
};
using Row = std::vector<Term>;

/// The least power of two that makes every weight whole.
double denominator_of(const Row& row);
Row scaled(Row row, double weight);

class Rows {
 public:
  /// Sets the dimension to that of the stretch.
  Rows(Emitter& emitter, Stretch stretch);

  Row of(const Expr& value);
  /// The hypervector of where the row is above `level`.
  Operand above(Row row, double level);
  /// A counter that holds the row, whose weights must be whole.
  Term counter(const Row& row);
  /// The register of a term.
  Operand held(const Term& term);

 private:
  Row compute(const Expr& value);
  Row read(const Expr& value);
  Row product(const Row& a, const Row& b);
  Row comparison(const Expr& value);
  Row choice(const Expr& value);
  Row bundle(const Expr& reduction);
  void add_to(const Operand& counter, const Row& row);
  Operand zeroed_counter(double largest);

  // These work on single hypervectors, with a weight of -1 for the complement.
  Term positive(Row row);
  Term decide(Row terms, double offset);
  Term both(const Term& a, const Term& b);
  Operand bits(const Term& term);
  Term make(const char* mnemonic, const std::string& operands, double weight = 1);

  Emitter& emitter_;
  Stretch stretch_;
  std::map<Expr, Row> known_;
  std::map<Operand, std::vector<Factor>> factors_;  ///< of each hypervector that is an xor of reads
  std::map<Operand, Bundling> bundlings_;           ///< of each counter that the encoder makes
};

}  // namespace hdcsim::tensor
