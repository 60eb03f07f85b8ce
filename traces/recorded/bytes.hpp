// The numbers and texts that a recorded trace is made of. docs/traces.md specifies them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace hdcsim {

/// Seven bits a byte, the lowest first.
inline void put_number(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
  bytes.push_back(static_cast<char>(value));
}

/// A difference modulo 2^64, with its sign in the lowest bit so that a small one is short.
inline void put_difference(std::string& bytes, std::uint64_t value) {
  put_number(bytes, (value << 1) ^ (0 - (value >> 63)));
}

inline void put_text(std::string& bytes, std::string_view text) {
  put_number(bytes, text.size());
  bytes += text;
}

[[noreturn]] inline void refuse_damaged(const std::string& file, std::string_view cause) {
  throw InputError({file}, "the trace is damaged: " + std::string(cause));
}

class ByteReader {
 public:
  /// `file` is for messages. Both must outlive the reader.
  ByteReader(std::string_view bytes, const std::string& file) : rest_(bytes), file_(file) {}
  virtual ~ByteReader() = default;

  std::uint8_t byte() {
    if (rest_.empty()) [[unlikely]]
      rest_ = more();
    const auto value = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t next = byte();
      value |= (next & 0x7F) << shift;
      if (next < 0x80) return value;
    }
    refuse("a number has more than 64 bits");
  }

  std::uint32_t number_up_to(std::uint32_t most) {
    const std::uint64_t value = number();
    if (value > most) [[unlikely]]
      refuse("a number is out of range");
    return static_cast<std::uint32_t>(value);
  }

  std::uint64_t difference() {
    const std::uint64_t value = number();
    return (value >> 1) ^ (0 - (value & 1));
  }

  std::string text() {
    std::string value;
    for (std::uint64_t left = number(); left > 0; --left) value += static_cast<char>(byte());
    return value;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[noreturn]] void refuse(std::string_view cause) const { refuse_damaged(file_, cause); }

 protected:
  /// At least one more byte, once the others are used up.
  virtual std::string_view more() { refuse("a section ends early"); }

 private:
  std::string_view rest_;
  const std::string& file_;
};

}  // namespace hdcsim
