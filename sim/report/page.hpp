// One HTML page that needs no other file and no network. Every string given to it is plain text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hdcsim::html {

struct Cell {
  std::string text;
  std::optional<double> value;  ///< makes it a number: set to the right, and sorted by this
  std::string pointer;          ///< where that value is in the JSON report, such as "/cycles"
  double bar = 0;               ///< the fraction of its width that is shaded
  std::string tip;              ///< shows while the pointer is on it
  bool code = false;            ///< fixed width, with its spaces kept
};

Cell text(std::string words);
Cell code(std::string source);
/// "1,234,567".
Cell count(std::uint64_t value, std::string pointer = "");
/// Four significant digits, then `suffix`.
Cell number(double value, std::string pointer = "", std::string_view suffix = "");
/// "12.3%", with a bar, for a value from 0 to 1.
Cell share(double value, std::string pointer = "");

/// A click on a heading sorts by that column.
struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

/// From a function in charts.hpp.
struct Chart {
  std::string title;
  std::string svg;  ///< complete, so that it is also a file's content
};

struct Headline {
  std::string label;
  Cell figure;
};

class Page {
 public:
  Page(std::string title, std::string_view subtitle);

  /// Starts a section, which the page's menu lists.
  void heading(std::string_view words);
  void paragraph(std::string_view words);
  /// The few figures that matter most, large and side by side.
  void headlines(const std::vector<Headline>& figures);
  void table(const Table& table);
  /// With a button that saves it.
  void chart(const Chart& chart, std::string_view caption = "");

  [[nodiscard]] std::string html() const;

 private:
  std::string title_;
  std::string subtitle_;
  std::string menu_;
  std::string body_;
  int sections_ = 0;
};

}  // namespace hdcsim::html
