"""Traces and pages of summaries that a test dictates, so that nothing depends on what a model would write."""

import json
from dataclasses import replace
from html.parser import HTMLParser

from stories import FERRY, TOWER

from gistill import Summarizer
from gistill.runtime.locating import Models
from gistill.summarizing.results import _copied_spans
from gistill.summarizing.source import Source
from gistill.summarizing.summary import Summary
from gistill.summarizing.trace import trace

STORY = "The ferry starts in spring. Gulls sat on the pier. It carries 180 people and 24 cars."
SHORT = "The ferry starts in spring.\nIt takes 24 cars."
REPORT = f"# The tower\n\n{TOWER}\n\n# The <ferry> & the fog\n\n{FERRY}"
HOSTILE = (
    '🙂𠮷 A <script>document.title="ran"</script> tag & {{ 7*7 }} came first 👩‍👩‍👧. '
    "Then <!-- </script><img src=x> the ferry left Zürich."
)


def summarizer(preset="gign", size="small", changes=(), script="Latin"):
    import tiny  # It brings torch, which most tests of the pages do without.

    model = tiny.model(preset, size, changes, words=["the", "ferry", ".", "<number>", "in", *tiny.KNOWN])
    model.vocabulary = replace(model.vocabulary, script=script)
    return Summarizer(Models(model.writer, "tiny"))


def dictated(writer, documents, text, read_sentences=slice(None), **fields):
    source = Source.of(documents)
    window = [(each.document, each.start, each.end) for each in source.sentences[read_sentences]]
    return trace(writer, documents, Summary(text, _copied_spans(text, source), window=window, made="written", **fields))


def chosen(documents, **options):
    """The trace of what the bundled models choose."""
    bundled = Summarizer.load()
    return trace(bundled, documents, bundled.summarize(documents, **options))


class Page(HTMLParser):
    """Each stretch of text with the tags and attributes around it."""

    def __init__(self, html):
        super().__init__()
        self.open, self.found, self.tags = [], [], []
        self.feed(html.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(element := {"tag": tag, **dict(attributes)})
        if tag not in ("meta", "link", "input", "br"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop()["tag"] == tag

    def handle_data(self, text):
        self.found.append((text, list(self.open)))

    def text(self, within, having="tag", value=None):
        """What stands in elements of the class `within`, directly inside one with that attribute."""
        return "".join(
            text
            for text, around in self.found
            if any(within in each.get("class", "").split() for each in around)
            and having in around[-1]
            and (value is None or str(value) in around[-1][having].split())
        )

    def all(self, within):
        """The text of each element of that class."""
        found = {id(tag): "" for tag in self.tags if within in tag.get("class", "").split()}
        for text, around in self.found:
            for tag in filter(lambda tag: id(tag) in found, around):
                found[id(tag)] += text
        return list(found.values())

    @property
    def summary(self):
        return "\n".join(line for line in self.all("line") if line)

    @property
    def data(self):
        return next(json.loads(text) for text, around in self.found if around and "json" in around[-1].get("type", ""))
