#include "traces/recorded/contents.hpp"

#include <algorithm>
#include <array>

#include "isa/assembler/assembler.hpp"

namespace hdcsim {
namespace {

using Kind = Parameter::Kind;
/// By their numbers in a trace.
constexpr std::array kParameterKinds{Kind::integer, Kind::real, Kind::boolean, Kind::text,
                                     Kind::path};

/// A trace travels, so it keeps none of its maker's folders.
std::string last_part(const std::string& text) {
  const std::filesystem::path path = std::filesystem::path(text).lexically_normal();
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

std::string listing_of(Program program) {
  for (Origin& origin : program.origins) origin.file = last_part(origin.file);
  return disassemble(program, Listing::flat);
}

Parameter decode_parameter(ByteReader& bytes) {
  Parameter parameter{.key = bytes.text()};
  parameter.kind = kParameterKinds[bytes.number_up_to(kParameterKinds.size() - 1)];
  if (parameter.kind == Kind::text || parameter.kind == Kind::path) {
    parameter.value = bytes.text();
  } else {
    parameter.set_from_text(bytes.text(), {"a parameter in the trace"});
  }
  return parameter;
}

Launch decode_launch(ByteReader& bytes) {
  Launch launch{bytes.text(), bytes.text(), bytes.number_up_to(Launch::kMaxGridSide),
                bytes.number_up_to(Launch::kMaxGridSide), bytes.number_up_to(Launch::kMaxThreads)};
  if (launch.groups() == 0 || launch.threads == 0) bytes.refuse("a launch has no threads");
  return launch;
}

void put_key(std::string& bytes, const ThreadKey& key, const ThreadKey& previous = {}) {
  put_difference(bytes, key.launch - previous.launch);
  put_difference(bytes, key.group - previous.group);
  put_difference(bytes, key.thread - previous.thread);
}

ThreadKey read_key(ByteReader& bytes, const ThreadKey& previous = {}) {
  return {previous.launch + bytes.difference(), previous.group + bytes.difference(),
          previous.thread + bytes.difference()};
}

}  // namespace

std::string TraceHeader::encode() const {
  std::string bytes;
  put_text(bytes, workload);
  put_number(bytes, parameters.size());
  for (const Parameter& parameter : parameters) {
    put_text(bytes, parameter.key);
    put_number(bytes, std::ranges::find(kParameterKinds, parameter.kind) - kParameterKinds.begin());
    put_text(bytes, parameter.kind == Kind::path ? last_part(parameter.text()) : parameter.text());
  }
  put_number(bytes, hashes.size());
  for (const auto& [name, hash] : hashes) {
    put_text(bytes, name);
    put_text(bytes, hash);
  }
  put_text(bytes, listing_of(program));
  put_number(bytes, launches.size());
  for (const Launch& launch : launches) {
    put_text(bytes, launch.name);
    put_text(bytes, launch.kernel);
    for (const std::uint32_t count : {launch.groups_x, launch.groups_y, launch.threads})
      put_number(bytes, count);
  }
  return bytes;
}

TraceHeader TraceHeader::decode(ByteReader bytes) {
  TraceHeader header{.workload = bytes.text()};
  for (std::uint64_t left = bytes.number(); left > 0; --left)
    header.parameters.push_back(decode_parameter(bytes));
  for (std::uint64_t left = bytes.number(); left > 0; --left) {
    const std::string name = bytes.text();
    header.hashes[name] = bytes.text();
  }
  header.program = assemble_text(bytes.text(), "the program in the trace",
                                 {.may_include = false, .is_listing = true})
                       .program;
  for (std::uint64_t left = bytes.number(); left > 0; --left)
    header.launches.push_back(decode_launch(bytes));
  return header;
}

std::string TraceSummary::encode() const {
  std::string bytes;
  put_number(bytes, instructions.size());
  for (const std::uint64_t count : instructions) put_number(bytes, count);
  put_number(bytes, saturations);
  put_text(bytes, timing_dependence);
  return bytes;
}

TraceSummary TraceSummary::decode(ByteReader bytes) {
  TraceSummary summary;
  for (std::uint64_t left = bytes.number(); left > 0; --left)
    summary.instructions.push_back(bytes.number());
  summary.saturations = bytes.number();
  summary.timing_dependence = bytes.text();
  return summary;
}

std::string ChunkBlock::label() const {
  std::string text;
  put_key(text, chunks.front().owner);
  put_key(text, chunks.back().owner);
  return text;
}

std::pair<ThreadKey, ThreadKey> ChunkBlock::decode_label(ByteReader label) {
  const ThreadKey first = read_key(label);
  return {first, read_key(label)};
}

std::string ChunkBlock::encode() const {
  std::string content;
  put_number(content, chunks.size());
  ThreadKey previous;
  for (const Chunk& chunk : chunks) {
    put_key(content, chunk.owner, previous);
    put_number(content, chunk.size);
    previous = chunk.owner;
  }
  return content + bytes;
}

ChunkBlock ChunkBlock::decode(ByteReader content) {
  ChunkBlock block;
  Chunk chunk;
  for (std::uint64_t left = content.number(); left > 0; --left) {
    chunk = {read_key(content, chunk.owner), chunk.offset + chunk.size,
             content.number_up_to(UINT32_MAX)};
    if (!block.chunks.empty() && chunk.owner <= block.chunks.back().owner)
      content.refuse("the chunks of a block are out of order");
    block.chunks.push_back(chunk);
  }
  block.bytes = content.rest();
  if (chunk.offset + chunk.size != block.bytes.size())
    content.refuse("the chunks of a block do not fill it");
  return block;
}

std::string_view ChunkBlock::chunk_of(const ThreadKey& owner) const {
  const auto found = std::ranges::lower_bound(chunks, owner, {}, &Chunk::owner);
  if (found == chunks.end() || found->owner != owner) return {};
  return std::string_view(bytes).substr(found->offset, found->size);
}

}  // namespace hdcsim
