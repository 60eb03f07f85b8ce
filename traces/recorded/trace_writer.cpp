#include "traces/recorded/trace_writer.hpp"

namespace hdcsim {
namespace {

/// Larger blocks compress better, but a reader decompresses a whole one for any chunk in it.
constexpr std::size_t kBlockBytes = 128 << 10;
/// About what a finished thread occupies besides its records.
constexpr std::size_t kStreamBytes = 160;

}  // namespace

TraceWriter::TraceWriter(const std::filesystem::path& path, const TraceHeader& header,
                         std::size_t buffer_bytes)
    : file_(path), buffer_bytes_(buffer_bytes), dependence_(header.program) {
  file_.write(SectionKind::header, {}, header.encode());
}

void TraceWriter::launch_started(const LaunchSource& source) {
  dependence_.launch_started(source);
  summary_.instructions.push_back(0);
  kernel_ = &source.kernel;
  latest_ = nullptr;
}

TraceWriter::Group& TraceWriter::group_of(const Thread& thread) {
  if (latest_ != nullptr && latest_index_ == thread.group) return *latest_;
  latest_index_ = thread.group;
  latest_ = &groups_[{summary_.instructions.size() - 1, thread.group}];
  if (latest_->threads.empty()) {
    latest_->running = thread.launch.threads;
    latest_->threads.resize(latest_->running);
    for (Stream& stream : latest_->threads)
      stream.encoder = std::make_unique<RecordEncoder>(*kernel_);
  }
  return *latest_;
}

void TraceWriter::executed(const Thread& thread) {
  dependence_.executed(thread);
  ++summary_.instructions.back();
  Group& group = group_of(thread);
  Stream& stream = group.threads[thread.index];
  const std::size_t before = stream.bytes.size();
  stream.encoder->append(thread.record, stream.bytes);
  buffered_ += stream.bytes.size() - before;
  if (thread.record.instruction->control == Control::halt) {
    stream.encoder.reset();
    --group.running;
    buffered_ += kStreamBytes;
  }
  if (buffered_ >= buffer_bytes_) flush();
}

void TraceWriter::flush() {
  ChunkBlock block;
  const auto write_block = [&] {
    file_.write(SectionKind::records, block.label(), block.encode());
    block = {};
  };
  for (auto& [place, group] : groups_) {
    for (std::uint64_t index = 0; index < group.threads.size(); ++index) {
      std::string bytes;
      bytes.swap(group.threads[index].bytes);
      for (std::string_view rest = bytes; !rest.empty();) {
        const std::string_view part = rest.substr(0, kBlockBytes - block.bytes.size());
        block.chunks.push_back(
            {{place.first, place.second, index}, block.bytes.size(), part.size()});
        block.bytes += part;
        rest.remove_prefix(part.size());
        if (block.bytes.size() == kBlockBytes || block.chunks.size() == kBlockBytes / 32)
          write_block();
      }
    }
  }
  if (!block.chunks.empty()) write_block();
  std::erase_if(groups_, [](const auto& entry) { return entry.second.running == 0; });
  latest_ = nullptr;
  buffered_ = 0;
}

void TraceWriter::finish(std::uint64_t saturations) {
  flush();
  summary_.saturations = saturations;
  summary_.timing_dependence = dependence_.found();
  file_.write(SectionKind::summary, {}, summary_.encode());
  file_.commit();
}

}  // namespace hdcsim
