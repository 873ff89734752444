"""Meetings, threads and reports, each with what its summary must hold and what it must not."""

from typing import NamedTuple


class Case(NamedTuple):
    text: str | list[str]
    holds: str  # even in a summary of one sentence
    also: str = ""  # in one of two or more
    lacks: str = ""


_OFFICE = """Maya: Morning all. Today is about the office lease, which runs out in September.
Tom: The landlord wants to raise the rent on the current office by eighteen percent.
Priya: The office in Harbour Street is cheaper, but the commute is longer for half of the team.
Tom: Yeah, okay.
Leo: The current office has no meeting rooms, and the team complains about the noise in the office every week.
Priya: Moving the office would cost about forty thousand, including the furniture and the network.
Maya: Right.
Leo: A coworking space is another option, though the price per desk is high for a team of our size.
"""
_APP = """王芳：今天主要讨论新版应用的上线安排，目前测试还剩两个严重问题。
李强：支付模块在高并发下会超时，修复支付模块至少需要一周时间。
赵敏：市场部的推广活动已经排期，新版应用推迟上线会影响推广活动的效果。
李强：嗯，对。
陈涛：客服团队还没有完成新版应用的培训，用户咨询量可能会明显增加。
赵敏：竞争对手下个月也会发布类似的新版应用，我们的时间窗口很紧张。
"""

MEETINGS = {
    "announced": Case(
        _OFFICE + "Maya: We have decided to sign for Harbour Street on Friday.\nTom: Okay.\nMaya: Thanks everyone, "
        "see you next week.",
        "Maya: We have decided to sign",
    ),
    "without a word for deciding": Case(
        _OFFICE + "Maya: Right, we stay put for one more year and look again in spring.\nTom: Fine by me.\nLeo: "
        "I'll tell the landlord tomorrow.",
        "Maya: Right, we stay put",
    ),
    "assent to a proposal": Case(
        _OFFICE + "Priya: What if we keep one floor and sublet the other from October?\nTom: Hmm.\nMaya: Good, "
        "let's do that.\nLeo: Great.",
        "Priya: What if we keep one floor",
        "Maya: Good, let's do that.",
    ),
    "a vote": Case(
        _OFFICE + "Leo: I move that the company gives notice before June.\nTom: Seconded.\nMaya: All in favour? "
        "The motion carries.\nMaya: We are adjourned.",
        "Leo: I move that the company gives notice",
        "Maya: The motion carries.",
    ),
    "a verdict before its content": Case(
        _OFFICE + "Maya: That settles it. Harbour Street gets our signature on Monday.\nPriya: Yeah, okay.",
        "Maya: Harbour Street gets our signature",
    ),
    "a named proposal": Case(
        _OFFICE + "Priya: I suggest a six-month extension while the search goes on.\nTom: We could go fully remote "
        "instead of renting.\n"
        "Maya: I have heard enough, we go with Priya's plan.\nTom: Okay.",
        "Priya: I suggest a six-month extension",
        "Maya: I have heard enough",
    ),
    "Chinese": Case(
        _APP + "王芳：那就定在下月十五号发布，先开放给一成用户。\n李强：好的。\n王芳：散会，大家辛苦了。",
        "王芳：那就定在下月十五号",
    ),
    "Chinese assent": Case(
        _APP + "陈涛：我建议先关闭支付入口，其余功能照原计划发布。\n王芳：行，就这么办。\n赵敏：好的。",
        "陈涛：我建议先关闭支付入口",
        "王芳：行，就这么办。",
    ),
}


def mail(sender, day, body, subject="Spring workshop"):
    return (
        f"From: {sender} <{sender.lower()}@example.org>\nDate: {day} March 2031 09:30\nSubject: "
        f"{subject}\n\n"
        f"Hi all,\n\n{body}\n\nBest regards,\n{sender}\nOperations, Example Ltd\n"
    )


def thread(*bodies):
    """Its mails, oldest first."""
    earlier = [
        "The spring workshop takes place on Thursday 20 March at the Lakeside Hotel. The workshop covers "
        "the new "
        "billing system and the support rota. Lunch is provided for everyone who registers for the "
        "workshop.",
        "I have booked the large room at the Lakeside Hotel for forty people. The hotel needs the list "
        "of dietary "
        "needs for the workshop lunch by next week.",
    ]
    senders = ["Ana", "Ben", "Cleo", "Dev"]
    return [
        mail(senders[at], 3 + at, body, "Re: " * bool(at) + "Spring workshop")
        for at, body in enumerate([*earlier, *bodies])
    ]


