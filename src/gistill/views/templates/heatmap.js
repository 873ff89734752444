// The attention heat map: a canvas of one pixel a cell, stretched between labels that are ordinary text.

// Weights are thousandths. The brief view keeps each row's peak, and the columns that get this much.
const NOTABLE = 60;
// The full colour takes at least this much, so that attention spread thinly looks thin.
const STRONG = 100;

// The columns to draw. One null stands for each stretch that is left out.
function shownColumns(maps, brief) {
  const rows = Object.values(maps).flat();
  const floors = rows.map((row) => Math.min(NOTABLE, Math.max(...row)));
  const kept = rows[0].map((_, column) => !brief || rows.some((row, at) => row[column] >= floors[at]));
  return kept.flatMap((keep, column) => (keep ? [column] : column === 0 || kept[column - 1] ? [null] : []));
}

// weights[row][column] is null in a gap. Each row has a word and the number of its step.
function drawMap(figure, weights, rows, columnWords, onCell) {
  const canvas = Object.assign(element("canvas", ""), { width: columnWords.length, height: rows.length });
  const rowLabels = rows.map(({ word, step }) => {
    const label = element("span", "", word);
    label.dataset.step = step;
    return label;
  });
  const columns = element("div", "columns", ...columnWords.map((word) => element("span", "", word)));
  const cursor = element("div", "cursor");
  const cells = element("div", "cells", canvas, cursor);
  const grid = element("div", "grid", element("div", "corner"), columns, element("div", "rows", ...rowLabels), cells);
  figure.querySelector(".map").replaceChildren(grid);

  const highest = Math.max(STRONG, ...weights.map((row) => Math.max(...row)));
  figure.querySelector(".scale span").textContent = (highest / 1000).toFixed(2);
  const context = canvas.getContext("2d");
  context.fillStyle = getComputedStyle(canvas).color;
  weights.forEach((row, y) =>
    row.forEach((weight, x) => {
      context.globalAlpha = Math.sqrt(weight / highest); // the root keeps small weights visible
      if (weight) context.fillRect(x, y, 1, 1);
    }),
  );

  canvas.onpointermove = canvas.onpointerdown = (event) => {
    const box = canvas.getBoundingClientRect();
    const index = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    const x = index((event.clientX - box.left) / box.width, canvas.width);
    const y = index((event.clientY - box.top) / box.height, canvas.height);
    cursor.style.setProperty("--x", x);
    cursor.style.setProperty("--y", y);
    onCell(rows[y].step, columnWords[x], weights[y][x]);
  };
}
