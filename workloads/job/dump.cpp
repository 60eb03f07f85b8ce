#include "workloads/job/dump.hpp"

#include "base/atomic_file.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "workloads/data/files.hpp"

namespace hdcsim {
namespace {

bool dumps_model(const Job& job, const std::string& name) {
  return name == "model" && job.find(name) == nullptr;
}

}  // namespace

void check_dump(const Job& job, const std::string& name, const std::filesystem::path& path) {
  if (!dumps_model(job, name)) {
    static_cast<void>(job.array(name));
    return check_array_destination(path);
  }
  if (job.host == nullptr || job.host->saved_model(job).empty())
    job.refuse("it has no model to save, and no buffer 'model'");
  check_destination(path);
  if (fold_case(path.extension().string()) != ".npz")
    throw InputError({path.string()}, "the name of a model must end in .npz");
}

void write_dump(const Job& job, const std::string& name, const std::filesystem::path& path) {
  if (dumps_model(job, name)) return write_file(path, job.host->saved_model(job));
  write_array(path, job.array(name));
}

}  // namespace hdcsim
