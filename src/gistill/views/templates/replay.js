// Ties the heat maps and the source to the steps of the decoder that wrote a summary.

const colourScheme = matchMedia("(prefers-color-scheme: dark)");

function replayOf(root, { words, passes, steps }, onCell) {
  const [part, brief] = ["part", "brief"].map((name) => root.querySelector(`[name=${name}]`));
  const sourceTokens = Object.groupBy(root.querySelectorAll("[data-token]"), (piece) => piece.dataset.token);
  for (const { maps } of passes) {
    if (maps.high) maps.sum = maps.attention.map((row, y) => row.map((weight, x) => weight + maps.high[y][x]));
  }

  function drawMaps() {
    const pass = part.selectedIndex;
    const { maps, tokens } = passes[pass];
    const columns = shownColumns(maps, brief.checked);
    const rows = steps.flatMap((each, step) => (each.pass === pass ? [{ word: each.word, step }] : []));
    const labels = columns.map((column) => (column === null ? "…" : words[tokens[column]]));
    for (const figure of root.querySelectorAll("[data-map]")) {
      const weights = maps[figure.dataset.map].map((row) => columns.map((column) => row[column] ?? null));
      drawMap(figure, weights, rows, labels, (step, word, weight) =>
        onCell(step, weight === null ? {} : { [`Weight on “${word}”`]: (weight / 1000).toFixed(3) }),
      );
    }
  }

  // Shades the source by one step's attention, and gives its most attended piece.
  function shade(number) {
    const { pass } = steps[number];
    const { maps, tokens } = passes[pass];
    const row = (maps.sum ?? maps.attention)?.[number - steps.findIndex((step) => step.pass === pass)] ?? [];
    const highest = Math.max(...row);
    row.forEach((weight, column) => {
      for (const piece of weight ? sourceTokens[tokens[column]] : []) {
        piece.classList.add("attended");
        piece.style.setProperty("--weight", Math.sqrt(weight / Math.max(STRONG, highest)));
      }
    });
    return sourceTokens[tokens[row.indexOf(highest)]]?.[0];
  }

  function turnTo(number) {
    if (!part || !steps[number] || part.selectedIndex === steps[number].pass) return;
    part.selectedIndex = steps[number].pass;
    drawMaps();
  }

  if (part) {
    part.onchange = brief.onchange = drawMaps;
    colourScheme.addEventListener("change", drawMaps);
    drawMaps();
  }
  return { shade, turnTo };
}
