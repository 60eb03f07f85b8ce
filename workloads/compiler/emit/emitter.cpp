// Arithmetic, and loops. memory.cpp has the reads and writes.
#include "workloads/compiler/emit/emitter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isa/limits.hpp"
#include "isa/numbers/formats.hpp"
#include "isa/program.hpp"
#include "workloads/compiler/emit/hypervectors.hpp"

namespace hdcsim::tensor {
namespace {

Type signed_type(Type type) {
  return is_unsigned(type) ? static_cast<Type>(static_cast<int>(type) - 1) : type;
}

Operand literal(std::int64_t value, Type type) {
  return std::to_string(static_cast<std::int64_t>(extend(signed_type(type), value)));
}

/// A scalar instruction on integers has no suffix.
std::string suffix(Type type) { return type == Type::none ? "" : "." + std::string(name_of(type)); }

/// Its low bits follow from those of its operands alone.
bool wraps_freely(const Expr& value) {
  const Op op = value->op == Op::reduce ? value->joins : value->op;
  return op == Op::axis || op == Op::linear || op == Op::add || op == Op::mul || op == Op::where ||
         op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor;
}

Expr identity_of(const Expr& reduction) {
  const Op joins = reduction->joins;
  if (joins == Op::add || joins == Op::mul) return cast(reduction->type, joins == Op::mul ? 1 : 0);
  if (is_float(reduction->type))
    return real(joins == Op::max ? -HUGE_VAL : HUGE_VAL, reduction->type);
  return joins == Op::max ? reduction->range.least : reduction->range.most;
}

}  // namespace

Expr Emitter::bind(int axis, std::int64_t extent, const Operand& value) {
  if (std::exchange(known_.axes[axis], value) != value)
    std::erase_if(known_.values, [&](const auto& known) { return known.first.first.uses(axis); });
  return tensor::axis(axis, extent);
}

void Emitter::give(const Expr& given, const Operand& vector, Type type) {
  known_.given[given] = type;
  known_.values[{given, type}] = vector;
}

Operand Emitter::remembered(const Expr& value, Type type, const std::function<Operand()>& make) {
  if (const auto found = known_.values.find({value, type}); found != known_.values.end())
    return found->second;
  const std::uint32_t outer = std::exchange(code.line, value->line != 0 ? value->line : code.line);
  const Operand made = make();
  code.line = outer;
  return known_.values[{value, type}] = made;
}

Type Emitter::own_type(const Expr& value) const {
  if (is_float(value->type)) return value->type;
  return std::max(value->range.narrowest(), with.narrowing ? Type::i8 : Type::i32);
}

Operand Emitter::scalar(const Expr& value) {
  if (value->op == Op::axis) return known_.axes.at(static_cast<int>(value->value));
  if (value.integer()) return std::to_string(value->value);
  if (value->op == Op::constant) {
    const auto number = std::bit_cast<double>(value->value);
    if (with.literals || arguments.size() >= Launch::kMaxArguments / 4)
      return fmt::format("{}", number);
    return remembered(value, Type::none, [&] {
      arguments.push_back(static_cast<std::int64_t>(encode(value->type, number)));
      return code.value('r', "id.argument", std::to_string(arguments.size() - 1));
    });
  }
  return remembered(value, Type::none, [&] { return compute(value, Type::none); });
}

Operand Emitter::vector(const Expr& value, Type type) {
  if (value.integer()) return literal(value->value, type);
  if (!varies(value)) return scalar(value);
  type = signed_type(type);
  return remembered(value, type, [&] {
    if (value->op == Op::given)
      return converted(vector(value, known_.given.at(value)), known_.given.at(value), type);
    if (value->op == Op::read || value->op == Op::byte) {
      const Store& store = *value->tensor->store;
      if (value->op == Op::byte || store.planes == 0)
        return converted(read_vector(value), value->op == Op::byte ? Type::u8 : store.type, type);
      return compute(value, type);
    }
    if (value->op == Op::cast && is_integer(value->type) && is_integer(value->args[0]->type)) {
      if (bits_of(type) <= bits_of(value->type)) return vector(value->args[0], type);
      return converted(vector(value->args[0], value->type), value->type, type);
    }
    Type own = own_type(value);
    if (is_integer(own) &&
        (is_comparison(value->op) || (wraps_freely(value) && (type < own || !value->reads)))) {
      own = type;
    } else if (value->op == Op::cast || value->op == Op::bits) {
      own = value->type;
    } else if (is_integer(own) && !wraps_freely(value)) {
      own = std::max(own, own_type(value->args.front()));
      if (value->op != Op::reduce) own = std::max(own, own_type(value->args.back()));
      if (value->op == Op::checked) own = std::max(own, own_type(value->value));
    }
    return own == type               ? compute(value, type)
           : signed_type(own) == own ? converted(vector(value, own), own, type)
                                     : converted(compute(value, own), own, type);
  });
}

Operand Emitter::in_register(const Expr& value, Type type) {
  const Operand held = vector(value, type);
  return held.starts_with("%v") ? held : code.value('v', "vmov" + suffix(type), held);
}

Operand Emitter::converted(const Operand& vector, Type from, Type to) {
  if (signed_type(from) == signed_type(to) || (!vector.starts_with("%v") && is_integer(from)))
    return vector;
  return code.value('v', "vcvt" + suffix(to) + suffix(from), vector);
}

Operand Emitter::flag(const Expr& condition) {
  return remembered(condition, Type::b1, [&] {
    const std::vector<Expr>& args = condition->args;
    if (is_comparison(condition->op) && varies(condition)) {
      const Type type = std::max(own_type(args[0]), own_type(args[1]));
      const Operand left = vector(args[0], type);
      return code.value('f', fmt::format("v{}.{}", mnemonic(condition->op), name_of(type)),
                        left + ", " + vector(args[1], type));
    }
    const auto is_truth = [](const Expr& part) { return part->range.within(0, 1); };
    if (condition->op >= Op::bit_and && condition->op <= Op::bit_xor &&
        std::ranges::all_of(args, is_truth)) {
      const Operand left = flag(args[0]);
      return code.value('f', fmt::format("flag.{}", mnemonic(condition->op)),
                        left + ", " + flag(args[1]));
    }
    if (const Expr opposite = 1 - condition; is_comparison(opposite->op))
      return code.value('f', "flag.not", flag(opposite));
    const Type type = own_type(condition);
    return code.value('f', "vcmp.ne" + suffix(type), vector(condition, type) + ", 0");
  });
}

Operand Emitter::compute(const Expr& value, Type type) {
  const bool wide = type != Type::none;
  if (value->op == Op::axis) return vector_sum(value, type);
  const Expr& first = value->args[0];
  switch (value->op) {
    case Op::linear:
      return wide ? vector_sum(value, type) : scalar_sum(value);
    case Op::read:
    case Op::byte:
      return wide ? read_bits(value, type) : read_scalar(value);
    case Op::bits:
      return wide ? vector(first, Type::i32) : code.value('r', "mov.u32", scalar(first));
    case Op::cast: {
      if (!wide) {
        const Type from = is_float(first->type) ? first->type : Type::i64;
        return code.value('r', "cvt" + suffix(value->type) + suffix(from), scalar(first));
      }
      const Type from = own_type(first);
      return code.value('v', "vcvt" + suffix(type) + suffix(from), in_register(first, from));
    }
    case Op::checked:
      return code.value(
          wide ? 'v' : 'r', wide ? "vcheck" + suffix(type) : "check",
          fmt::format("{}, {}", wide ? vector(first, type) : scalar(first), value->value),
          Code::Place::this_loop);
    case Op::reduce:
      return value->order == Order::tree ? reduce_lanes(value) : reduce_serially(value, type);
    case Op::search:
      return search_hypervectors(*this, value);
    default:
      return arithmetic(value, type);
  }
}

Operand Emitter::arithmetic(const Expr& value, Type type) {
  Op op = value->op;
  std::vector<Expr> args = value->args;
  if (type != Type::none && is_comparison(op))
    return code.value('v', "vmerge" + suffix(type), flag(value) + ", 1, 0");
  const std::uint64_t divisor = std::max<std::int64_t>(args.back().integer().value_or(0), 0);
  if ((op == Op::div || op == Op::mod) && std::has_single_bit(divisor)) {
    args[1] = static_cast<std::int64_t>(op == Op::div ? std::bit_width(divisor) - 1 : divisor - 1);
    op = op == Op::div ? Op::shr : Op::bit_and;
  }
  std::vector<Operand> operands;
  for (const Expr& arg : args) {
    const bool condition = op == Op::where && operands.empty();
    operands.push_back(type == Type::none ? scalar(arg)
                       : condition        ? flag(arg)
                                          : vector(arg, type));
  }
  const std::string all = fmt::format("{}", fmt::join(operands, ", "));
  if (type != Type::none)
    return code.value(
        'v', fmt::format("v{}.{}", op == Op::where ? "merge" : mnemonic(op), name_of(type)), all);
  const Type own = args.back()->type;
  return code.value('r', std::string(mnemonic(op)) + suffix(is_float(own) ? own : Type::none), all);
}

/// What the outer loops give is added first, so that it moves out of the inner ones.
Operand Emitter::scalar_sum(const Expr& value, const Operand& more) {
  const Sum sum(value);
  std::vector<std::pair<Operand, std::int64_t>> terms{{more, 1}};
  for (const auto& [term, weight] : sum.terms) terms.emplace_back(scalar(term), weight);
  std::ranges::stable_sort(terms, {}, [&](const auto& term) { return code.depth_of(term.first); });
  Operand total = std::to_string(sum.constant);
  for (const auto& [term, weight] : terms) {
    if (term == "0") continue;
    if (weight == 1) {
      total = total == "0" ? term : code.value('r', "add", fmt::format("{}, {}", total, term));
    } else if (weight == -1) {
      total = code.value('r', "sub", fmt::format("{}, {}", total, term));
    } else {
      total = code.value('r', "fma", fmt::format("{}, {}, {}", term, weight, total));
    }
  }
  return total;
}

Operand Emitter::vector_sum(const Expr& value, Type type) {
  Sum same(value);
  std::vector<std::pair<Expr, std::int64_t>> terms;
  std::int64_t step = 0;
  for (const auto& [term, weight] : Sum(value).terms) {
    if (varies(term) && term->op == Op::axis) step = weight;
    if (!varies(term) || term->op == Op::axis) continue;
    terms.emplace_back(term, weight);
    same.add(term, static_cast<std::int64_t>(0 - static_cast<std::uint64_t>(weight)));
  }
  const Expr start = same.expression();
  if (start.integer() && terms.size() == 1 && is_comparison(terms[0].first->op)) {
    return code.value('v', "vmerge" + suffix(type),
                      fmt::format("{}, {}, {}", flag(terms[0].first),
                                  vector(start + terms[0].second, type), vector(start, type)));
  }
  Operand total = start.integer() ? vector(start, type) : scalar(start);
  if (!total.starts_with('%')) total = literal(std::stoll(total), type);
  if (step != 0)
    total = code.value('v', "viota" + suffix(type), total + ", " + literal(step, type));
  for (const auto& [term, weight] : terms) {
    const Operand part = vector(term, type);
    if (weight == 1 || weight == -1) {
      total = total == "0" && weight == 1
                  ? part
                  : code.value('v', (weight == 1 ? "vadd" : "vsub") + suffix(type),
                               fmt::format("{}, {}", total, part));
    } else {
      total = code.value('v', "vfma" + suffix(type),
                         fmt::format("{}, {}, {}", part, literal(weight, type), total));
    }
  }
  return total;
}

void Emitter::loop(int axis, const Expr& count, const std::function<void(const Expr&)>& body) {
  if (count->range.most <= 0) return;
  const Operand times = scalar(count);
  const Known outer = known_;
  body(bind(axis, count->range.most, code.open(times, count->range.least <= 0)));
  code.close();
  known_ = outer;
}

void Emitter::along(int axis, const Expr& first, const Expr& count, std::int64_t width,
                    const std::function<void(const Expr&)>& body) {
  loop(chunk_axis, divup(count, width), [&](const Expr& chunk) {
    const Expr length = minimum(width, count - chunk * width);
    const Expr start = first + chunk * width;
    bind(axis, 0, scalar(start));
    code.set_lanes(scalar(length), length->range.most);
    lanes = axis;
    on_words_ = width == 64 && start % 64 == 0;
    body(chunk * width);
    lanes = -1;
  });
}

std::int64_t Emitter::width_for(const Expr& value) {
  return uses_bits(value) ? 64 : kMaxVectorLength;
}

void Emitter::lift_reductions(const Expr& value, int axis) {
  rewrite(value, [&](const Expr& part) {
    if (!part->reduces) return part;
    if ((part->op != Op::reduce && part->op != Op::search) || part.uses(axis)) return Expr();
    varies(part) ? vector(part, own_type(part)) : scalar(part);
    return part;
  });
}

void Emitter::for_each_term(const Expr& reduction, const std::function<void(const Expr&)>& add) {
  constexpr std::int64_t kLongestRound = 40;
  const Expr& term = reduction->args[0];
  const Expr& count = reduction->args[1];
  lift_reductions(term, kReduced);
  const auto reads = [](const Expr& part) { return part->op == Op::read && part.uses(kReduced); };
  const std::int64_t each = std::max<std::int64_t>(std::ssize(find(term, reads)), 2);
  const std::int64_t step = std::clamp<std::int64_t>(2 * unrolling_ / each, 1, count->range.most);
  Expr left = count;
  const auto in_rounds_of = [&](std::int64_t size) {
    const Expr rounds = left / size;
    loop(kReduced, rounds, [&](const Expr& round) {
      for (std::int64_t i = 0; i < size; ++i) {
        if (size > step) code.next_term(static_cast<int>(step));
        add(substitute(term, kReduced, count - left + round * size + i));
      }
    });
    left = count % size;
  };
  const std::int64_t longest = alone && step > 1 ? kLongestRound / step * step : step;
  in_rounds_of(longest);
  if (count.integer()) {
    if (count->value % longest > 0) in_rounds_of(count->value % longest);
    return;
  }
  if (longest > step) in_rounds_of(step);
  if (step > 1) in_rounds_of(1);
}

Operand Emitter::reduce_serially(const Expr& reduction, Type type) {
  const bool wide = type != Type::none;
  const std::string v = wide ? "v" : "";
  const std::string end =
      suffix(wide || is_float(reduction->type) ? std::min(type, reduction->type) : Type::none);
  const auto operand = [&](const Expr& value) {
    return wide ? vector(value, type) : scalar(value);
  };
  const Operand total = code.variable(wide ? 'v' : 'r');
  code.effect(fmt::format("{}mov{} {}, {}", v, end, total, operand(identity_of(reduction))));
  for_each_term(reduction, [&](const Expr& term) {
    if (reduction->order == Order::fused && is_float(term->type)) {
      const Operand left = operand(term->args[0]);
      code.effect(
          fmt::format("{0}fma{1} {2}, {3}, {4}, {2}", v, end, total, left, operand(term->args[1])));
    } else {
      code.effect(fmt::format("{0}{1}{2} {3}, {4}, {3}", v, mnemonic(reduction->joins), end, total,
                              operand(term)));
    }
  });
  return total;
}

Operand Emitter::reduce_lanes(const Expr& reduction) {
  const Expr& term = reduction->args[0];
  const bool floats = is_float(reduction->type);
  lift_reductions(term, kReduced);
  if (const std::optional<Operand> dot = dot_hypervectors(*this, reduction)) return *dot;
  const std::string end = suffix(floats ? reduction->type : Type::none);
  const std::string joins(mnemonic(reduction->joins));
  const Operand total = code.variable('r');
  code.effect(fmt::format("mov{} {}, {}", end, total, scalar(identity_of(reduction))));
  const std::int64_t width = floats ? kTreeLanes : width_for(term);
  const Type type =
      std::max(own_type(term), own_type(reduce(reduction->joins, Order::tree, term, width)));
  along(kReduced, 0, reduction->args[1], width, [&](const Expr&) {
    const Operand part =
        code.value('r', "vreduce." + joins + suffix(type), in_register(term, type));
    code.effect(fmt::format("{0}{1} {2}, {3}, {2}", joins, end, total, part));
  });
  return total;
}

}  // namespace hdcsim::tensor
