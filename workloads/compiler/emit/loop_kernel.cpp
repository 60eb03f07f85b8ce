#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "isa/limits.hpp"
#include "isa/program.hpp"
#include "workloads/compiler/emit/hypervectors.hpp"
#include "workloads/compiler/emit/kernel.hpp"

namespace hdcsim::tensor {
namespace {

constexpr std::int64_t kFewLanes = 8;

class LoopKernel {
 public:
  /// The HDC units take whole rows, from where they lie. Without `for_units` they go unused.
  LoopKernel(const Tensor& tensor, const Optimisations& with, const Machine& machine,
             bool for_units)
      : tensor_(tensor),
        with_(with),
        for_units_(for_units),
        machine_(machine),
        domain_(tensor.domain),
        value_(flattened(tensor.body)),
        place_(place_of(tensor)),
        serial_(tensor.colliding_axes()) {
    if (for_units) with_.splitting = with_.staging = false;
    if (!for_units) with_.encoder = with_.crossbar = false;
    const Type type = tensor.store->type;
    atomic_ = tensor.accumulates && with.atomics && is_integer(type) && bits_of(type) >= 32;
    if (atomic_) serial_ = 0;
    if (tensor.accumulates && !atomic_) {
      const Type sums = is_float(type) ? arithmetic_type(type) : Type::i64;
      value_ = cast(sums, place_) + cast(sums, value_);
    }
    has_bits_ = reads_bits(place_) || uses_bits(value_);
    if (!has_bits_ && serial_ == 0) merge_axes();
    choose_lanes();
    choose_slices();
    if (with_.staging) choose_staged();
  }

  /// Nothing, if there are too few registers or it was for units that it cannot use.
  std::optional<KernelCode> write() {
    if (for_units_ && (lanes_ < 0 || length() > kMaxDimension)) return std::nullopt;
    // Unrolling hides the latency of loads, for as long as the registers last.
    const std::int64_t room = machine_["core.register_bytes"];
    const std::int64_t per_core =
        std::min(divup(items(), machine_.cores()), machine_["core.thread_slots"]);
    for (std::int64_t unrolling = machine_.variant % 4 == 1 ? 2 : 8;; unrolling /= 2) {
      Emitter emitter(with_, unrolling == 0, unrolling);
      emitter.alone = per_core == 1;
      emit(emitter);
      const std::optional<Code::Finished> code = emitter.code.finish();
      if ((!code && unrolling == 0) || for_units_ != emitter.uses_units) return std::nullopt;
      if (!code ||
          (unrolling > 1 && code->state_bytes * std::min<std::int64_t>(per_core, 2) > room))
        continue;
      const std::int64_t resident = std::clamp<std::int64_t>(
          room / std::max<std::int64_t>(code->state_bytes, 1), 1, per_core);
      const std::int64_t groups = std::min(items(), machine_["clusters"]);
      const std::int64_t threads =
          std::min({divup(items(), groups), resident * machine_["cluster.cores"],
                    std::int64_t{Launch::kMaxThreads}});
      return KernelCode{
          declarations_ + code->text, groups,   threads, emitter.arguments, choices(code->text),
          emitter.early_loads,        searches_};
    }
  }

 private:
  [[nodiscard]] bool is_serial(int number) const { return (serial_ >> number & 1) != 0; }
  [[nodiscard]] std::int64_t length() const { return lanes_ < 0 ? 1 : domain_[lanes_]; }
  [[nodiscard]] std::int64_t items() const { return rows_ * divup(length(), slice_); }

  /// Neighbouring axes that everything walks through in order are one long one.
  void merge_axes() {
    for (int inner = last_axis(domain_), outer = inner - 1; outer >= 0; --outer) {
      if (domain_[outer] == 1) continue;
      std::vector<Expr> merged(inner + 1);
      merged[outer] = 0;
      merged[inner] = axis(inner, domain_[outer] * domain_[inner]);
      const Expr apart = axis(outer, domain_[outer]) * domain_[inner] + axis(inner, domain_[inner]);
      const Expr value = substitute(value_, merged);
      const Expr place = substitute(place_, merged);
      if (substitute(value, inner, apart) != value_ || substitute(place, inner, apart) != place_)
        return;
      value_ = value;
      place_ = place;
      domain_[inner] *= std::exchange(domain_[outer], 1);
    }
  }

