// Ties the summary, the source, the heat maps and the gist chart to the word that is pointed at.

const colourScheme = matchMedia("(prefers-color-scheme: dark)");

// Scrolls one pane, and never the page under the pointer.
function reveal(pane, target) {
  if (!pane || !target) return;
  const [outer, inner] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 2;
}

function explain(root) {
  const one = (selector) => root.querySelector(selector);
  const all = (selector) => [...root.querySelectorAll(selector)];
  const { words, passes, steps } = JSON.parse(one("script").textContent);
  const [summary, source, readout] = [one(".summary"), one(".source"), one(".readout")];
  const [part, brief] = [one("[name=part]"), one("[name=brief]")];
  const summaryWords = all(".summary .word");
  const sourceTokens = Object.groupBy(all("[data-token]"), (piece) => piece.dataset.token);
  const firstStep = (pass) => steps.findIndex((step) => step.pass === pass);
  for (const { maps } of passes) {
    if (maps.high) maps.sum = maps.attention.map((row, y) => row.map((weight, x) => weight + maps.high[y][x]));
  }

  function drawMaps() {
    const pass = part.selectedIndex;
    const { maps, tokens } = passes[pass];
    const columns = shownColumns(maps, brief.checked);
    const rows = steps.flatMap((each, step) => (each.pass === pass ? [{ word: each.word, step }] : []));
    const labels = columns.map((column) => (column === null ? "…" : words[tokens[column]]));
    for (const figure of all("[data-map]")) {
      const weights = maps[figure.dataset.map].map((row) => columns.map((column) => row[column] ?? null));
      drawMap(figure, weights, rows, labels, (step, word, weight) =>
        chooseStep(step, weight === null ? {} : { [`Weight on “${word}”`]: (weight / 1000).toFixed(3) }),
      );
    }
  }

  // Shades the source by one step's attention, and gives its most attended piece.
  function shade(number) {
    const { pass } = steps[number];
    const { maps, tokens } = passes[pass];
    const row = (maps.sum ?? maps.attention)?.[number - firstStep(pass)] ?? [];
    const highest = Math.max(...row);
    row.forEach((weight, column) => {
      for (const piece of weight ? sourceTokens[tokens[column]] : []) {
        piece.classList.add("attended");
        piece.style.setProperty("--weight", Math.sqrt(weight / Math.max(STRONG, highest)));
      }
    });
    return sourceTokens[tokens[row.indexOf(highest)]]?.[0];
  }

  function light(links) {
    for (const lit of all(".linked, .chosen, .attended")) lit.classList.remove("linked", "chosen", "attended");
    for (const link of links?.split(" ") ?? []) {
      for (const piece of all(`[data-link~="${link}"]`)) piece.classList.add("linked");
    }
  }

  // A step such as the end has no word, and a model that was not replayed has no steps.
  function choose(word, number, more = {}) {
    const step = steps[number];
    light(word?.dataset.link);
    for (const chosen of [word, ...all(`[data-step="${number}"]`)]) chosen?.classList.add("chosen");
    const peak = step && shade(number);
    reveal(source, peak?.matches(".linked") ? peak : (source.querySelector(".linked") ?? peak));
    const origin = word?.dataset.unsupported ? "not in the source" : word?.dataset.link ? "copied" : "generated";
    const facts = { ...more, ...(step?.placeholder && { "Written as": step.placeholder }), ...step?.facts };
    readout.replaceChildren(
      element("span", "", element("b", "subject", step?.word ?? word.textContent), word ? ` ${origin}` : ""),
      ...Object.entries(facts).map(([name, value]) => element("span", "", `${name} `, element("b", "", value))),
    );
    for (const value of readout.querySelectorAll("b")) value.lang = root.dataset.language;
  }

  const chooseStep = (step, more) => choose(summary.querySelector(`[data-step="${step}"]`), Number(step), more);

  // Only the summary turns the maps to another part: that moves what lies below them.
  function chooseWord(word) {
    const number = Number(word.dataset.step);
    if (part && steps[number] && part.selectedIndex !== steps[number].pass) {
      part.selectedIndex = steps[number].pass;
      drawMaps();
    }
    choose(word, number);
  }

  root.onpointerover = ({ target }) => {
    const stepped = target.closest("[data-step]");
    if (target.matches(".word")) chooseWord(target);
    else if (stepped) chooseStep(stepped.dataset.step);
    else if (target.matches(".source [data-link]")) {
      light(target.dataset.link);
      reveal(summary, summary.querySelector(".linked"));
    }
  };

  // The summary is one stop for the tab key, however many words it has.
  summaryWords[0].tabIndex = 0;
  summary.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".word")) return;
    for (const word of summaryWords) word.tabIndex = word === target ? 0 : -1;
    chooseWord(target);
    reveal(one(".chart"), one(".chart .chosen"));
  });
  summary.onkeydown = (event) => {
    const at = summaryWords.indexOf(event.target);
    const next = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: summaryWords.length - 1 }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    summaryWords[next]?.focus();
  };

  colourScheme.onchange = part && drawMaps;
  if (part) {
    part.onchange = brief.onchange = drawMaps;
    drawMaps();
  }
  reveal(source, source.querySelector("[data-link]"));
}

document.querySelectorAll(".explanation").forEach(explain);
