// Ties the summary, the source and the reasons to the line or the word that is pointed at.

const percent = (share) => `${Math.round(100 * share)}%`;

// The readout's heading, explanation and figures for one sentence of the source.
function verdictOn(number, { ratings, outcomes, picks }) {
  const [outcome, score, left, content, standing, doubt] = ratings[number];
  const [label, meaning] = outcomes[outcome];
  const facts = { Score: score.toFixed(1), Content: content.toFixed(2) };
  if (standing < 1) facts["On topic"] = percent(standing);
  if (doubt) facts.Doubt = percent(doubt);
  if (!picks[number]) return [`${label}.`, meaning, content ? { ...facts, "Score after the summary": left.toFixed(1) } : {}];
  const [order, then, unsaid, claim] = picks[number];
  const why = claim ? `Whatever its score, it is kept as ${claim}.` : meaning;
  return [`Choice ${order}.`, why, { ...facts, "Score when chosen": then.toFixed(1), "Then unsaid": percent(unsaid) }];
}

function explain(root) {
  const one = (selector) => root.querySelector(selector);
  const all = (selector) => [...root.querySelectorAll(selector)];
  const data = JSON.parse(one("script").textContent);
  const [summary, source, readout, back] = [one(".summary"), one(".source"), one(".readout"), one(".back")];
  const units = all(".summary .unit"); // the lines of a chosen summary, or the words of a written one
  const replay = replayOf(root, data, chooseStep);

  function light(...pieces) {
    for (const lit of all(".linked, .chosen, .attended")) lit.classList.remove("linked", "chosen", "attended");
    for (const piece of pieces) piece.classList.add("linked");
  }

  const linkedTo = (piece) => piece?.dataset.link?.split(" ").flatMap((link) => all(`[data-link~="${link}"]`)) ?? [];

  function tell(subject, meaning, facts) {
    for (const other of document.querySelectorAll(".readout")) other.hidden = other !== readout;
    one(".facts").replaceChildren(
      element("span", "", element("b", "subject", subject), meaning && ` ${meaning}`),
      ...Object.entries(facts).map(([name, value]) => element("span", "figure", `${name} `, element("b", "", value))),
    );
  }

  // A step such as the end has no word, and a model that was not replayed has no steps.
  function chooseWord(word, number, more = {}) {
    const step = data.steps[number];
    light(...linkedTo(word));
    for (const chosen of [word, ...all(`[data-step="${number}"]`)]) chosen?.classList.add("chosen");
    const peak = step && replay.shade(number);
    const origin = word?.dataset.unsupported ? "not in the source" : word?.dataset.link ? "copied" : "generated";
    const facts = { ...more, ...(step?.placeholder && { "Written as": step.placeholder }), ...step?.facts };
    tell(step?.word ?? word.textContent, word ? origin : "", facts);
    for (const value of readout.querySelectorAll("b")) value.lang = root.dataset.language;
    return peak?.matches(".linked") ? peak : (source.querySelector(".linked") ?? peak);
  }

  function chooseStep(step, more) {
    reveal(source, chooseWord(summary.querySelector(`[data-step="${step}"]`), Number(step), more));
  }

  // Lights all that belongs to an element, and gives its place in the source.
  function choose(target) {
    const { sentence, step } = target.dataset;
    if (sentence) {
      light(...all(`[data-sentence="${sentence}"]`));
      tell(...verdictOn(sentence, data));
    } else if (target.matches(".word")) {
      replay.turnTo(Number(step)); // Only the summary turns the maps: that moves what lies below them.
      return chooseWord(target, Number(step));
    } else {
      light(...linkedTo(target));
      if (target.matches(".unit")) tell("From the source", "", {});
    }
    return source.querySelector(".linked");
  }

  // As `choose`, and the page follows if the source is off the screen.
  function visit(target) {
    const place = choose(target) ?? source.querySelector("[data-link], [data-read]");
    if (!place || source.contains(target)) return;
    place.closest(".fold")?.setAttribute("open", "");
    reveal(source, place);
    const left = target.getBoundingClientRect().top;
    if (!bringIntoView(place)) return;
    back.hidden = false;
    back.onclick = () => {
      scrollBy(0, target.getBoundingClientRect().top - left);
      target.focus({ preventScroll: true });
      back.hidden = true;
    };
  }

  const POINTED = ".unit, [data-sentence], .source [data-link]";
  // Not on entering: scrolling would then choose whatever passes under a resting pointer.
  let pointed;
  root.onpointermove = root.onpointerdown = ({ target, pointerType }) => {
    const [found, stepped] = [target.closest(POINTED), target.closest("[data-step]")];
    if ((found ?? stepped) === pointed || (found && pointerType === "touch")) return;
    pointed = found ?? stepped;
    if (found && source.contains(found)) choose(found);
    else if (found) reveal(source, choose(found));
    else if (stepped) chooseStep(stepped.dataset.step);
  };
  root.onclick = ({ target }) => {
    if (target.closest(POINTED) && getSelection().isCollapsed) visit(target.closest(POINTED));
  };
  root.addEventListener("focusin", ({ target }) => {
    if (!target.matches(POINTED) || !target.matches(":focus-visible")) return;
    reveal(source, choose(target));
    reveal(one(".chart"), one(".chart .chosen"));
  });

  // The summary is one stop for the tab key, however many lines or words it has.
  units[0].tabIndex = 0;
  root.onkeydown = (event) => {
    const { key, target } = event;
    const at = units.indexOf(target);
    const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: units.length - 1 };
    if (key === "Escape") readout.hidden = true;
    else if (key === "Enter" && target.matches(POINTED)) visit(target);
    else if (at >= 0 && units[moves[key]] && !event.altKey && !event.metaKey) {
      event.preventDefault();
      [target.tabIndex, units[moves[key]].tabIndex] = [-1, 0];
      units[moves[key]].focus();
    }
  };

  one(".close").onclick = () => (readout.hidden = true);
  root.onpointerleave = ({ pointerType }) => {
    if (pointerType === "mouse" && back.hidden) [readout.hidden, pointed] = [true, null];
  };
  copyOnClick(one(".copy"), () => root.dataset.text);
  one(".download").onclick = () => download("summary.txt", "text/plain", `${root.dataset.text}\n`);
  reveal(source, source.querySelector("[data-link]"));
}

document.querySelectorAll(".explanation").forEach(explain);
