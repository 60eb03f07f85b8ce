#include "workloads/job/job.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "workloads/compiler/compiler.hpp"
#include "workloads/job/hollow_buffers.hpp"

namespace hdcsim {
namespace {

/// Each host has the name of a shipped workload, which is the example of what it needs.
[[noreturn]] void refuse_for_host(const Job& job, const std::string& need) {
  const Node* host = job.workload.document.root.find("host");
  if (host == nullptr) job.refuse("the host needs " + need);
  host->refuse(fmt::format("the host needs {}; `hdcsim show {}` lists what it works with", need,
                           host->text()));
}

template <class T>
const T& constant_of(const Job& job, std::string_view name, std::string_view kind) {
  const auto found = job.constants.find(name);
  if (found == job.constants.end() || !std::holds_alternative<T>(found->second)) {
    refuse_for_host(job, fmt::format("a parameter or constant '{}' that is {}", name, kind));
  }
  return std::get<T>(found->second);
}

}  // namespace

void Job::warn(const std::string& sentence) const {
  if (std::ranges::count(warnings, sentence) == 0) warnings.push_back(sentence);
}

void Job::refuse(std::string_view cause) const { throw InputError({workload.name}, cause); }

std::int64_t Job::integer(std::string_view name) const {
  return constant_of<std::int64_t>(*this, name, "an integer");
}
double Job::real(std::string_view name) const {
  return constant_of<double>(*this, name, "a float");
}
const std::string& Job::text(std::string_view name) const {
  return constant_of<std::string>(*this, name, "text");
}

std::size_t Job::size(std::string_view name) const {
  if (integer(name) < 0) refuse(fmt::format("'{}' cannot be negative", name));
  return integer(name);
}

std::size_t Job::count(std::string_view name) const {
  if (size(name) == 0) refuse(fmt::format("'{}' must be at least 1", name));
  return size(name);
}

JobBuffer& Job::provide(const std::string& name, Array array) {
  constants[name + ".rows"] = static_cast<std::int64_t>(array.rows());
  constants[name + ".columns"] = static_cast<std::int64_t>(array.columns());
  constants[name + ".size"] = static_cast<std::int64_t>(array.size());
  constants[name + ".bytes"] = std::ssize(array.bytes());
  return buffers.emplace_back(JobBuffer{.name = name, .array = std::move(array)});
}

const JobBuffer* Job::find(std::string_view name) const {
  const auto found = std::ranges::find(buffers, name, &JobBuffer::name);
  return found == buffers.end() ? nullptr : &*found;
}

JobBuffer& Job::buffer(std::string_view name) {
  return *std::ranges::find(buffers, name, &JobBuffer::name);
}

const Array& Job::array(std::string_view name) const {
  if (const JobBuffer* buffer = find(name)) return buffer->array;
  std::vector<std::string> names;
  names.reserve(buffers.size());
  for (const JobBuffer& buffer : buffers) names.push_back(buffer.name);
  refuse(fmt::format("there is no buffer '{}'{}", name, suggestion(name, names)));
}

const Array& Job::array(std::string_view name, Type type) const {
  const JobBuffer* found = find(name);
  if (found == nullptr || found->array.type() != type)
    refuse_for_host(*this, fmt::format("a buffer '{}' of {}", name, name_of(type)));
  return found->array;
}

std::size_t Job::own_buffers() const {
  return buffers.size() - (compiled ? compiled->buffers.size() : 0);
}

std::vector<Buffer> Job::memory() {
  std::vector<Buffer> views;
  views.reserve(buffers.size());
  for (JobBuffer& buffer : buffers)
    views.push_back({buffer.name, is_hollow(*this, buffer) ? hollow_bytes(*this, buffer)
                                                           : buffer.array.bytes()});
  return views;
}

}  // namespace hdcsim
