// The form's controls as the fields of a request.

const MOST_KEYWORDS = 100;

function wholeNumber(input, most, what, place) {
  const value = Number(input.value);
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new Problem(`${what} must be a whole number from 1 to ${most.toLocaleString("en")}.`, place);
}

function length() {
  const unit = fields.unit.value;
  if (!unit) return {};
  if (unit !== "ratio") return { [unit]: wholeNumber(fields.amount, MAX_CHARS, "The length", "length") };
  const share = Number(fields.amount.value);
  if (share > 0 && share <= 100) return { ratio: share / 100 };
  throw new Problem("The length must be above 0 and at most 100 per cent.", "length");
}

function chosenOptions() {
  const options = { model: fields.model.value, ...length() };
  const focus = fields.focus.value.trim().toWellFormed();
  if (focus && !/[\p{L}\p{N}]/u.test(focus)) throw new Problem("Name a topic in words, such as “the budget”.", "focus");
  if (focus) options.focus = focus;
  if (fields.way.value) options[fields.way.value] = true;
  for (const name of ["by_section", "plain"]) if (fields[name].checked) options[name] = true;
  if (fields.with_keywords.checked) options.keywords = wholeNumber(fields.keywords, MOST_KEYWORDS, "The number of keywords", "keywords");
  const { beam } = fields;
  if (beam.value || beam.validity.badInput) options.beam = wholeNumber(beam, Number(beam.max), "The beam width", "beam");
  return options;
}

function showOptions() {
  fields.amount.hidden = !fields.unit.value;
  fields.keywords.hidden = !fields.with_keywords.checked;
}

fields.unit.onchange = () => (fields.amount.value = fields.unit.selectedOptions[0].dataset.usual ?? "");
