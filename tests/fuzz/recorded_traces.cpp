// An input of one part is a whole trace. Otherwise its parts are the contents of the header, of the
// summary, and then the label and content of each block. These are compressed and given checksums
// here, since no mutation would get past those.
#include "base/file.hpp"
#include "isa/assembler/assembler.hpp"
#include "tests/fuzz/brief_replay.hpp"
#include "traces/recorded/trace_reader.hpp"

namespace hdcsim::fuzz {
namespace {

std::filesystem::path write_trace(const Inputs& parts) {
  if (parts.size() == 1) return write_scratch("input.trace", parts[0]);
  std::filesystem::remove(scratch("input.trace"));
  SectionWriter file(scratch("input.trace"));
  file.write(SectionKind::header, {}, parts[0]);
  for (std::size_t i = 3; i < parts.size(); i += 2)
    file.write(SectionKind::records, parts[i - 1].substr(0, 255), parts[i]);
  file.write(SectionKind::summary, {}, parts[1]);
  file.commit();
  return scratch("input.trace");
}

/// A program may move gigabytes in one instruction, which takes a machine long to time.
bool is_small(const Access& access) { return access.pieces() <= 256 && access.bytes <= 4096; }

/// Decodes every record of a thread. Returns whether all their accesses are small.
bool read_thread(const Program& program, ThreadSource& thread) {
  bool small = true;
  for (;;) {
    const Record& record = thread.commit(0);
    const Instruction& instruction = *record.instruction;
    static_cast<void>(program.source_of(instruction));
    if (instruction.control == Control::halt) return small;
    if (instruction.has(field::kAccess)) small = small && is_small(record.access);
    if (instruction.has(field::kDestination)) small = small && is_small(record.destination);
  }
}

void read(std::string_view input) {
  TraceReader trace(write_trace(parts_of(input, 1)));
  for (std::size_t launch = 0; launch < trace.header().launches.size(); ++launch) {
    const std::unique_ptr<LaunchSource> source = trace.source(launch);
    bool small = true;
    for (std::uint64_t index = 0; index < source->launch.groups(); ++index) {
      const std::unique_ptr<GroupSource> group = source->open(index);
      for (std::uint32_t thread = 0; thread < source->launch.threads; ++thread)
        small = read_thread(source->program, group->thread(thread)) && small;
    }
    if (small) replay_briefly(*source);
  }
}

Inputs sections_of(const std::filesystem::path& path) {
  SectionReader file(path);
  Inputs parts(2);
  file.scan([&](const Section& section) {
    if (section.kind == SectionKind::records) {
      parts.insert(parts.end(), {section.label, file.content(section)});
    } else {
      parts[section.kind == SectionKind::header ? 0 : 1] = file.content(section);
    }
  });
  return parts;
}

/// With a header so short that most mutations fall on the records.
std::string one_record(const std::string& instruction, const std::string& record) {
  std::string header(3, '\0');  // no name, parameters or hashes
  put_text(header, ".shared s, 512\n" + instruction);
  header += "\1\1l\4main\1\1\1";
  const std::string records = record + '\0';
  const ChunkBlock block{{{.size = records.size()}}, records};
  return joined({header, TraceSummary{{2}}.encode(), block.label(), block.encode()});
}

Inputs seeds() {
  const std::filesystem::path sample = source_path("tests/traces/version-1/version-1.trace");
  return {read_bytes(sample),
          joined(sections_of(sample)),
          one_record("load.u8 r1, [0]", {32, 3, 1, 0}),
          one_record("vatom.add.u32 v1, [0], v2, 1", {36, 2, 32, 0, 4, 2, 0, 8}),
          one_record("vreduce.add.u32 r1, v1", {12, 16, 32, 1}),
          one_record("hsearch r1, r2, h0, [0], 2", {44, 64, 1, 2, 5, 8, 0, 16}),
          one_record("hrotate h0, h1, 1", {4, 100, 1}),
          one_record("tmma.f32 z0, x0, y0", {16, static_cast<char>(Type::f32), 4, 4, 4}),
          one_record("tload.f32 x0, [0], 16", {32, 8, 16, 0, 32}),
          one_record("dma.copy [0], [0], 16", {96, 3, 16, 0, 2, 16, 0})};
}

}  // namespace

Target recorded_traces() { return {read, seeds}; }

}  // namespace hdcsim::fuzz
