#include "workloads/shipped/language/corpus.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;

/// The folder's files by the name before their first dot, without hidden ones.
std::map<std::string, fs::path> files_by_language(const Job& job, const std::string& part) {
  const fs::path folder = job.text(part);
  if (folder.empty()) job.refuse(fmt::format("give the {0} texts too, with -p {0}=FOLDER", part));
  std::map<std::string, fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') || name.ends_with('~') || entry.is_directory()) continue;
    const auto [known, added] = files.emplace(name.substr(0, name.find('.')), entry.path());
    if (!added)
      throw InputError({folder.string()},
                       fmt::format("language '{}' has more than one file", known->first));
  }
  if (error)
    throw InputError({folder.string()},
                     fmt::format("cannot list this folder: {}", error.message()));
  if (files.empty()) throw InputError({folder.string()}, "expected a text file for each language");
  return files;
}

Corpus read_corpus(const Job& job, bool training_optional) {
  const std::size_t bytes = job.size("train_bytes");
  const std::size_t limit = job.size("test_limit");
  const bool untrained = training_optional && job.text("train").empty();
  const std::map<std::string, fs::path> training =
      files_by_language(job, untrained ? "test" : "train");
  Corpus corpus;
  for (const auto& [language, path] : training) {
    const std::string text = untrained ? "" : read_text(path);
    corpus.training.push_back(decode_characters(text.substr(0, bytes == 0 ? text.size() : bytes)));
  }
  for (const auto& [language, path] : files_by_language(job, "test")) {
    const auto trained = training.find(language);
    if (trained == training.end()) {
      throw InputError({path.string()}, fmt::format("{} has no text for language '{}'",
                                                    job.text("train"), language));
    }
    const std::string text = read_text(path);
    std::string_view rest = text;
    for (std::size_t taken = 0; !rest.empty() && (limit == 0 || taken < limit);) {
      const std::string_view line = take_line(rest);
      if (line.find_first_not_of(" \t") == std::string_view::npos) continue;
      corpus.sentences.push_back(decode_characters(line));
      corpus.languages.push_back(
          static_cast<std::int32_t>(std::distance(training.begin(), trained)));
      ++taken;
    }
  }
  if (corpus.sentences.empty()) throw InputError({job.text("test")}, "there are no sentences");
  return corpus;
}

/// Each made-up language has a small vocabulary of random words.
Corpus synthetic_corpus(const Job& job) {
  constexpr std::int32_t kLanguages = 4;
  constexpr std::size_t kSentenceLength = 40;
  const std::size_t bytes = job.size("train_bytes") == 0 ? 4000 : job.size("train_bytes");
  const std::size_t sentences = job.size("test_limit") == 0 ? 25 : job.size("test_limit");
  if (bytes > 1U << 28 || sentences > 1U << 22)
    job.refuse("'train_bytes' or 'test_limit' is too large for made-up texts");
  SeededRandom random(job.integer("seed"), "languages");
  Corpus corpus;
  for (std::int32_t language = 0; language < kLanguages; ++language) {
    std::vector<std::u32string> words(60);
    for (std::u32string& word : words) {
      for (std::uint64_t letters = 2 + random.below(6); letters > 0; --letters)
        word += static_cast<char32_t>('a' + random.below(26));
    }
    const auto text = [&](std::size_t length) {
      std::u32string result;
      while (result.size() < length) result += words[random.below(words.size())] + U' ';
      return result.substr(0, length);
    };
    corpus.training.push_back(text(bytes));
    for (std::size_t i = 0; i < sentences; ++i) corpus.sentences.push_back(text(kSentenceLength));
    corpus.languages.resize(corpus.sentences.size(), language);
  }
  return corpus;
}

}  // namespace

std::u32string decode_characters(std::string_view text) {
  std::u32string characters = code_points(text);
  std::ranges::replace(characters, U'\n', U' ');
  return characters;
}

Corpus load_corpus(const Job& job, bool training_optional) {
  return job.text("train").empty() && job.text("test").empty()
             ? synthetic_corpus(job)
             : read_corpus(job, training_optional);
}

}  // namespace hdcsim
