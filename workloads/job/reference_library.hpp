// A user's own reference kernel, in a shared library written against include/hdcsim/reference.h.
#pragma once

#include <filesystem>
#include <memory>

#include "base/document.hpp"
#include "workloads/job/host.hpp"

namespace hdcsim {

class ReferenceLibrary : public Host {
 public:
  /// `key` is the workload file's `reference`. A `shipped` host, which may be null, goes first in
  /// everything, and the library has the last word.
  ReferenceLibrary(Node key, std::unique_ptr<Host> shipped);

  /// Only finds the file. None of its code runs until a check needs it.
  void prepare(Job& job) override;
  /// Does nothing the second time. Throws InputError.
  void load();
  Expectations reference(const Job& job) override;
  [[nodiscard]] Metrics remarks() const override {
    return shipped_ != nullptr ? shipped_->remarks() : Metrics{};
  }
  Metrics score(const Job& job) override;
  [[nodiscard]] std::string saved_model(const Job& job) const override {
    return shipped_ != nullptr ? shipped_->saved_model(job) : "";
  }
  bool has_score();

 private:
  [[noreturn]] void refuse(std::string_view cause) const;
  /// Calls the function, if the library has it.
  void call(const char* function, const Job& job, Expectations* expectations);

  Node key_;
  std::unique_ptr<Host> shipped_;
  std::filesystem::path path_;
  std::shared_ptr<void> handle_;
};

/// The words of the command that builds a library from the C file of the same name.
std::vector<std::string> build_command(const std::filesystem::path& library);

}  // namespace hdcsim
