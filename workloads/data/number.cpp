#include "workloads/data/number.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include <fmt/core.h>

#include "base/text.hpp"
#include "isa/numbers/formats.hpp"

namespace hdcsim {
namespace {

std::optional<FileNumber> signed_integer(std::uint64_t magnitude, bool negative) {
  if (!negative) return FileNumber{Type::u64, magnitude};
  if (magnitude > std::uint64_t{1} << 63) return std::nullopt;
  return FileNumber{Type::i64, -magnitude};
}

std::optional<FileNumber> parse_integer(std::string_view digits, bool negative, int base) {
  std::uint64_t magnitude = 0;
  if (!parse_all(digits, magnitude, base)) return std::nullopt;
  return signed_integer(magnitude, negative);
}

template <class Float>
std::optional<Float> parse_float(const std::string& digits, bool negative) {
  Float value = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  // from_chars does not say whether the value was too large or too small.
  if (error != std::errc()) value = static_cast<Float>(std::strtod(digits.c_str(), nullptr));
  return negative ? -value : value;
}

bool is_negative(FileNumber number) { return decode(number.type, number.bits) < 0; }

}  // namespace

std::optional<FileNumber> parse_file_number(std::string_view text, Type wanted) {
  constexpr std::string_view kTypesetMinus = "\u2212";
  const bool negative = text.starts_with('-') || text.starts_with(kTypesetMinus);
  if (negative || text.starts_with('+')) {
    text.remove_prefix(text.starts_with(kTypesetMinus) ? kTypesetMinus.size() : 1);
  }
  if (text.empty() || text.starts_with('-') || text.ends_with(',')) return std::nullopt;
  if (is_integer(wanted)) {
    if (text.starts_with("0x") || text.starts_with("0X")) {
      return parse_integer(text.substr(2), negative, 16);
    }
    if (const auto integer = parse_integer(text, negative, 10)) return integer;
  }

  std::string digits(text);
  std::ranges::replace(digits, ',', '.');
  if (wanted == Type::f32) {
    const auto value = parse_float<float>(digits, negative);
    if (!value) return std::nullopt;
    return FileNumber{Type::f32, std::bit_cast<std::uint32_t>(*value)};
  }
  auto value = parse_float<double>(digits, negative);
  if (!value) return std::nullopt;
  if (is_integer(wanted) && std::fabs(*value) >= 0x1p53 && std::fabs(*value) <= 0x1p64) {
    // A double has lost the last digits of such an integer; a long double keeps them.
    const long double magnitude = std::strtold(digits.c_str(), nullptr);
    if (magnitude < 0x1p64L && magnitude == std::trunc(magnitude)) {
      if (auto integer = signed_integer(static_cast<std::uint64_t>(magnitude), negative)) {
        return integer;
      }
    }
    // Just below the range of i64, and it must not round into it.
    if (*value == -0x1p63) value = std::nextafter(*value, -0x1p64);
  }
  return FileNumber{Type::f64, std::bit_cast<std::uint64_t>(*value)};
}

std::optional<std::uint64_t> fit_number(FileNumber number, Type type) {
  if (number.type == type) return number.bits;
  const double value = decode(number.type, number.bits);
  if (!is_integer(type)) {
    const std::uint64_t bits = convert(type, number.type, number.bits);
    if (std::isnan(value) && !std::isnan(decode(type, bits))) return std::nullopt;
    return bits;
  }
  if (!is_integer(number.type)) {
    if (value != std::trunc(value) || value < -0x1p63 || value >= 0x1p64) return std::nullopt;
    number.type = value < 0 ? Type::i64 : Type::u64;
    number.bits = encode(number.type, value);
  }
  const std::uint64_t bits = convert(type, number.type, number.bits, Overflow::saturate);
  const bool same =
      bits == extend(number.type, number.bits) && is_negative({type, bits}) == is_negative(number);
  return same ? std::optional(bits) : std::nullopt;
}

std::string misfit_message(FileNumber number, Type type) {
  const std::string text = fmt::format("{} does not fit in {}", to_string(number), name_of(type));
  if (!is_integer(type)) return text + ", which has no NaN";
  return fmt::format("{}, which holds whole numbers from {} to {}", text,
                     static_cast<std::int64_t>(encode(type, -0x1p64)), encode(type, 0x1p64));
}

std::string to_string(FileNumber number) {
  if (const auto bits = fit_number(number, Type::u64)) return std::to_string(*bits);
  if (const auto bits = fit_number(number, Type::i64)) {
    return std::to_string(static_cast<std::int64_t>(*bits));
  }
  const double value = decode(number.type, number.bits);
  if (number.type == Type::f64) return fmt::format("{}", value);
  return fmt::format("{}", static_cast<float>(value));
}

}  // namespace hdcsim
