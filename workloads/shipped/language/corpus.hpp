// Texts in several languages, from users' folders or from the seed.
#pragma once

#include <string>
#include <vector>

#include "workloads/job/job.hpp"

namespace hdcsim {

struct Corpus {
  std::vector<std::u32string> training;  ///< a text for each language, in the order of their names
  std::vector<std::u32string> sentences;
  std::vector<std::int32_t> languages;  ///< of the sentences; none for queries
  std::vector<std::string> names;       ///< of the languages
};

/// Follows the parameters train, test, train_bytes, test_limit and seed. Where training is optional
/// and has no folder, the test folder names the languages and their training texts are empty.
/// Tells the job how the texts were read.
Corpus load_corpus(Job& job, bool training_optional = false);

/// The characters of valid UTF-8, with line ends as spaces. A last one that is cut short is
/// dropped.
std::u32string decode_characters(std::string_view text);

}  // namespace hdcsim
