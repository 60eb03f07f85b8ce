// The families of the instruction table, and the ways in which a row names its traits and
// semantics.
#pragma once

#include <utility>

#include "isa/execution/element.hpp"
#include "isa/execution/host_cpu.hpp"
#include "isa/execution/thread.hpp"
#include "isa/instructions/table.hpp"

namespace hdcsim {

Family control_family();
Family scalar_family();
Family vector_family();
Family flag_family();
Family lane_family();
Family reduction_family();
Family memory_family();
Family atomic_family();
Family tile_family();
Family hypervector_family();
Family counter_family();
Family stationary_family();

/// One function, which looks at the instruction's type if the row allows any.
template <Execute Function>
Semantics plain(TypeSet types = {}, Type default_type = Type::none, TypeSet source_types = {}) {
  return {types, [](Type) { return Function; }, default_type, source_types};
}

/// The same, also compiled for AVX2 and chosen by the host.
template <Execute Function>
Execute fastest() {
  return kUseAvx2 ? &with_avx2<Function, Thread&, const Instruction&> : Function;
}

template <Execute Function>
Semantics hot() {
  return {{}, [](Type) { return fastest<Function>(); }, Type::none, {}};
}

template <class Op, TypeSet Types, TypeSet Hot, std::size_t Index = 0>
Execute select_instance(Type type) {
  constexpr auto kType = static_cast<Type>(Index);
  if constexpr (Types.contains(kType) && Hot.contains(kType)) {
    if (type == kType) return fastest<&Op::template execute<kType>>();
  } else if constexpr (Types.contains(kType)) {
    if (type == kType) return &Op::template execute<kType>;
  }
  if constexpr (Types.bits >> Index > 1) return select_instance<Op, Types, Hot, Index + 1>(type);
  return nullptr;
}

/// `Op::execute<T>` for each of `Types`. Those in `Hot` are also compiled for AVX2.
template <class Op, TypeSet Types, TypeSet Hot = TypeSet{}>
Semantics typed(Type default_type = Type::none) {
  return {Types, &select_instance<Op, Types, Hot>, default_type, {}};
}

inline void check_index(std::int64_t index, std::int64_t count) {
  if (index < 0 || index >= count)
    fault("a check failed: {} is not from 0 to {}", index, count - 1);
}

/// The traits of plain arithmetic with an operation for each element.
constexpr Traits elementwise(std::string_view timing, std::string_view float_timing = {}) {
  return {.timing = timing, .float_timing = float_timing, .work = WorkCount::elements};
}

/// The same, where the elements come down to fewer values.
constexpr Traits reducing(std::string_view timing, std::uint8_t fills = field::kSize) {
  return {.timing = timing, .fills = fills, .work = WorkCount::elements};
}

inline constexpr Traits kScalar{
    .timing = "scalar", .float_timing = "scalar_float", .work = WorkCount::one};
inline constexpr Traits kSimd = elementwise("simd_integer", "simd_float");
inline constexpr Traits kLogic = elementwise("simd_logic");
inline constexpr Traits kPermute = elementwise("permute");
inline constexpr Traits kLoad{.timing = "load", .memory = MemoryUse::load};
inline constexpr Traits kStore{.timing = "store", .memory = MemoryUse::store};

inline constexpr TypeSet kReal{Type::f32, Type::f64};
inline constexpr TypeSet kWords{Type::i32, Type::u32, Type::f32};
inline constexpr TypeSet kWhole{Type::i32, Type::u32, Type::i64, Type::u64};

}  // namespace hdcsim
