#include "sim/report/page.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "page_assets.hpp"
#include "sim/report/svg.hpp"
#include "sim/run/installation.hpp"
#include "sim/tools/summary/reports.hpp"

namespace hdcsim::html {
namespace {

std::string element(std::string_view tag, const Cell& cell) {
  std::string attributes = cell.code ? " class=\"code\"" : "";
  if (cell.value) attributes += fmt::format(" data-value=\"{}\"", *cell.value);
  if (!cell.pointer.empty()) attributes += fmt::format(" data-json=\"{}\"", escape(cell.pointer));
  if (!cell.tip.empty()) attributes += fmt::format(" data-tip=\"{}\"", escape(cell.tip));
  if (cell.bar > 0)
    attributes += fmt::format(" style=\"--bar:{:.1f}%\"", 100 * std::min(cell.bar, 1.0));
  return fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, escape(cell.text));
}

}  // namespace

Cell text(std::string words) { return {.text = std::move(words)}; }
Cell code(std::string source) { return {.text = std::move(source), .code = true}; }

Cell count(std::uint64_t value, std::string pointer) {
  return {with_commas(value), static_cast<double>(value), std::move(pointer)};
}

Cell number(double value, std::string pointer, std::string_view suffix) {
  return {number_text(value) + std::string(suffix), value, std::move(pointer)};
}

Cell share(double value, std::string pointer) {
  return {fmt::format("{:.1f}%", 100 * value), value, std::move(pointer), value};
}

Page::Page(std::string title, std::string_view subtitle)
    : title_(std::move(title)), subtitle_(subtitle) {}

void Page::heading(std::string_view words) {
  ++sections_;
  menu_ += fmt::format("<a href=\"#s{}\">{}</a>", sections_, escape(words));
  body_ += fmt::format("<h2 id=\"s{}\">{}</h2>\n", sections_, escape(words));
}

void Page::paragraph(std::string_view words) { body_ += "<p>" + escape(words) + "</p>\n"; }

void Page::headlines(const std::vector<Headline>& figures) {
  body_ += "<dl>";
  for (const auto& [label, figure] : figures)
    body_ += fmt::format("<div><dt>{}</dt>{}</div>", escape(label), element("dd", figure));
  body_ += "</dl>\n";
}

void Page::table(const Table& table) {
  body_ += "<div class=\"table\"><table>\n<thead><tr>";
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const bool numeric = std::ranges::any_of(
        table.rows, [&](const auto& row) { return column < row.size() && row[column].value; });
    body_ += fmt::format("<th{}><button>{}</button></th>", numeric ? " class=\"numeric\"" : "",
                         escape(table.columns[column]));
  }
  body_ += "</tr></thead>\n<tbody>\n";
  for (const std::vector<Cell>& row : table.rows) {
    body_ += "<tr>";
    for (const Cell& cell : row) body_ += element("td", cell);
    body_ += "</tr>\n";
  }
  body_ += "</tbody></table></div>\n";
}

void Page::chart(const Chart& chart, std::string_view caption) {
  body_ += fmt::format(
      "<figure>\n{}<figcaption><span>{}</span><button data-save=\"{}\">Save as SVG</button>"
      "</figcaption></figure>\n",
      chart.svg, escape(caption), escape(chart.title));
}

std::string Page::html() const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<header><h1>{0}</h1><p>{2}</p><nav>{3}</nav></header>
<main>
{4}</main>
<footer>hdcsim {5}</footer>
<div id="tip" hidden></div>
<script>
{6}</script>
</body>
</html>
)",
                     escape(title_), kPageStyle, escape(subtitle_), menu_, body_, version(),
                     kPageScript);
}

}  // namespace hdcsim::html
