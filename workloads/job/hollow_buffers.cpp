#include "workloads/job/hollow_buffers.hpp"

#include <sys/mman.h>

namespace hdcsim {

JobBuffer& provide_hollow(Job& job, const std::string& name, Type type, const Array::Shape& shape) {
  JobBuffer& buffer = job.provide(name, Array(type, {0}));
  buffer.hollow_shape = shape;
  const auto size = static_cast<std::int64_t>(element_count(shape));
  const auto rows = static_cast<std::int64_t>(shape.front());
  job.constants[name + ".rows"] = rows;
  job.constants[name + ".columns"] = size / rows;
  job.constants[name + ".size"] = size;
  job.constants[name + ".bytes"] = size * bytes_of(type);
  return buffer;
}

bool is_hollow(const Job& job, const JobBuffer& buffer) {
  return buffer.array.size() == 0 && job.size(buffer.name + ".size") > 0;
}

void make_solid(const Job& job, JobBuffer& buffer) {
  if (job.size(buffer.name + ".bytes") > kMaxArrayBytes) {
    job.refuse("buffer '" + buffer.name + "' may be read, and is too large to hold");
  }
  buffer.array = Array(buffer.array.type(), buffer.hollow_shape);
}

std::span<std::byte> hollow_bytes(const Job& job, const JobBuffer& buffer) {
  static void* const region = mmap(nullptr, kMaxHollowBytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED)
    job.refuse("the host allows too few addresses for buffer '" + buffer.name + "'");
  return {static_cast<std::byte*>(region), job.size(buffer.name + ".bytes")};
}

}  // namespace hdcsim
