#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "workloads/hosts/classification.hpp"
#include "workloads/hosts/model.hpp"
#include "workloads/shipped/language/corpus.hpp"

namespace hdcsim {
namespace {

class Language : public Classifier {
 public:
  void prepare(Job& job) override {
    const Corpus corpus = load_corpus(job, loads_classes(job));
    if (!job.text("characters").empty()) {
      number_listed_symbols(job);
    } else if (job.text("train").empty() && !job.text("test").empty()) {
      job.refuse("give -p train=FOLDER or -p characters=TEXT, to say which character each item is");
    } else {
      number_symbols(job, corpus);
    }
    provide_texts(job, "train", corpus.training);
    provide_texts(job, "test", corpus.sentences);
    job.constants["classes"] = std::ssize(corpus.training);
    truth_ = corpus.languages;

    // A list of characters leaves the last item, which stands for any other, out of the file.
    const std::size_t unlisted = other_ == 0 ? 0 : 1;
    const bool bipolar =
        load_vectors(job, "items", job.size("alphabet") - unlisted, "character", unlisted);
    plan_training(job, 0);
    if (!loads_classes(job)) return;
    const std::string classes = load_classes(job, read_classes(job));
    if (bipolar && job.size("n") % 2 == 0) negate_vectors(job, classes);
  }

  Expectations reference(const Job& job) override {
    const auto texts = [&](const std::string& part) {
      return reference::Texts{job.array(part + "_text").view<std::uint16_t>(),
                              job.array(part + "_starts").view<std::int64_t>()};
    };
    const reference::Model model = reference::classify_texts(
        space_of(job), initial_model(job, "items"), recipe_of(job, 0), job.size("alphabet"),
        job.count("n"), texts("train"), texts("test"));
    return expectations_of(job, model, "items");
  }

 private:
  /// The training characters count from 1 in Unicode's order. Any other is symbol 0.
  void number_symbols(Job& job, const Corpus& corpus) {
    for (const std::u32string& text : corpus.training) {
      for (const char32_t character : text) {
        if (character >= symbols_.size()) symbols_.resize(character + 1);
        symbols_[character] = 1;
      }
    }
    std::int64_t alphabet = 1;
    for (std::uint16_t& symbol : symbols_) {
      if (symbol != 0) symbol = static_cast<std::uint16_t>(alphabet++);
    }
    if (alphabet > 1 << 16)
      job.refuse("the training texts have more than 65,535 different characters");
    job.constants["alphabet"] = alphabet;
  }

  /// The listed characters count from 0, and any other comes after them.
  void number_listed_symbols(Job& job) {
    const std::u32string listed =
        decode_characters(decode_text(job.text("characters"), "characters"));
    if (listed.empty() || listed.size() > UINT16_MAX)
      job.refuse("'characters' must list from 1 to 65,535 characters");
    other_ = static_cast<std::uint16_t>(listed.size());
    symbols_.assign(std::ranges::max(listed) + 1, other_);
    for (std::uint16_t symbol = 0; symbol < other_; ++symbol) {
      if (std::exchange(symbols_[listed[symbol]], symbol) != other_)
        job.refuse(fmt::format("character {} of 'characters' is listed twice", symbol + 1));
    }
    job.constants["alphabet"] = std::ssize(listed) + 1;
  }

  void provide_texts(Job& job, const std::string& part,
                     const std::vector<std::u32string>& texts) const {
    std::vector<std::uint16_t> symbols;
    std::vector<std::int64_t> starts{0};
    for (const std::u32string& text : texts) {
      for (const char32_t character : text)
        symbols.push_back(character < symbols_.size() ? symbols_[character] : other_);
      starts.push_back(std::ssize(symbols));
    }
    job.provide(part + "_text", Array::of(Type::u16, symbols));
    job.provide(part + "_starts", Array::of(Type::i64, starts));
  }

  std::vector<std::uint16_t> symbols_;  ///< by character
  std::uint16_t other_ = 0;             ///< the symbol of characters that have none
};

}  // namespace

std::unique_ptr<Host> language_host() { return std::make_unique<Language>(); }

}  // namespace hdcsim
