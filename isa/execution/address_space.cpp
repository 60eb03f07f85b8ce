#include "isa/execution/address_space.hpp"

#include "isa/execution/fault.hpp"

namespace hdcsim {

std::vector<std::uint64_t> physical_addresses(const std::vector<Buffer>& buffers) {
  constexpr std::uint64_t kAlignment = 256;
  std::vector<std::uint64_t> addresses;
  std::uint64_t next = 0;
  for (const Buffer& buffer : buffers) {
    addresses.push_back(next);
    next += (buffer.bytes.size() + kAlignment - 1) / kAlignment * kAlignment;
  }
  return addresses;
}

AddressSpace::AddressSpace(const std::vector<Buffer>& buffers, std::uint64_t shared_bytes)
    : windows_(kFirstBufferSegment),
      segments_(kFirstBufferSegment + buffers.size()),
      buffers_(buffers),
      shared_(shared_bytes) {
  windows_[kSharedSegment] = {segment_address(kSharedSegment), shared_.size(), shared_.data(), 0,
                              Space::shared};
  const std::vector<std::uint64_t> physical = physical_addresses(buffers);
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    windows_.push_back({segment_address(kFirstBufferSegment + i), buffers[i].bytes.size(),
                        buffers[i].bytes.data(), physical[i], Space::global});
  }
}

std::byte* AddressSpace::locate_many(std::uint64_t address, std::uint64_t bytes, std::uint32_t rows,
                                     std::int64_t stride, Access& access) const {
  // With both ends in one buffer, every row is.
  constexpr auto kReach = static_cast<std::int64_t>(segment_address(1) / 2);
  std::int64_t span = 0;
  if (__builtin_mul_overflow(stride, rows - 1, &span) || span >= kReach || span <= -kReach) {
    fault("{} rows with a stride of {} bytes reach outside any buffer", rows, stride);
  }
  Access last;
  locate(address + static_cast<std::uint64_t>(span), bytes, last);
  std::byte* first = locate(address, bytes, access);
  if (stride == static_cast<std::int64_t>(bytes)) {
    access.bytes = bytes * rows;
  } else {
    access.rows = rows;
    access.stride = stride;
  }
  return first;
}

void AddressSpace::out_of_bounds(std::uint64_t address, std::uint64_t bytes) const {
  const std::uint64_t number = nearest_segment(address);
  if (number < kSharedSegment || number >= windows_.size()) {
    fault("address {:#x} is in no buffer", address);
  }
  const std::string place =
      number == kSharedSegment
          ? "shared memory"
          : fmt::format("buffer '{}'", buffers_[number - kFirstBufferSegment].name);
  fault("address {:#x} is out of bounds: {} bytes at offset {} of {}, which has {} bytes", address,
        bytes, static_cast<std::int64_t>(address - segment_address(number)), place,
        windows_[number].size);
}

}  // namespace hdcsim
