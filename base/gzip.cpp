#include <algorithm>
#include <functional>
#include <memory>
#include <new>

#define ZLIB_CONST
#include <zlib.h>

#include "base/encoding.hpp"
#include "base/error.hpp"

namespace hdcsim {
namespace {

/// Gives the content to `take`, a piece at a time.
void inflate_all(std::string_view bytes, const std::string& file,
                 const std::function<void(std::string_view)>& take) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  constexpr uInt kChunk = 1U << 18;
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup(&stream, inflateEnd);

  std::string chunk(kChunk, '\0');
  while (true) {
    const auto offered = static_cast<uInt>(std::min<std::size_t>(bytes.size(), kChunk));
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = kChunk;
    const int status = inflate(&stream, Z_NO_FLUSH);
    bytes.remove_prefix(offered - stream.avail_in);
    if (status == Z_BUF_ERROR) throw InputError({file}, "the gzip data is cut short");
    if (status != Z_OK && status != Z_STREAM_END) {
      throw InputError({file}, "the gzip data is corrupt");
    }
    take({chunk.data(), kChunk - stream.avail_out});
    if (status == Z_STREAM_END) {
      // As for gzip itself, zeros after the last member are padding.
      if (bytes.find_first_not_of('\0') == std::string_view::npos) return;
      inflateReset(&stream);
    }
  }
}

}  // namespace

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

std::string gunzip(std::string_view bytes, const std::string& file, std::uint64_t limit) {
  // Larger content is only measured at first, so that a refusal takes little memory.
  constexpr std::uint64_t kKeptAtOnce = 64 << 20;
  std::string content;
  std::uint64_t size = 0;
  inflate_all(bytes, file, [&](std::string_view piece) {
    size += piece.size();
    if (size > limit)
      throw InputError({file}, "decompresses to more than the limit of " + limit_text(limit));
    if (size <= kKeptAtOnce) content += piece;
  });
  if (size == content.size()) return content;
  content.clear();
  content.reserve(size);
  inflate_all(bytes, file, [&](std::string_view piece) { content += piece; });
  return content;
}

}  // namespace hdcsim
