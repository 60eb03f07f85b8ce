// Tries the likely blockings of a product on a rough model of the machine: each resource's time
// for a slab, the greatest of which sets the pace, and the times to fill and to drain.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "isa/limits.hpp"
#include "isa/numbers/operand_classes.hpp"
#include "isa/program.hpp"
#include "workloads/compiler/emit/kernel.hpp"

namespace hdcsim::tensor {
namespace {

double up(double a, double b) { return std::ceil(a / b); }

/// Sizes that cut `length` evenly, or are `unit` times a power of two.
std::set<std::int64_t> sizes_for(std::int64_t length, std::int64_t unit, std::int64_t most,
                                 std::int64_t ways) {
  std::set<std::int64_t> sizes;
  const auto add = [&](std::int64_t size) {
    sizes.insert(std::min(
        {divup(size, unit) * unit, length, std::max(most / unit * unit, std::min(unit, most))}));
  };
  for (std::int64_t size = unit; size < 2 * std::min(length, most); size *= 2) add(size);
  for (const std::int64_t parts : {1, 2, 3, 4, 6, 8}) add(divup(length, parts * ways));
  add(length);
  return sizes;
}

Type wider_of(const ProductShape& shape) {
  return bits_of(shape.types[0]) >= bits_of(shape.types[1]) ? shape.types[0] : shape.types[1];
}

class Model {
 public:
  Model(const ProductShape& shape, const Machine& machine) : shape_(shape), machine_(machine) {
    rate = std::max(machine.real("tile.rate." + operand_class(wider_of(shape))), 0.001);
    for (std::size_t s = 0; s < 2; ++s) {
      sides_[s] = static_cast<double>(shape.sides[s]);
      bytes_[s] = bits_of(shape.types[s]) / 8.0;
    }
  }

