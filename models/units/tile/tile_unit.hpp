// The array of multiply-accumulate cells, for one core or shared by a cluster.
#pragma once

#include <array>

#include "models/kernel/modules.hpp"
#include "models/kernel/unit.hpp"

namespace hdcsim {

/// A lower `tile.rate`, unless it is 0, counts as this.
inline constexpr double kLeastTileRate = 0.001;

void describe_tile(Bill& bill);

struct MultiplyTimes {
  Cycle start = 0;
  Cycle operands_free = 0;  ///< X and Y may be overwritten
  Cycle chain = 0;          ///< another multiply may add to the accumulator
  Cycle result = 0;         ///< anything else may read it
};

class TileInterface : public virtual sc_core::sc_interface {
 public:
  [[nodiscard]] virtual const Wait& free() const = 0;
  virtual MultiplyTimes multiply(const Record& record, Cycle earliest) = 0;
};

class TileUnit : public Unit, public TileInterface {
 public:
  TileUnit(const sc_core::sc_module_name& name, const Context& context);

  [[nodiscard]] const Wait& free() const override { return array_.free(); }
  MultiplyTimes multiply(const Record& record, Cycle earliest) override;

 private:
  enum class Dataflow : std::uint8_t { broadcast, output_stationary, weight_stationary };

  [[nodiscard]] Cycle steps(const Record& record) const;
  void count_traffic(const Record& record);
  MultiplyTimes multiply_on_module(const Record& record, Cycle earliest);

  /// Nearly every multiply has the shape and type of the one before.
  struct Cost {
    TileShape shape;
    Type type = Type::none;
    std::uint32_t bits_of_a_sum = 0;
    Cycle steps = 0;
    Cycle chain_latency = 0;
    Cycle cell_cycles = 0;
    std::uint64_t operand_bits = 0;
    std::uint64_t sum_bits = 0;
  };

  /// The cycles that one cell would take.
  [[nodiscard]] Cycle at_rate(std::uint64_t macs, const Record& record) const;

  Pipe array_{add_unit("tile"), cause_named("tile_busy")};
  Cost last_;
  Divisor rows_{integer("tile.rows")};
  Divisor columns_{integer("tile.columns")};
  std::uint64_t& cell_cycles_ = add_unit("tile.cells", rows_.value() * columns_.value());
  Dataflow dataflow_ = Dataflow::broadcast;
  std::array<double, kTypeCount> rates_{};
  std::array<std::uint64_t*, kTypeCount> macs_by_type_{};
  std::uint64_t& operand_bits_ = counter("tile.operand_bits");
  std::uint64_t& sum_bits_ = counter("tile.sum_bits");
  Cycle chain_latency_ = integer("tile.chain_latency");
  bool serial_floats_ = integer("tile.serial_floats") != 0;
  Cycle result_latency_ = integer("tile.result_latency");
  Replaced<custom::Multiply> module_{context_, &custom::Modules::tile, "tile"};
};

}  // namespace hdcsim
