#include <fmt/core.h>

#include "workloads/hosts/dense.hpp"
#include "workloads/reference/elementwise.hpp"
#include "workloads/reference/gemm.hpp"
#include "workloads/reference/narrow_floats.hpp"

namespace hdcsim {
namespace {

/// A b1 matrix has a byte for each element.
Type stored(Type type) { return type == Type::b1 ? Type::u8 : type; }

Type sum_type(Type type) {
  if (!is_float(type)) return Type::i32;
  return type == Type::f64 ? Type::f64 : Type::f32;
}

Type type_named(const Job& job, std::string_view constant) {
  const std::optional<Type> type = parse_type(job.text(constant));
  if (!type || (is_integer(*type) && *type > Type::i32) || *type == Type::e8m0)
    job.refuse(fmt::format("the tile unit cannot multiply '{}'", job.text(constant)));
  return *type;
}

/// The buffer's type, and the range of its random default: -1 to 1, or all of an integer type.
void describe_operand(Job& job, const std::string& name, Type type) {
  const std::int64_t values = is_float(type) ? 0 : std::int64_t{1} << bits_of(type);
  const std::int64_t low = is_unsigned(stored(type)) ? 0 : -values / 2;
  job.constants[name + "_stored"] = std::string(name_of(stored(type)));
  job.constants[name + "_low"] = is_float(type) ? -1 : low;
  job.constants[name + "_high"] = is_float(type) ? 1 : low + values - 1;
}

/// The elements in the type of the sums. `copy` holds them if they are of another.
template <class Sum>
std::span<const Sum> widened(const Array& array, std::vector<Sum>& copy) {
  const Type type = array.type();
  if (bytes_of(type) == sizeof(Sum)) return array.view<Sum>();
  const auto fill = [&](auto elements) { copy.assign(elements.begin(), elements.end()); };
  if (bytes_of(type) == 1) {
    type == Type::i8 ? fill(array.view<std::int8_t>()) : fill(array.view<std::uint8_t>());
  } else {
    type == Type::i16 ? fill(array.view<std::int16_t>()) : fill(array.view<std::uint16_t>());
  }
  if constexpr (std::is_same_v<Sum, float>) {
    const std::vector<float> values = reference::narrow_float_values(name_of(type));
    for (float& code : copy) code = values.at(static_cast<std::size_t>(code));
  }
  return copy;
}

class Gemm : public Host {
 public:
  void prepare(Job& job) override {
    if (job.text("b_type") == "same") job.constants["b_type"] = job.text("type");
    a_type_ = type_named(job, "type");
    b_type_ = type_named(job, "b_type");
    if (bits_of(a_type_) != bits_of(b_type_) || is_float(a_type_) != is_float(b_type_)) {
      job.refuse(fmt::format("types do not fit: {} and {} are not of one kind and width",
                             name_of(a_type_), name_of(b_type_)));
    }
    describe_operand(job, "a", a_type_);
    describe_operand(job, "b", b_type_);
    job.constants["sum_type"] = std::string(name_of(sum_type(a_type_)));
    if (job.text("epilogue") == "polynomial") provide_terms(job, sum_type(a_type_));
  }

  Expectations reference(const Job& job) override {
    if (sum_type(a_type_) == Type::f32) return expect<float>(job);
    return a_type_ == Type::f64 ? expect<double>(job) : expect<std::int32_t>(job);
  }

 private:
  template <class Sum>
  [[nodiscard]] Expectations expect(const Job& job) const {
    std::vector<Sum> c = product<Sum>(job);
    if (job.text("epilogue") == "relu") reference::relu(c);
    if (job.text("epilogue") == "polynomial")
      reference::polynomial(c, job.array("terms").view<Sum>());
    Expectations expected;
    expected["c"].values = Array::of(sum_type(a_type_), c);
    return expected;
  }

  template <class Sum>
  [[nodiscard]] std::vector<Sum> product(const Job& job) const {
    const reference::GemmShape shape{job.size("m"), job.size("n"), job.size("k")};
    const Array& a = dense_matrix(job, "a", stored(a_type_), shape.m, shape.k);
    const Array& b = dense_matrix(job, "b", stored(b_type_), shape.k, shape.n);
    if constexpr (std::is_integral_v<Sum>) {
      if (a_type_ == Type::b1)
        return reference::count_equal_bits(bits(job, "a"), bits(job, "b"), shape);
    }
    std::vector<Sum> wide_a;
    std::vector<Sum> wide_b;
    const bool fused = job.text("style") != "vector-accumulate";
    return reference::gemm(widened(a, wide_a), widened(b, wide_b), shape,
                           fused ? reference::Rounding::fused : reference::Rounding::separate);
  }

  static std::span<const std::uint8_t> bits(const Job& job, std::string_view name) {
    const std::span<const std::uint8_t> elements = job.array(name).view<std::uint8_t>();
    const std::uint8_t largest = std::ranges::max(elements);
    if (largest > 1) job.refuse(fmt::format("'{}' has {}, and b1 is 0 or 1", name, largest));
    return elements;
  }

  Type a_type_ = Type::none;
  Type b_type_ = Type::none;
};

}  // namespace

std::unique_ptr<Host> gemm_host() { return std::make_unique<Gemm>(); }

}  // namespace hdcsim
