// What is summarized: the pasted text, which nothing overwrites, and the listed files.

const files = [];
const ADDRESS = /^[<"“(]?([a-z]+:\/\/\S+|www\.\S+|([\w-]+\.)+([a-z]{2,}[/?]\S*|com|org|net|edu|gov|io|cn|uk))$/i;
const NOT_TEXT = {
  image: "This is a picture, and Gistill reads only text. If it shows words, copy them out with text recognition (OCR) and paste them.",
  audio: "This is a recording, and Gistill reads only text. Give it the transcript.",
  video: "This is a video, and Gistill reads only text. Give it the subtitles or the transcript.",
};

class ListedFile {
  parts = []; // of the text that is shown; none while it is being read, or if it cannot be
  reading = Promise.resolve();

  constructor(name, onChange) {
    this.name = name;
    this.item = document.getElementById("file").content.firstElementChild.cloneNode(true);
    const one = (this.one = (selector) => this.item.querySelector(selector));
    one(".name").textContent = name;
    one(".remove").ariaLabel = `Remove ${name}`;
    one(".remove").onclick = () => {
      this.stop?.abort();
      files.splice(files.indexOf(this), 1);
      this.item.remove();
      onChange();
    };
    one(".table").oninput = () => {
      this.read();
      onChange();
    };
    form.querySelector(".files").append(this.item);
    files.push(this);
  }

  get label() {
    return this.one(".table").hidden ? this.name : `${this.name}, row ${this.one(".row").value}`;
  }

  // `reading` is replaced before anything is awaited, so a summary that is asked for next waits for this text.
  read(file) {
    this.stop?.abort();
    const { signal } = (this.stop = new AbortController());
    this.show({ size: "Reading…" });
    this.reading = this.fetch(file, signal)
      .catch((problem) => ({ error: problem.message }))
      .then((found) => signal.aborted || this.show(found));
  }

  async fetch(file, signal) {
    const query = new URLSearchParams({ name: this.name.replace(/[/\\]/g, "-") });
    if (file) {
      const refusal = NOT_TEXT[file.type.split("/")[0]];
      if (refusal) throw new Problem(refusal);
      if (file.size > MAX_BYTES) throw overLimit("This file");
      // A copy, since a file that changes on the disk can no longer be sent.
      const bytes = await file.arrayBuffer().catch(() => {
        throw new Problem("This cannot be opened. If it is a folder, drop the files that are in it.");
      });
      this.content = new Blob([bytes]);
    } else {
      query.set("row", wholeNumber(this.one(".row"), this.rows, "The row"));
      if (this.one(".column").value) query.set("column", this.one(".column").value);
    }
    const found = JSON.parse(await post(`page/read?${query}`, this.content, signal));
    if (file && found.table) this.offer(found.table);
    if (found.table && !found.table.column) return { error: "Choose the column that holds the text." };
    const reworded = found.error?.startsWith(this.name) ? found.error.slice(this.name.length).replace(/^(:\d+)?: */, "") : found.error;
    return { ...found, error: reworded && new Problem(reworded).message };
  }

  offer({ columns, column, rows }) {
    const choices = columns.map((name) => new Option(name, name, false, name === column));
    this.one(".column").replaceChildren(...(column ? [] : [new Option("Choose…", "")]), ...choices);
    Object.assign(this.one(".row"), { min: 1, max: (this.rows = rows) });
    this.one(".row-count").textContent = `of ${rows.toLocaleString("en")}`;
    this.one(".table").hidden = false;
  }

  show({ parts = [], notices = [], error = "", size = "" }) {
    const text = parts.map((part) => part.text).join(" ");
    this.parts = parts;
    this.one(".size").textContent = text ? counted(text.length, "character") : size;
    this.one(".preview").textContent = text.slice(0, 300);
    this.one(".note").textContent = notices.join(" ");
    this.one(".problem").textContent = error;
  }
}

function pastedText() {
  const text = fields.text.value.toWellFormed();
  if (!text.trim()) throw new Problem("Paste a text or choose a file first.", "text");
  if (text.trim().split(/\s+/, 50).every((word) => ADDRESS.test(word))) {
    throw new Problem(
      "This is a web address, and this page does not open those. Open it and paste its text here, or save the page and drop the file.",
      "text",
    );
  }
  return { label: "", parts: [{ text }] };
}

// The texts as they are now shown. A file that cannot be read says so itself, and is left out.
function chosenSources() {
  const read = files.filter((file) => file.parts.length).map(({ label, parts }) => ({ label, parts }));
  const withText = fields.text.value.trim() && (fields.with_text.checked || !read.length);
  return [...(withText || !files.length ? [pastedText()] : []), ...read];
}

function showSources() {
  const hasText = Boolean(fields.text.value.trim());
  form.querySelector(".with-text").hidden = !(hasText && files.length);
  form.querySelector(".several").hidden = files.length + (hasText && fields.with_text.checked) < 2;
  fields.text.rows = files.length && !hasText ? 2 : 5;
}
