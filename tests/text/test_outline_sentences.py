import textwrap

import pytest
from text.outlines import texts

from gistill.text.blocks import Part
from gistill.text.outline import outline

SPEECH = (
    "so today we are going to look at the way that a bridge is painted and why it takes such a long time "
    "the crew starts at one end of the deck with a wire brush and they work their way along to the other "
    "but by the time they get there the salt has eaten into the first coat so they have to start again "
) * 30


@pytest.mark.parametrize("text", [SPEECH, textwrap.fill(SPEECH, 38), textwrap.fill(SPEECH, 38).replace("\n", "\n\n")])
def test_speech_without_punctuation_comes_in_pieces(text):
    pieces = [piece.split() for piece in texts(text)]
    assert [word for piece in pieces for word in piece] == SPEECH.split()
    assert all(12 <= len(piece) <= 35 for piece in pieces)
    assert not {piece[-1] for piece in pieces} & {"a", "the", "at", "of", "to", "with", "into", "by", "and", "but"}
    assert sum(piece[0] in ("so", "but", "and", "they") for piece in pieces) > 0.8 * len(pieces)


def test_chinese_without_punctuation_comes_in_pieces():
    speech = "今天我们来看一下这座大桥是怎么维修的工人从桥的一头开始除锈"
    speech += "然后一直刷到另外一头但是海风很快又把油漆吹坏了所以他们只好从头再来"
    pieces = texts(speech * 20)
    assert "".join(pieces) == speech * 20
    assert all(
        20 <= len(piece) <= 63 and piece.startswith(("今天", "然后", "但是", "所以", "我们")) for piece in pieces
    )
    assert all(piece.endswith(("大桥", "维修", "工程")) for piece in texts("大桥维修工程" * 50))


def test_a_long_sentence_stays_whole():
    sentence = "It holds " + "that the bridge is old, " * 24 + "and that it must go."
    assert texts(sentence) == [sentence]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "The bridge is old. |Dr. Li shut it."),
        ("fr", "M. Dupont est sur le pont. |« Pourquoi ? » demande-t-il. |Il est fermé !"),
        ("de", "Die Brücke ist am 3. Oktober gefallen, d.h. zu früh. |Sie wird ca. 4 Mio. Euro kosten."),
        ("es", "El Sr. Ruiz cerró el puente de la ciudad. |¿Por qué? |No se sabe."),
        ("ru", "Мост на ул. Ленина закрыт, т.е. проезда нет. |Это не навсегда."),
        ("ja", "「橋は古い。」と市長は言った。|工事は五月に始まる。"),
        ("ar", "أغلق الجسر في المدينة، وهو قديم. |متى يفتح؟ |لا أحد يعرف."),
        ("hi", "पुल बंद है। |काम मई में शुरू होगा।"),
        ("el", "Γιατί έκλεισε η γέφυρα; |Είναι παλιά. |Θα ανοίξει τον Μάιο."),
        ("ko", "다리가 닫혔습니다. |공사는 5월에 시작됩니다."),
        ("th", "สะพานข้ามแม่น้ำถูกปิดตั้งแต่เดือนมีนาคมที่ผ่านมาเพราะมีรอยร้าว |การซ่อมแซมจะเริ่มขึ้นในเดือนพฤษภาคมและใช้เวลา 2 ปีจึงจะเสร็จ"),
        ("zh", "大桥今天关闭了。|维修将在五月开始，预计需要两年。|Dr. Li shut it, e.g. for rust. |It is old."),
        ("en", "Dr. Li shut the bridge that is in the port. |It is old and it leans to the east. |桥关了。|五月修。"),
        ("und", "12 345."),
    ],
)
def test_each_language_is_split_by_its_rules(language, marked):
    found = outline(Part(marked.replace("|", "")))
    assert found.language == language
    assert [sentence.text for sentence in found.sentences] == [part.strip() for part in marked.split("|")]
