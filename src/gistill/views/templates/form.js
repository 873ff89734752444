// The server's form: reads a file into the text box, and shows the explanation that the server makes of the text.

const form = document.querySelector("form");
const fields = form.elements;
const [progress, problem, save, tableFields] = ["[role=status]", "[role=alert]", "a", ".table"].map((selector) =>
  form.querySelector(selector),
);
const result = document.getElementById("result");
let lastFile;
let running;

// A newer request replaces an older one, so that a late answer cannot land on the wrong text.
async function ask(notice, path, type, body, use) {
  running?.abort();
  const { signal } = (running = new AbortController());
  [progress.textContent, problem.textContent, save.hidden] = [notice, "", true];
  result.replaceChildren();
  try {
    const limit = Number(form.dataset.maxBytes);
    if (body.size > limit) throw new Error(`That is over the limit of ${limit.toLocaleString("en")} bytes. Split it.`);
    const response = await fetch(path, { method: "POST", headers: { "Content-Type": type }, body, signal }).catch(() => {
      throw new Error("The server does not answer. Is gistill serve still running?");
    });
    if (!response.ok) throw new Error((await response.json()).error);
    progress.textContent = use(await response.text());
  } catch (error) {
    if (!signal.aborted) [progress.textContent, problem.textContent] = ["", error.message];
  }
}

function summarize() {
  const request = { text: fields.text.value, model: fields.model.value };
  if (fields.limit.value) request[fields.unit.value] = Number(fields.limit.value);
  if (fields.manner.value) request[fields.manner.value] = true;
  ask("Summarizing…", "explain", "application/json", new Blob([JSON.stringify(request)]), (page) => {
    result.replaceChildren(new DOMParser().parseFromString(page, "text/html").querySelector(".explanation"));
    explain(result.firstChild);
    URL.revokeObjectURL(save.href);
    [save.href, save.hidden] = [URL.createObjectURL(new Blob([page], { type: "text/html" })), false];
    return "Done.";
  });
}

async function read() {
  const query = new URLSearchParams({ name: lastFile.name });
  for (const name of ["row", "column"]) if (fields[name].value) query.set(name, fields[name].value);
  let text;
  await ask(`Reading ${lastFile.name}…`, `read?${query}`, "application/octet-stream", lastFile, (answer) => {
    fields.text.value = text = JSON.parse(answer).text;
    return "";
  });
  if (text) form.requestSubmit();
  else if (/"(row|column)"/.test(problem.textContent)) tableFields.hidden = false;
}

function take(file) {
  if (!file) return;
  [lastFile, tableFields.hidden] = [file, true];
  fields.row.value = fields.column.value = fields.file.value = "";
  read();
}

form.onsubmit = (event) => {
  event.preventDefault();
  summarize();
};
fields.text.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
fields.file.onchange = () => take(fields.file.files[0]);
tableFields.onchange = read;
// Enter would submit the text of the row before.
tableFields.onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  read();
};
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dropping", type === "dragover");
    if (type === "drop") take(event.dataTransfer.files[0]);
  });
}
