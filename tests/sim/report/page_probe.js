// Runs at the end of a page under test, with its JSON in `report`. Each fault is a console line.
'use strict';

const fault = (words) => console.log('fault: ' + words);
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));

// The number that a cell shows, and how far its rounding may have moved it.
function shown(text) {
  const [, digits, prefix, unit] = text.replaceAll(',', '').match(/^([-+.\de]+) ?([munp](?=[sJ]$)|)(.*)$/);
  const scale = unit === '%' ? 0.01 : {'': 1, m: 1e-3, u: 1e-6, n: 1e-9, p: 1e-12}[prefix];
  const [mantissa, exponent = 0] = digits.split('e');
  const places = (mantissa.split('.')[1] ?? '').length - exponent;
  return {value: digits * scale, slack: 0.5001 * 10 ** -places * scale};
}

function checkNumbers() {
  for (const cell of all('[data-json]')) {
    const wanted = cell.dataset.json.split('/').slice(1).reduce((json, key) => json?.[key], report);
    const {value, slack} = shown(cell.textContent);
    if (Number(cell.dataset.value) !== wanted || !(Math.abs(value - wanted) <= slack))
      fault(`${cell.dataset.json} is ${wanted}, but the page has ${cell.textContent}`);
  }
}

function checkSorting() {
  for (const heading of all('th.numeric')) {
    for (const sign of [1, -1]) {
      heading.querySelector('button').click();
      const values = all('tbody tr', heading.closest('table'))
        .map((row) => Number(row.cells[heading.cellIndex]?.dataset.value)).filter(Number.isFinite);
      if (values.some((value, i) => i > 0 && sign * (value - values[i - 1]) < 0))
        fault(`'${heading.textContent}' does not sort`);
    }
  }
}

function checkCharts() {
  let saved;
  HTMLAnchorElement.prototype.click = function () { saved = this; };
  for (const figure of all('figure')) {
    const svg = figure.querySelector('svg');
    figure.querySelector('button').click();
    const text = decodeURIComponent(saved.href.slice(saved.href.indexOf(',') + 1));
    const file = new DOMParser().parseFromString(text, 'image/svg+xml');
    if (!/^[a-z0-9-]+\.svg$/.test(saved.download) || file.querySelector('parsererror') ||
        file.documentElement.textContent !== svg.textContent) fault(`${saved.download} is not saved whole`);
    if (/="[^"]*\b(nan|inf)\b/.test(text)) fault(`${saved.download} has a coordinate that is no number`);

    const mark = svg.querySelector('[data-tip]');
    mark?.dispatchEvent(new MouseEvent('mousemove', {bubbles: true}));
    const tip = document.getElementById('tip');
    if (mark && (tip.hidden || tip.textContent !== mark.dataset.tip)) fault(`${saved.download} has no hover`);
  }
}

checkNumbers();
checkSorting();
checkCharts();
if (document.scripts.length !== 2 || all('b, img, link[href]:not([href^="data:"]), [src]').length > 0)
  fault('text became markup, or the page names another file');
addEventListener('load', () => {
  if (performance.getEntriesByType('resource').length > 0) fault('the page made a request');
  console.log(`checked ${all('[data-json]').length} numbers and ${all('figure').length} charts`);
});
