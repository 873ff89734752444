// The server's page: asks for summaries, shows them, and keeps the reader's work through a reload.

const [result, earlier, progress] = ["#result", ".earlier", "[role=status]"].map((selector) => document.querySelector(selector));
const PASTED = "Pasted text";
const EARLIER_KEPT = 10;
let running;
let shown = { about: "", answers: [] }; // an answer is a label, with a page or an error
let past = [];

function refresh() {
  showOptions();
  showSources();
}

// One request for each summary.
function jobsFor(sources) {
  const named = ({ label, parts }) => parts.map((part) => ({ ...part, name: label || (files.length ? PASTED : "") }));
  if (sources.length > 1 && fields.several.value === "together") return [{ label: "", text: sources.flatMap(named) }];
  return sources.map((source) => ({ label: source.label || PASTED, text: named(source) }));
}

// A newer request replaces an older one, so that a late answer cannot land on the wrong text.
// A quiet one, which the reader did not ask for, does nothing where no file can be summarized.
async function summarize({ isQuiet = false, scrolls = false } = {}) {
  running?.abort();
  const { signal } = (running = new AbortController());
  for (const line of form.querySelectorAll(".problem[id]")) line.textContent = "";
  result.ariaBusy = true;
  try {
    const options = chosenOptions();
    await Promise.all(files.map((file) => file.reading));
    if (signal.aborted || (isQuiet && !files.some((file) => file.parts.length))) return;
    const sources = chosenSources();
    if (!sources.length) throw new Problem("There is no text to summarize yet. See the message on the file.", "general");
    const jobs = jobsFor(sources);
    const answers = [];
    for (const { label, text } of jobs) {
      progress.textContent = jobs.length > 1 ? `Summarizing ${answers.length + 1} of ${jobs.length}…` : "Summarizing…";
      if (options.abstractive || options.headline) progress.append(" The first time, a model may be downloaded.");
      try {
        answers.push({ label, page: await post("explain", { ...options, text }, signal) });
      } catch (problem) {
        if (jobs.length === 1 || problem.place === "general") throw problem;
        answers.push({ label, error: problem.message });
      }
    }
    if (signal.aborted) return;
    show({ about: sources.map(({ label, parts }) => label || `${PASTED}: ${parts[0].text.trim().slice(0, 40)}…`).join("; "), answers });
    if (scrolls) result.querySelector(".card").scrollIntoView({ block: "nearest" });
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    if (!signal.aborted) problem.show(files.length ? "general" : "text");
  } finally {
    if (!signal.aborted) [progress.textContent, result.ariaBusy] = ["", false];
  }
}

function actionsFor(text) {
  const [copy, save] = ["Copy", "Download"].map((label) => element("button", "", label));
  copyOnClick(copy, text);
  save.onclick = () => download("summaries.txt", "text/plain", `${text()}\n`);
  return element("span", "actions", copy, save);
}

// All the summaries that are shown, each under its name if there are several.
function shownText() {
  const views = [...result.querySelectorAll(".explanation")].map((view) => view.dataset);
  return views.map(({ label, text }) => (shown.answers.length > 1 ? `${label}\n${text}` : text)).join("\n\n");
}

function viewOf({ label, page, error }) {
  if (error) return element("section", "card", element("h3", "", label), element("p", "problem", error));
  const view = new DOMParser().parseFromString(page.slice(page.indexOf("<body>")), "text/html").querySelector(".explanation");
  view.dataset.label = label;
  for (const fold of view.querySelectorAll("details.card")) fold.open = false;
  const save = element("button", "", "Save this view as a page");
  save.onclick = () => download("explanation.html", "text/html", page);
  view.querySelector(".why")?.append(element("p", "actions", save));
  return view;
}

function show(next) {
  if (next.about !== shown.about && shownText()) past = [{ about: shown.about, text: shownText() }, ...past].slice(0, EARLIER_KEPT);
  const wasOpen = result.querySelector(".why[open]");
  shown = next;
  result.replaceChildren(...next.answers.map(viewOf));
  if (wasOpen) for (const why of result.querySelectorAll(".why")) why.open = true;
  if (next.answers.length > 1) result.prepend(element("div", "heading", element("h2", "", `All ${next.answers.length} summaries`), actionsFor(shownText)));
  result.querySelectorAll(".explanation").forEach(explain);
  earlier.hidden = !past.length;
  earlier.lastChild.replaceChildren(
    ...past.flatMap(({ about, text }) => [element("div", "heading", element("h3", "", about), actionsFor(() => text)), element("div", "text", text)]),
  );
}

function filesChanged() {
  refresh();
  summarize({ isQuiet: true });
}

function take(given) {
  if (!given.length) return;
  if (!files.length) fields.with_text.checked = false;
  for (const file of given) new ListedFile(file.name, filesChanged).read(file);
  fields.file.value = "";
  filesChanged();
}

// The tab's own storage, which ends with the tab. The most precious comes first, since not all may fit.
function keep() {
  const controls = [...form.querySelectorAll("[name]:not([type=file], button)")];
  const all = {
    typed: controls.map(({ value, checked }) => [value, checked]),
    past,
    files: files.filter((file) => file.parts.length).map(({ label, parts }) => ({ label, parts })),
    summarized: shown.answers.length > 0,
    shown,
  };
  try {
    sessionStorage.clear();
    for (const [key, value] of Object.entries(all)) {
      sessionStorage.setItem(key, JSON.stringify(value));
      delete all[key];
    }
  } catch {
    // What was not stored is still in `all`.
  }
  return !("typed" in all && fields.text.value) && !("files" in all && files.length);
}

function restore() {
  const kept = (key) => JSON.parse(sessionStorage.getItem(key));
  const controls = form.querySelectorAll("[name]:not([type=file], button)");
  kept("typed")?.forEach(([value, checked], at) => Object.assign(controls[at], { value, checked }));
  if (!fields.model.value) fields.model.selectedIndex = 0;
  past = kept("past") ?? [];
  for (const { label, parts } of kept("files") ?? []) new ListedFile(label, filesChanged).show({ parts });
  refresh();
  if (kept("shown")) show(kept("shown"));
  else if (kept("summarized")) summarize();
}

form.onsubmit = (event) => {
  event.preventDefault();
  summarize({ scrolls: true });
};
fields.text.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
fields.text.oninput = () => {
  fields.with_text.checked = true;
  document.getElementById("text-problem").textContent = "";
  refresh();
};
form.onchange = ({ target }) => {
  if (target === fields.file) return take([...target.files]);
  refresh();
  // A summary that is shown follows the options.
  if (target.name && target !== fields.text && shown.answers.length) summarize();
};
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dropping", type === "dragover");
    if (type === "drop") take([...event.dataTransfer.files]);
  });
}
// A phone may discard a hidden tab without unloading it.
document.onvisibilitychange = keep;
onbeforeunload = (event) => {
  if (!keep()) event.preventDefault();
};
restore();