  void choose_lanes() {
    std::uint32_t taken = serial_;
    for (const Expr& part :
         find(value_, [](const Expr& p) { return p->op == Op::reduce || p->op == Op::search; }))
      taken |=
          part->op == Op::search || part->order == Order::tree ? part->axes : part->args[1]->axes;
    for (int number = 0; number < std::ssize(domain_); ++number) {
      const bool better = domain_[number] >= std::min(length(), kFewLanes) && domain_[number] > 1;
      if ((taken >> number & 1) == 0 && better) lanes_ = number;
    }
    if (reads_bits(place_)) lanes_ = static_cast<int>(domain_.size()) - 1;
    for (int number = 0; number < std::ssize(domain_); ++number)
      rows_ *= number == lanes_ || is_serial(number) ? 1 : domain_[number];
  }

  void choose_slices() {
    slice_ = length();
    const auto needs_whole_row = [&](const Expr& part) {
      return part->op == Op::random || (part->op == Op::reduce && !part.uses(lanes_)) ||
             (reads_bits(part) && part.uses(lanes_) && !reads_whole_words(part, lanes_));
    };
    if (!with_.splitting || lanes_ < 0 || !find(value_, needs_whole_row).empty()) return;
    // A rough count of the beats in each instruction, and of the waits that other threads may hide.
    const double lanes_in_beat = machine_.real("simd.width_bits") / (!has_bits_        ? 32
                                                                     : value_->reduces ? 8
                                                                                       : 2);
    const std::int64_t longest =
        has_bits_ ? std::max<std::int64_t>(machine_["core.register_bytes"] / 6, 1024) : INT64_MAX;
    const std::int64_t grain = has_bits_ ? 64 : 16;
    double least = HUGE_VAL;
    for (std::int64_t slices = divup(length(), std::min(longest, length())), tries = 0; tries < 64;
         ++tries, slices += 1 + slices / 8) {
      const std::int64_t slice = divup(divup(length(), slices), grain) * grain;
      const std::int64_t turns = divup(rows_ * divup(length(), slice), machine_.cores());
      const std::int64_t waits = divup(turns, machine_["core.thread_slots"]) *
                                 (has_bits_ ? 1 : divup(slice, kMaxVectorLength));
      const double time =
          static_cast<double>(turns) * (static_cast<double>(slice) / lanes_in_beat + 4) +
          static_cast<double>(waits * machine_.latency()) / 8;
      if (time < least * (machine_.variant % 4 == 2 ? 1.1 : 0.98))
        slice_ = std::min(slice, length());
      least = std::min(least, time);
    }
  }

  /// A table that each cluster reads many times over is copied to its shared memory.
  void choose_staged() {
    constexpr double kLeastUses = 8;
    if ((machine_["shared.load.latency"] > machine_.latency()) != (machine_.variant % 4 == 3))
      return;
    std::int64_t terms = 1;
    for (const Expr& reduction : find(value_, Op::reduce))
      terms = std::max(terms, reduction->args[1]->range.most);
    std::set<const Store*> indices{tensor_.store};
    const std::vector<Expr> reads = find(value_, Op::read);
    for (const Expr& read : reads) {
      for (const Expr& index : find(read->args[0], Op::read)) indices.insert(index->tensor->store);
    }
    std::int64_t room = machine_["shared.bytes"];
    for (const Expr& read : reads) {
      const Store& store = *read->tensor->store;
      const double elements = static_cast<double>(size_of(domain_)) *
                              static_cast<double>(read.uses(kReduced) ? terms : 1);
      const double uses = elements / static_cast<double>(size_of(store.shape) *
                                                         std::min(items(), machine_["clusters"]));
      if (uses < kLeastUses || !read.uses(lanes_) || store.bytes() + 64 > room ||
          !indices.insert(&store).second)
        continue;
      room -= store.bytes() + 64;
      declarations_ += fmt::format("    .shared staged.{}, {}\n", staged_.size(), store.bytes());
      staged_.push_back(read);
    }
  }

  void stage(Emitter& emitter, const Expr& thread) {
    emitter.loop(step_axis, apply(Op::equal, {thread, 0}), [&](const Expr&) {
      for (std::size_t n = 0; n < staged_.size(); ++n) {
        const Expr start(Node{.op = Op::byte, .args = {0}, .tensor = staged_[n]->tensor});
        emitter.code.effect(fmt::format("dma.copy [staged.{}], {}, {}", n, emitter.address(start),
                                        start->tensor->store->bytes()));
      }
      emitter.code.effect("dma.wait");
    });
    emitter.code.effect("barrier");
    emitter.code.fence();
    for (std::size_t n = 0; n < staged_.size(); ++n)
      emitter.staged[staged_[n]->tensor->store] = fmt::format("staged.{}", n);
  }

