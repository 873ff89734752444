"""Traces and pages of summaries that a test dictates, so that nothing depends on what a model would write."""

import json
from dataclasses import replace
from html.parser import HTMLParser

import tiny

from gistill import Summarizer, Summary
from gistill.summarizing.own_writer import OwnWriter
from gistill.summarizing.source import Source
from gistill.summarizing.summary import find_spans
from gistill.summarizing.trace import trace

STORY = "The ferry starts in spring. Gulls sat on the pier. It carries 180 people and 24 cars."
SHORT = "The ferry starts in spring.\nIt takes 24 cars."
HOSTILE = (
    '🙂𠮷 A <script>document.title="ran"</script> tag & {{ 7*7 }} came first 👩‍👩‍👧. '
    "Then <!-- </script><img src=x> the ferry left Zürich."
)


def summarizer(preset="gign", size="small", changes=(), script="Latin"):
    model = tiny.model(preset, size, changes, words=["the", "ferry", ".", "<number>", "in", *tiny.KNOWN])
    model.vocabulary = replace(model.vocabulary, script=script)
    return Summarizer(OwnWriter(model), "tiny")


def dictated(writer, documents, text, read_sentences=slice(None), **fields):
    source = Source(documents)
    window = [(each.document, each.start, each.end) for each in source.sentences[read_sentences]]
    return trace(writer, documents, Summary(text, find_spans(text, source), window=window, **fields))


class Page(HTMLParser):
    """Each stretch of text with the tags and attributes around it."""

    def __init__(self, html):
        super().__init__()
        self.open, self.found, self.tags = [], [], []
        self.feed(html.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(element := {"tag": tag, **dict(attributes)})
        if tag not in ("meta", "link", "input"):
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
            if any(each.get("class") == within for each in around)
            and having in around[-1]
            and (value is None or str(value) in around[-1][having].split())
        )

    @property
    def data(self):
        return next(json.loads(text) for text, around in self.found if around and "json" in around[-1].get("type", ""))
