// What all the scripts need of the document.

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Scrolls one pane, and never the page under the pointer.
function reveal(pane, target) {
  if (!pane || !target) return;
  const [outer, inner] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  const above = Math.max(0, (outer.height - inner.height) / 3);
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - above;
  if (inner.left < outer.left || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 2;
}

// Scrolls the page if it has to, and tells whether it did. The bottom of the window is left to the readout.
function bringIntoView(target) {
  const { top, bottom } = target.getBoundingClientRect();
  const isHidden = top < 0 || bottom > innerHeight - 130;
  if (isHidden) scrollBy(0, top - innerHeight / 4);
  return isHidden;
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(element("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The clipboard API is missing where a page comes from another machine without TLS. This way works everywhere.
function copyOnClick(button, text) {
  const label = button.textContent;
  button.onclick = () => {
    const box = Object.assign(element("textarea", "unseen"), { value: text(), readOnly: true });
    button.after(box);
    box.select();
    button.textContent = document.execCommand("copy") ? "Copied" : "Not allowed";
    box.remove();
    button.focus();
    setTimeout(() => (button.textContent = label), 1500);
  };
}
