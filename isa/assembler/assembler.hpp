// Assembly text to a program, and back. docs/assembly.md describes the language.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/constant.hpp"
#include "isa/program.hpp"

namespace hdcsim {

inline constexpr int kAssemblyFormat = 1;

struct AssemblyOptions {
  Constants constants;               ///< names that the text can use; they override `.param`
  std::vector<std::string> buffers;  ///< each name stands for the buffer's address
  std::vector<std::filesystem::path> include_folders;  ///< searched after the including file's
  bool may_include = true;  ///< false for text that must read no file, such as a trace's program
  /// A listing is longer than its source, so only what it adds by expanding counts as expansion.
  bool is_listing = false;
};

struct Assembly {
  Program program;
  std::map<std::string, std::string> file_hashes;  ///< of every file read, by the name it was given
  std::vector<std::string> parameters;             ///< the names that `.param` declared
};

Assembly assemble_file(const std::filesystem::path& path, const AssemblyOptions& options = {});

/// `name` stands for the file in messages.
Assembly assemble_text(const std::string& text, const std::string& name,
                       const AssemblyOptions& options = {});

/// One instruction as text that assembles to it again.
std::string disassemble(const Program& program, const Instruction& instruction);

enum class Listing : std::uint8_t {
  commented,  ///< for people: each instruction's source line is a comment
  flat,       ///< for storage: directives keep the source lines through another assembly
};

/// The whole program as text that needs no other file and assembles to the same instructions.
std::string disassemble(const Program& program, Listing listing = Listing::commented);

}  // namespace hdcsim