def chinese_thread(last):
    bodies = [
        "公司年会定于3月20日在湖滨酒店举行。年会将表彰优秀员工，并安排晚宴和抽奖活动。"
        "请各部门在本周内提交年会节目名单。",
        "湖滨酒店的宴会厅已经预订，可以容纳两百人。年会晚宴的菜单正在和酒店确认。",
        last,
    ]
    return [
        f"发件人：同事{at} <a{at}@example.org>\n日期：2031年3月{3 + at}日 09:30\n主题：年会\n\n大家好，\n"
        f"\n{body}\n\n祝好\n行政部\n"
        for at, body in enumerate(bodies)
    ]


THREADS = {
    "cancelled": Case(thread("Our trainer has broken her leg. We have to cancel, I am sorry."), "We have to cancel"),
    "called off, then thanks": Case(
        thread("The budget was frozen this morning, so the whole thing is off.", "Thanks for letting us know."),
        "is off",
    ),
    "moved": Case(
        thread("The trainer is away that week. The workshop has moved to 9 April."), "9 April", lacks="20 March"
    ),
    "without a word for cancelling": Case(
        thread("Bad news from head office. There will be no workshop this year."), "no workshop this year"
    ),
    "cancelled, then back on": Case(
        thread("The trainer is ill, so it is cancelled.", "We found another trainer, so it is back on."), "back on"
    ),
    "Chinese": Case(chinese_thread("接到总部通知，今年的活动不办了。已交的费用会退回。"), "不办了"),
    "Chinese, moved": Case(chinese_thread("由于场地维修，年会改到4月9日。"), "4月9日", lacks="3月20日"),
}

_FIRE = (
    "3 May 2031\n\nA fire at a warehouse in Arden killed 12 people on Saturday, officials said. The "
    "fire started in a "
    "paint store and spread through the warehouse within minutes. Crews from three towns fought the "
    "fire all night."
)
_PLANT = (
    "May 3, 2031\n\nNorvik Motors will close its Dalby plant and lay off thousands of workers, a "
    "newspaper reported. "
    "The Dalby plant has built vans since the war. Sales of vans have fallen across Europe."
)
_SLIDE = (
    "2031年5月3日\n\n青河县发生山体滑坡，已造成8人死亡。滑坡冲毁了进村的道路，救援队伍徒步赶到现场。"
    "当地连日降雨，山体含水量很高。"
)

REPORTS = {
    "a toll in other words": Case(
        [
            _FIRE,
            "5 May 2031\n\nInvestigators entered the Arden warehouse on Monday. The owner has promised to "
            "help "
            "the inquiry. The number of dead stands at 19.",
        ],
        "19",
        lacks="12",
    ),
    "a correction": Case(
        [
            _FIRE,
            "2031-05-06\n\nThe mayor of Arden visited the warehouse and thanked the crews. Police said that "
            "nine "
            "people died, as some victims had been counted twice.",
        ],
        "nine",
        lacks="12",
    ),
    "a cost": Case(
        [
            "Jan 8\n\nThe new Elm Bridge will cost $40 million, the council said. The bridge will carry "
            "trams and bicycles "
            "over the river. Work on the bridge starts in the summer.",
            "Feb 2\n\nEngineers have finished surveying the river bed for Elm Bridge. Soft clay means deeper "
            "piles. The price "
            "is now put at $55 million.",
        ],
        "$55",
        lacks="$40",
    ),
    "a denial": Case(
        [
            _PLANT,
            "May 4, 2031\n\nShares in Norvik Motors swung widely on Monday. The company denied that it plans "
            "to close "
            "the Dalby plant. Unions have asked for a meeting.",
        ],
        "denied",
        lacks="will close",
    ),
    "a plain negation": Case(
        [
            _PLANT,
            "May 6, 2031\n\nThe board of Norvik Motors met on Tuesday to review sales. It will not close the "
            "Dalby "
            "plant, its chair said.",
        ],
        "will not close",
        lacks="lay off",
    ),
    "Chinese": Case(
        [_SLIDE, "2031年5月5日\n\n青河县的救援工作仍在继续，进村道路已经抢通。遇难人数上升至十五人。"],
        "十五人",
        lacks="8人",
    ),
    "Chinese denial": Case(
        [
            "5月3日\n\n有消息称，东港钢铁将关闭西岭工厂并大规模裁员。西岭工厂建于上世纪，主要生产建筑钢材。"
            "近年来建筑钢材的价格持续走低。",
            "5月4日\n\n东港钢铁股价今天大幅波动。公司发布公告称，关闭西岭工厂的传闻不属实。",
        ],
        "不属实",
        lacks="大规模裁员",
    ),
}
