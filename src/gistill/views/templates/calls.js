// Asking the server, and telling the reader what went wrong beside the field that it is about.

const form = document.querySelector("form");
const fields = form.elements;
const [MAX_BYTES, MAX_CHARS] = [form.dataset.maxBytes, form.dataset.maxChars].map(Number);

// For each field of the API, what the page calls it and where its problems are shown.
const OPTIONS = {
  sentences: ["a length in sentences", "length"],
  ratio: ["a length in per cent", "length"],
  max_words: ["a length in words", "length"],
  max_chars: ["a length in characters", "length"],
  extractive: ["“Key sentences”", "way"],
  headline: ["“Headline”", "way"],
  abstractive: ["“In its own words”", "way"],
  focus: ["“Focus”", "focus"],
  by_section: ["“By section”", "by_section"],
  keywords: ["“Keywords”", "keywords"],
  model: ["“Model”", "model"],
  plain: ["“Plain decoding”", "plain"],
  beam: ["“Beam width”", "beam"],
};
const OPTION = new RegExp(`"(${Object.keys(OPTIONS).join("|")})"`, "g");

// A message in the reader's words. Without a place, it is about the text that was sent.
class Problem extends Error {
  constructor(message, place) {
    super(message.replace(/^./, (first) => first.toUpperCase()));
    this.place = place;
  }

  static fromServer(message, request = {}) {
    let place;
    const worded = message.replace(/^the input: /, "").replace(OPTION, (quoted, name) => {
      if (name === request.focus && name !== "focus") return quoted; // The reader's own word.
      if (name in request && name !== "model") place ??= OPTIONS[name][1];
      return OPTIONS[name][0];
    });
    return new Problem(worded, place);
  }

  show(fallback = "general") {
    const line = document.getElementById(`${this.place ?? fallback}-problem`);
    line.textContent = this.message;
    line.closest("details")?.setAttribute("open", "");
    line.scrollIntoView({ block: "nearest" });
  }
}

const overLimit = (what) => new Problem(`${what} is over this server's limit of ${MAX_BYTES / 1e6} MB. Split it into parts.`);

// Sends bytes as they are, and anything else as JSON.
async function post(path, content, signal) {
  const isFile = content instanceof Blob;
  const body = isFile ? content : new Blob([JSON.stringify(content)], { type: "application/json" });
  if (body.size > MAX_BYTES) throw overLimit("This text");
  let response, answer;
  try {
    response = await fetch(path, { method: "POST", body, signal });
    answer = response.ok ? await response.text() : (await response.json()).error;
  } catch {
    throw new Problem("The server does not answer. Start gistill serve again; nothing here is lost.", "general");
  }
  if (!response.ok) throw Problem.fromServer(answer, isFile ? {} : content);
  return answer;
}
