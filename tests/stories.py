"""Invented texts."""

import random

TOWER = """The town of Velmora opened the Orrin Tower on Friday after nine years of building work.
The Orrin Tower is 412 metres tall and has 88 floors, which makes it the highest building on the coast.
Mayor Ilse Varga said the tower would bring 3,000 jobs to Velmora, where the last shipyard closed a decade ago.
Work stopped twice because storms damaged the cranes, and the final cost was double the first estimate.
Some residents have complained that the tower casts a shadow over the old harbour for most of the winter.
The council has promised to pay for new lamps along the quay.
A restaurant on the top floor will open in the spring, and a public viewing deck will follow in the summer.
The architects, who also designed the town's railway station, plan a second tower on the far side of the bay.
Tickets for the opening weekend sold out within an hour.
Local schools will be able to visit for free on Mondays.
Engineers fitted a steel pendulum near the roof to keep the building steady in high winds.
Hotels in the town reported their busiest week in years."""

FERRY = """A ferry carrying 214 passengers ran aground near Skarre Island on Tuesday night in thick fog.
Nobody was hurt, and lifeboats took all the passengers to the mainland before dawn.
The coastguard said the ferry had lost its radar shortly after leaving port.
Salvage crews hope to refloat the ferry at high tide on Thursday.
The ferry company has cancelled all crossings to Skarre Island until the end of the week.
Islanders depend on the service for food, fuel and post.
An inquiry into the grounding will begin next month."""

LIBRARY = (
    "东港市新图书馆周五正式向市民开放，首日接待读者超过8000人次。"
    "新馆位于老码头旁，建筑面积3.2万平方米，藏书120万册，并设有儿童阅览室和24小时自助借还区。"
    "馆长表示，今后每周都将举办免费讲座。"
    "不少市民一早就在门口排队，有人带着孩子从郊区赶来。"
)


def filler(sentences):
    """Dull sentences from one template, all different."""
    things = [
        "kettle",
        "ladder",
        "bucket",
        "blanket",
        "lantern",
        "basket",
        "mirror",
        "carpet",
        "hammer",
        "pillow",
        "candle",
    ]
    places = [
        "shed",
        "attic",
        "cellar",
        "porch",
        "pantry",
        "garage",
        "hallway",
        "cupboard",
        "yard",
        "loft",
        "barn",
        "den",
        "hut",
    ]
    looks = [
        "old",
        "grey",
        "spare",
        "small",
        "plain",
        "worn",
        "dusty",
        "heavy",
        "round",
        "pale",
        "odd",
        "flat",
        "thin",
        "damp",
        "bent",
        "soft",
        "dull",
    ]
    return " ".join(
        f"There is a rather {looks[n % 17]} {things[n % 11]} somewhere in the {places[n % 13]}."
        for n in range(sentences)
    )


def ramble(sentences):
    """Dull sentences that share no template either."""
    draw, words = random.Random(0), sorted(set(filler(300).lower().replace(".", "").split()))
    return " ".join(" ".join(draw.sample(words, 10)).capitalize() + "." for _ in range(sentences))
