// The memory that a group of threads can address, with every access checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "isa/record.hpp"

namespace hdcsim {

/// A global buffer, whose bytes the caller owns.
struct Buffer {
  std::string name;
  std::span<std::byte> bytes;
};

/// Where each buffer lies in the machine's memory: end to end, aligned to 256 bytes.
std::vector<std::uint64_t> physical_addresses(const std::vector<Buffer>& buffers);

class AddressSpace {
 public:
  AddressSpace(const std::vector<Buffer>& buffers, std::uint64_t shared_bytes);
  AddressSpace(const AddressSpace&) = delete;
  AddressSpace& operator=(const AddressSpace&) = delete;

  /// A buffer, or shared memory.
  struct Window {
    std::uint64_t start = 0;  ///< its address in the program
    std::uint64_t size = 0;
    std::byte* data = nullptr;
    std::uint64_t physical = 0;
    Space space = Space::global;
  };

  /// The window that `address` is in or near; an empty one if there is none.
  [[nodiscard]] const Window& window(std::uint64_t address) const {
    const std::uint64_t number = nearest_segment(address);
    return windows_[number < segments_ ? number : 0];
  }

  /// The host's copy of [address, address + bytes). Describes it in `access`, or faults.
  std::byte* locate(std::uint64_t address, std::uint64_t bytes, Access& access) const {
    const Window& found = window(address);
    const std::uint64_t offset = address - found.start;
    if (bytes > found.size || offset > found.size - bytes) out_of_bounds(address, bytes);
    access = {.space = found.space, .rows = 1, .bytes = bytes, .address = found.physical + offset};
    return found.data + offset;
  }

  /// The same for `rows` runs of `bytes`, `stride` apart. Returns the first.
  std::byte* locate_rows(std::uint64_t address, std::uint64_t bytes, std::uint32_t rows,
                         std::int64_t stride, Access& access) const {
    return rows > 1 ? locate_many(address, bytes, rows, stride, access)
                    : locate(address, bytes, access);
  }

  [[noreturn]] void out_of_bounds(std::uint64_t address, std::uint64_t bytes) const;

 private:
  std::byte* locate_many(std::uint64_t address, std::uint64_t bytes, std::uint32_t rows,
                         std::int64_t stride, Access& access) const;

  std::vector<Window> windows_;  ///< by segment
  std::uint64_t segments_;
  const std::vector<Buffer>& buffers_;
  std::vector<std::byte> shared_;
};

}  // namespace hdcsim