  /// Also says how much shared memory it must reserve.
  double cycles(Blocking& blocking) const {
    const auto depth = static_cast<double>(blocking.depth);
    const double m = static_cast<double>(blocking.tile[0]);
    const double n = static_cast<double>(blocking.tile[1]);
    const auto threads = static_cast<double>(blocking.threads[0] * blocking.threads[1]);
    double groups = static_cast<double>(shape_.batch);
    double busy = 1;       // of a group's threads
    double splinters = 1;  // of a line: each is a miss of its own, and so a wait for DRAM
    double tile_bytes = 0, tile_lines = 0, slab_bytes = 0, slab_lines = 0, bursts = 0;
    for (std::size_t s = 0; s < 2; ++s) {
      const auto tile = static_cast<double>(blocking.tile[s]);
      const double block = std::min(tile * static_cast<double>(blocking.threads[s]), sides_[s]);
      const auto pieces = [&](double side, double piece) {
        return shape_.along_depth[s] ? side * up(depth * bytes_[s], piece)
                                     : depth * up(side * bytes_[s], piece);
      };
      groups *= up(sides_[s], block);
      if (caches_ && shape_.along_depth[s] && blocking.depth < shape_.depth)
        splinters = std::max(splinters, line_ / (depth * bytes_[s]));
      busy *= up(block, tile);
      tile_bytes += tile * depth * bytes_[s];
      tile_lines += pieces(tile, line_);
      slab_bytes += block * depth * bytes_[s];
      slab_lines += pieces(block, line_);
      bursts += pieces(block, burst_);
    }
    const double slabs = up(static_cast<double>(shape_.depth), depth);
    const double sums = m * n * bytes_of(shape_.sums);
    const double shared =
        blocking.staged ? std::min(slabs, 2.0) * (slab_bytes + depth * banks_) : 0;
    if (shared > shared_bytes_) return HUGE_VAL;

    // A cluster runs `abreast` groups on different cores, and may hold more that take turns.
    const double each = up(groups, clusters_);
    const double abreast =
        std::min({each, std::floor(cores_ / threads), most_groups_,
                  std::floor(shared_bytes_ / std::max(shared, 1e-9)) + (shared == 0 ? each : 0)});
    const double room =
        std::floor(registers_ / (tile_bytes + sums + (shape_.epilogue > 0 ? 12 * n : 0)));
    double held = std::min({each, std::floor(cores_ * slots_ / threads), most_groups_,
                            shared == 0 ? each : std::floor(shared_bytes_ / shared)});
    const double fit = std::max(room, 1.0) * std::floor(cores_ / threads);
    blocking.reserved_bytes =
        held > fit ? static_cast<std::int64_t>(shared_bytes_ / fit / 64) * 64 : 0;
    const bool spills = room < 1 || (held > fit && blocking.reserved_bytes == 0);
    held = std::min(held, fit);

    const double multiply = steps(m, n, depth) * (shared_array_ ? busy * abreast : 1);
    const double port = tile_bytes / load_;
    const double fetch =
        abreast * std::max((blocking.staged ? slab_lines : busy * tile_lines) / lines_,
                           blocking.staged ? std::max(slab_bytes / dma_, bursts) : 0);
    const double banks = blocking.staged ? abreast * (busy * tile_bytes + slab_bytes) / banks_ : 0;
    const double far = abreast * slab_bytes * std::min(groups, clusters_) / far_rate();
    const double waits =
        (blocking.staged ? 20 + latency_ / 2 : 10 + latency_ / queue_) * abreast / held;
    // The slowest sets the pace, but the others are never quite hidden.
    const double pace = std::max({multiply, port, fetch, banks, far, waits}) +
                        0.03 * (port + fetch + banks + far + waits);
    const double fill =
        latency_ + (blocking.staged ? std::max(fetch, far) + port : std::max({fetch, far, port}));
    const double vectors = static_cast<double>(shape_.epilogue) * m * (up(n * 32, simd_) + 3);
    const double drain =
        std::max(sums / store_, abreast * busy * m * up(sums / m, line_) / lines_) + vectors +
        latency_;
    const double waves = up(each, abreast);
    const double ends = fill + drain + 60;
    const double exposed =
        held > abreast ? ends * held / abreast + (waves - 1) * ends / 4 : waves * ends;
    return (waves * slabs * pace + std::min(exposed, waves * ends)) * (spills ? 4 : 1) *
           (1 + 0.15 * std::log2(splinters));
  }

  [[nodiscard]] std::int64_t least_depth() const {
    const double whole = dataflow_ == "weight-stationary" && present_ ? rows_ * rate : rate;
    return std::max<std::int64_t>(static_cast<std::int64_t>(std::ceil(whole)), 1);
  }

  double rate;

 private:
  /// As in docs/timing.md.
  [[nodiscard]] double steps(double m, double n, double k) const {
    if (!present_) return m * k * up(n * bits_of(shape_.sums), simd_);
    const double skew = rows_ + columns_ - 2;
    if (dataflow_ == "weight-stationary")
      return up(up(k, rate), rows_) * up(n, columns_) * (m + rows_ + skew);
    return up(m, rows_) * up(n, columns_) * (k / rate + (dataflow_ == "broadcast" ? 0 : skew));
  }

  /// Bytes a cycle from beyond the clusters. Whatever the last level cannot keep comes from DRAM.
  [[nodiscard]] double far_rate() const {
    if (!caches_) return HUGE_VAL;
    const double factors =
        (sides_[0] * bytes_[0] + sides_[1] * bytes_[1]) * static_cast<double>(shape_.depth);
    return std::min(last_level_rate_, factors > last_level_bytes_ ? dram_rate_ : 3 * dram_rate_);
  }

  [[nodiscard]] double size(const char* key) const { return machine_.real(key); }

