// Sorting, hover and saving. The page is complete without them.
'use strict';

// Numbers come before words, and words before empty cells, in either direction.
function sortBy(heading) {
  const ascending = heading.getAttribute('aria-sort') !== 'ascending';
  for (const other of heading.parentNode.cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');

  const words = new Intl.Collator('en', {numeric: true});
  const body = heading.closest('table').tBodies[0];
  const entries = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    const value = Number(cell?.dataset.value);
    const text = cell?.textContent ?? '';
    return {row, value, text, rank: Number.isNaN(value) ? (text ? 1 : 2) : 0};
  });
  const compare = (a, b) => (a.rank === 0 ? a.value - b.value : words.compare(a.text, b.text));
  entries.sort((a, b) => a.rank - b.rank || (ascending ? compare(a, b) : compare(b, a)));
  for (const {row} of entries) body.append(row);
}

function save(button) {
  const svg = new XMLSerializer().serializeToString(button.closest('figure').querySelector('svg'));
  const link = document.createElement('a');
  link.href = 'data:image/svg+xml;charset=utf-8,' + encodeURIComponent(svg + '\n');
  link.download = (button.dataset.save.toLowerCase().match(/[a-z0-9]+/g) ?? ['chart']).join('-') + '.svg';
  link.click();
}

function showTip(event) {
  const tip = document.getElementById('tip');
  const words = event.target.closest?.('[data-tip]')?.dataset.tip;
  tip.hidden = !words;
  if (!words) return;
  tip.textContent = words;
  tip.style.left = '0';  // so that it is measured unwrapped
  const place = (pointer, size, room) => `${Math.max(0, Math.min(pointer + 14, room - size - 20))}px`;
  tip.style.left = place(event.clientX, tip.offsetWidth, innerWidth);
  tip.style.top = place(event.clientY, tip.offsetHeight, innerHeight);
}

document.addEventListener('mousemove', showTip);
document.addEventListener('click', (event) => {
  const heading = event.target.closest('th');
  if (heading) sortBy(heading);
  if (event.target.matches('[data-save]')) save(event.target);
});
