#include "workloads/shipped/language/corpus.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "workloads/hosts/classification.hpp"
#include "workloads/job/seeded_random.hpp"

namespace hdcsim {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, fs::path>;

/// A folder that was downloaded or browsed holds more than its texts.
void warn_of_strays(const Job& job, const Files& files) {
  const auto kind_of = [](const fs::path& path) {
    return fold_case((path.extension() == ".gz" ? path.stem() : path).extension().string());
  };
  std::map<std::string, std::size_t> kinds;
  for (const auto& [language, path] : files) ++kinds[kind_of(path)];
  for (const auto& [language, path] : files) {
    const std::string name = fold_case(language);
    const bool notes = name == "readme" || name == "license" || name == "licence";
    if (!notes && kinds[kind_of(path)] * 2 >= files.size()) continue;
    job.warn(fmt::format("{} is taken for a language; if it is none, move it out of the folder.",
                         path.filename().string()));
  }
}

/// The folder's files by the name before their first dot, without hidden ones.
Files files_by_language(const Job& job, const std::string& part) {
  const fs::path folder = job.text(part);
  if (folder.empty()) job.refuse(fmt::format("give the {0} texts too, with -p {0}=FOLDER", part));
  Files files;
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
  warn_of_strays(job, files);
  return files;
}

void add_sentences(Corpus& corpus, const fs::path& path, std::size_t limit) {
  const std::string text = read_text(path);
  std::string_view rest = text;
  for (std::size_t taken = 0; !rest.empty() && (limit == 0 || taken < limit);) {
    const std::string_view line = take_line(rest);
    if (line.find_first_not_of(" \t") == std::string_view::npos) continue;
    corpus.sentences.push_back(decode_characters(line));
    ++taken;
  }
}

Corpus read_corpus(const Job& job, bool training_optional) {
  const std::size_t bytes = job.size("train_bytes");
  const std::size_t limit = job.size("test_limit");
  const bool untrained = training_optional && job.text("train").empty();
  std::error_code error;
  const bool queries =
      fs::exists(job.text("test"), error) && !fs::is_directory(job.text("test"), error);
  const Files training =
      untrained && queries ? Files() : files_by_language(job, untrained ? "test" : "train");
  Corpus corpus;
  for (const auto& [language, path] : training) {
    const std::string text = untrained ? "" : read_text(path);
    corpus.training.push_back(decode_characters(text.substr(0, bytes == 0 ? text.size() : bytes)));
    corpus.names.push_back(language);
  }
  if (queries) add_sentences(corpus, job.text("test"), limit);
  for (const auto& [language, path] : queries ? Files() : files_by_language(job, "test")) {
    const auto trained = training.find(language);
    if (trained == training.end()) {
      throw InputError({path.string()}, fmt::format("{} has no text for language '{}'",
                                                    job.text("train"), language));
    }
    add_sentences(corpus, path, limit);
    corpus.languages.resize(corpus.sentences.size(),
                            static_cast<std::int32_t>(std::distance(training.begin(), trained)));
  }
  if (corpus.sentences.empty()) throw InputError({job.text("test")}, "there are no sentences");
  return corpus;
}

/// Each made-up language has a small vocabulary of random words.
Corpus synthetic_corpus(const Job& job) {
  const auto size = [&](const char* name, std::size_t usual) {
    return job.constants.contains(name) ? job.count(name) : usual;
  };
  const std::size_t languages = size("seeded_languages", 4);
  const std::size_t longest = size("seeded_letters", 40);
  const std::size_t bytes = job.size("train_bytes") == 0 ? 4000 : job.size("train_bytes");
  const std::size_t sentences = job.size("test_limit") == 0 ? 25 : job.size("test_limit");
  if (bytes > (1U << 30) / languages || sentences > (1U << 30) / languages / longest)
    job.refuse("'train_bytes' or 'test_limit' is too large for made-up texts");
  SeededRandom random(job.integer("seed"), "languages");
  Corpus corpus;
  for (std::int32_t language = 0; std::cmp_less(language, languages); ++language) {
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
    corpus.names.push_back(std::to_string(language));
    for (std::size_t i = 0; i < sentences; ++i) corpus.sentences.push_back(text(longest));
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

Corpus load_corpus(Job& job, bool training_optional) {
  const bool seeded = job.text("train").empty() && job.text("test").empty();
  Corpus corpus = seeded ? synthetic_corpus(job) : read_corpus(job, training_optional);
  std::vector<std::int32_t> trained;
  for (std::int32_t language = 0; language < std::ssize(corpus.training); ++language) {
    if (!corpus.training[language].empty()) trained.push_back(language);
  }
  const auto read = [&](const std::string& part, std::size_t rows, bool labelled) {
    const std::string labels = seeded ? "their own" : "the files' names";
    return PartRead{.name = part,
                    .file = reported_name(job.text(part)),
                    .rows = rows,
                    .labels = labelled ? labels : ""};
  };
  std::vector<SamplePart> parts;
  if (seeded || !job.text("train").empty())
    parts.push_back({read("train", corpus.training.size(), true), trained, true});
  parts.push_back({read("test", corpus.sentences.size(), !corpus.languages.empty()),
                   corpus.languages, false, true});
  review_data(job, corpus.names, parts);
  return corpus;
}

}  // namespace hdcsim