  void emit(Emitter& emitter) {
    Code& code = emitter.code;
    code.line = tensor_.line;
    emitter.region = tensor_.region;
    if (for_units_) code.fix_dimension(length());
    if (serial_ != 0) emitter.changing = tensor_.store;
    const Operand thread = code.value('r', "id.thread", "");
    if (!staged_.empty()) stage(emitter, emitter.bind(thread_axis, Launch::kMaxThreads, thread));
    // Neighbouring items go to different clusters, and then to different cores.
    const Operand all = code.value('r', "id.total", "");
    const Operand first =
        code.value('r', "fma",
                   fmt::format("{}, {}, {}", thread, code.value('r', "id.groups", ""),
                               code.value('r', "id.group", "")));
    const bool one_each = items() <= std::min(machine_.cores(), std::int64_t{Launch::kMaxThreads});
    const Operand turns =
        one_each ? code.value('r', "cmp.lt", fmt::format("{}, {}", first, items()))
                 : code.value(
                       'r', "divup",
                       code.value('r', "sub", fmt::format("{}, {}", items(), first)) + ", " + all);
    const Operand turn =
        code.open(items() == 1 ? "1" : turns, !for_units_ || machine_["clusters"] > 1);
    const Expr item = emitter.bind(
        item_axis, items(),
        one_each ? first : code.value('r', "fma", fmt::format("{}, {}, {}", turn, all, first)));

    Shape shared = domain_;
    for (int number = 0; number < std::ssize(shared); ++number) {
      if (is_serial(number) || number == lanes_) shared[number] = 1;
    }
    shared.push_back(divup(length(), slice_));
    const std::vector<Expr> indices = indices_at(item, shared);
    for (int number = 0; number < std::ssize(domain_); ++number)
      emitter.bind(number, 0, emitter.scalar(indices[number]));
    const Expr start = indices.back() * slice_;
    emit_in_order(emitter, 0, {lanes_, start, minimum(slice_, length() - start)});
    code.close();
  }

  /// The loops of the axes along which two elements may have one target, and then the work itself.
  void emit_in_order(Emitter& emitter, int number, const Stretch& stretch) {
    if (number < std::ssize(domain_)) {
      if (!is_serial(number)) return emit_in_order(emitter, number + 1, stretch);
      return emitter.loop(number, domain_[number],
                          [&](const Expr&) { emit_in_order(emitter, number + 1, stretch); });
    }
    emitter.lift_reductions(value_, lanes_);
    if (lanes_ < 0) return emitter.store(place_, value_, atomic_);
    searches_ = for_units_ && tensor_.searched_by != nullptr &&
                search_row(emitter, stretch, tensor_, value_);
    if (searches_ || store_hypervectors(emitter, stretch, place_, value_, atomic_)) return;
    emitter.along(lanes_, stretch.first, stretch.count, has_bits_ ? 64 : kMaxVectorLength,
                  [&](const Expr&) { emitter.store(place_, value_, atomic_); });
  }

  [[nodiscard]] std::string choices(const std::string& text) const {
    const auto has = [&](const char* mnemonic) { return text.find(mnemonic) != std::string::npos; };
    std::string said = has("hsearch") ? "search"
                       : has("hdim")  ? "hypervectors"
                       : has("vlen")  ? "vectors"
                                      : "scalars";
    if (has("hitems")) said += ", the encoder";
    if (has("xproject")) said += ", the crossbar";
    for (const char* width : {"i8", "i16", "i32"}) {
      if (has((std::string("czero.") + width).c_str())) said += fmt::format(", {} counters", width);
    }
    if (slice_ < length()) said += fmt::format(", rows in slices of {}", slice_);
    if (atomic_) said += ", atomics";
    if (!staged_.empty())
      said += fmt::format(", {} in shared memory", staged_.size() == 1 ? "a table" : "tables");
    return said;
  }

  const Tensor& tensor_;
  Optimisations with_;
  bool for_units_;
  bool searches_ = false;
  const Machine& machine_;
  Shape domain_;
  Expr value_;
  Expr place_;
  std::uint32_t serial_;  ///< a bit for each axis that one thread walks in order
  bool atomic_ = false;
  bool has_bits_ = false;
  int lanes_ = -1;
  std::int64_t rows_ = 1;
  std::int64_t slice_ = 1;
  std::vector<Expr> staged_;
  std::string declarations_;
};

}  // namespace

KernelCode loop_kernel(const Tensor& tensor, const Optimisations& with, const Machine& machine) {
  std::optional<KernelCode> code;
  if (tensor.searched_by != nullptr || ((with.encoder || with.crossbar) && tensor.body->reduces))
    code = LoopKernel(tensor, with, machine, true).write();
  if (!code) code = LoopKernel(tensor, with, machine, false).write();
  if (!code) throw Misuse("this needs more registers than a thread has");
  return *code;
}

}  // namespace hdcsim::tensor
