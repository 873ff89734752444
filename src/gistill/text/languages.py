"""Which language a text is in, from its script and its commonest words."""

from gistill.text.scripts import script_of

_OF_SCRIPT = {"Chinese": "zh", "Japanese": "ja", "Greek": "el", "Hebrew": "he", "Thai": "th", "Hangul": "ko"}
# Where languages tie, the earlier one wins.
_COMMONEST = {
    "Latin": {
        "en": "the of and to in is that was for it with a i you we he she on are have this be at by not will from as",
        "fr": "le la les de des du et est un une que qui dans pour pas sur au il elle nous vous en a à ce avec sont",
        "de": "der die das und ist nicht ein eine den dem mit von zu sich auf für im ich wir in es des auch wird am",
        "es": "el la los las de del y que en un una es por con para se no su al lo a como más pero fue está",
        "pt": "o a os as de do da dos das e que em um uma é não para com no na por se ao mais foi",
        "it": "il lo la gli le di del della e che è un una per non con in sono si a ha nel alla da più",
        "nl": "de het een en van is dat niet op te met voor zijn in ik we er ook aan wordt naar heeft",
        "pl": "i w z na się nie że jest do to o jak ale po od przez dla są oraz który",
        "sv": "och att det som är en på för med av inte den till har jag ett i om de var",
        "da": "og at det som er en på for med af ikke den til har jeg et i om de var",
        "tr": "ve bir bu da de için ile çok daha olarak olan gibi en ama değil sonra kadar",
        "id": "yang dan di dengan untuk tidak ini itu dari dalam akan pada adalah ke juga",
        "vi": "và của là có không được trong cho một những các với này người đã",
    },
    "Cyrillic": {
        "ru": "и в не на что с это как по он она но из к от был для его мы за",
        "uk": "і в не на що з це як по він вона але із до від був для його ми за та у",
        "bg": "и в не на че с това като по той тя но от да се е са за ще",
    },
    "Arabic": {
        "ar": "في من على إلى أن عن مع هذا التي الذي",
        "fa": "در به از که این را با است برای آن",
        "ur": "کے میں کی ہے اور سے کا کو نے ہیں",
    },
    "Devanagari": {"hi": "है के में की और से का को ने हैं", "mr": "आहे आणि या ते हे की आहेत होते मध्ये"},
}
_WORDS = {
    script: {language: frozenset(words.split()) for language, words in languages.items()}
    for script, languages in _COMMONEST.items()
}
_SAMPLES, _SAMPLE_CHARS = 5, 120


def language_of(text: str) -> str:
    """The ISO 639-1 code of the language of most words, or "und"."""
    if len(text) > _SAMPLES * _SAMPLE_CHARS:
        stride = len(text) // _SAMPLES
        text = " ".join(text[at * stride : at * stride + _SAMPLE_CHARS] for at in range(_SAMPLES))
    script = (
        "Latin" if text.isascii() or len(text.encode("ascii", "ignore")) > 0.9 * len(text) else script_of(text) or ""
    )
    if script not in _WORDS:
        return _OF_SCRIPT.get(script, "und")
    words = set(text.lower().split())
    if len(words & _WORDS["Latin"]["en"]) > 12:
        return "en"
    counts = {language: len(common & words) for language, common in _WORDS[script].items()}
    best = max(counts, key=counts.__getitem__)
    # A long text in a language that is not listed still has an "a" or an "on" by chance.
    return best if script != "Latin" or counts[best] > len(words) // 25 else "und"


def is_wordy(line: str) -> bool:
    """Whether a line has the share of small words that running text has, and rows of cells lack."""
    words = line.lower().split()
    small = max(sum(map(common.__contains__, words)) for common in _WORDS["Latin"].values())
    return small >= 2 and small * 5 >= len(words)