  const ProductShape& shape_;
  const Machine& machine_;
  std::array<double, 2> sides_{}, bytes_{};
  bool present_ = machine_.has_tiles(wider_of(shape_)), caches_ = machine_.has_caches();
  bool shared_array_ = machine_.is("tile.placement", "cluster");
  std::string dataflow_ = machine_.is("tile.dataflow", "broadcast")           ? "broadcast"
                          : machine_.is("tile.dataflow", "weight-stationary") ? "weight-stationary"
                                                                              : "";
  double rows_ = size("tile.rows"), columns_ = size("tile.columns"),
         queue_ = size("tile.queue") + 1;
  double clusters_ = size("clusters"), cores_ = size("cluster.cores"),
         slots_ = size("core.thread_slots");
  double most_groups_ = size("cluster.groups"), registers_ = size("core.register_bytes"),
         simd_ = size("simd.width_bits");
  double load_ =
      std::min(size("load_store.load_bytes"), present_ ? size("tile.load_bytes") : HUGE_VAL);
  double store_ =
      std::min(size("load_store.store_bytes"), present_ ? size("tile.store_bytes") : HUGE_VAL);
  double shared_bytes_ = size("shared.bytes"),
         banks_ = size("shared.banks") * size("shared.bank_bytes");
  double dma_ = size("dma.bytes_per_cycle"), burst_ = size("dma.burst_bytes");
  double line_ = size("global.line_bytes"), lines_ = size("global.lines_per_cycle");
  double latency_ = static_cast<double>(machine_.latency());
  double last_level_rate_ = size("llc.bytes_per_cycle"), last_level_bytes_ = size("llc.bytes");
  double dram_rate_ = size("dram.bytes_per_cycle");
};

}  // namespace

Blocking choose_blocking(const ProductShape& shape, const Optimisations& with,
                         const Machine& machine) {
  constexpr std::int64_t kLargestOperand = 1 << 20;
  const Model model(shape, machine);
  const std::int64_t cores = std::min<std::int64_t>(machine["cluster.cores"], Launch::kMaxThreads);
  const bool tiles = machine.has_tiles(wider_of(shape));
  const std::int64_t least_rows = tiles ? machine["tile.rows"] : 4;
  const std::int64_t least_columns =
      std::lcm(tiles ? std::min<std::int64_t>(machine["tile.columns"], kMaxTileColumns) : 16,
               shape.least_width);
  const std::int64_t least_depth =
      std::lcm(model.least_depth(), shape.types[0] == Type::b1 ? 64 : 4);
  std::vector<std::array<std::int64_t, 2>> layouts{{1, 1}};
  for (std::int64_t down = 1; down <= cores && cores > 1; ++down) {
    if (cores % down == 0) layouts.push_back({down, cores / down});
  }
  // The best depth for each of the other choices, so that tuning tries ones that really differ.
  std::multimap<double, Blocking> ranked;
  for (const auto& threads : layouts) {
    for (const std::int64_t m : sizes_for(shape.sides[0], least_rows, kMaxTileRows, threads[0])) {
      for (const std::int64_t n :
           sizes_for(shape.sides[1], least_columns > kMaxTileColumns ? 64 : least_columns,
                     kMaxTileColumns, threads[1])) {
        for (const bool staged : {false, true}) {
          std::pair<double, Blocking> best{HUGE_VAL, {}};
          const std::int64_t deepest = std::min<std::int64_t>(
              kMaxTileDepth,
              std::max<std::int64_t>(kLargestOperand / std::max(m, n) / 64 * 64, 64));
          for (const std::int64_t depth :
               sizes_for(shape.depth, least_depth > deepest ? 64 : least_depth, deepest, 1)) {
            Blocking blocking{{m, n}, threads, depth, staged};
            const double cycles = staged && !with.staging ? HUGE_VAL : model.cycles(blocking);
            if (cycles < best.first) best = {cycles, blocking};
          }
          if (best.first < HUGE_VAL) ranked.insert(best);
        }
      }
    }
  }
  return std::next(ranked.begin(),
                   std::min<std::ptrdiff_t>(machine.variant, std::ssize(ranked) - 1))
      ->second;
}

}  // namespace hdcsim::tensor
