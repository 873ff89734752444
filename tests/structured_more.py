"""A second set of cases, on other subjects and in other words than those of structured.py."""

from structured import Case, chinese_thread, thread

_MENU = """Chef Ola: We need to sort out the winter menu before the printers close.
Sam: The lamb dish sells well, but lamb prices have doubled since the summer.
Ines: Customers keep asking for more vegetarian dishes on the menu.
Sam: The fish supplier has been late three times this month.
Chef Ola: Mm, yeah.
Ines: A shorter menu would cut the waste in the kitchen and speed up the service.
Sam: A shorter menu might also put off the regulars who come for the lamb.
"""
_SCHOOL = """校长：今天商量一下运动会的事情，操场翻修还没有完工。
刘老师：学生已经训练了一个月，取消运动会对学生的打击很大。
孙老师：区体育场可以借用，但是区体育场离学校比较远，需要租车。
刘老师：租车的费用不低，而且低年级学生的安全不好保证。
孙老师：操场翻修最快也要到十一月才能完工，那时天气已经很冷了。
"""

MEETINGS = {
    "the chair rules": Case(
        _MENU + "Chef Ola: Enough talk. The lamb comes off and a mushroom pie takes its place.\nSam: "
        "Understood.\nInes: I'll ring the printers.",
        "mushroom pie",
    ),
    "it is": Case(
        _MENU + "Ines: How about eight dishes, with three of them vegetarian?\nSam: I could live with that.\n"
        "Chef Ola: Eight dishes it is.",
        "ight dishes",
    ),
    "a plain yes": Case(
        _MENU + "Sam: Why don't we serve the lamb only at weekends?\nChef Ola: Yes, that works.\nInes: Sounds good.",
        "only at weekends",
    ),
    "summing up": Case(
        _MENU + "Chef Ola: So the plan is ten dishes and a new fish supplier from December.\nInes: Yep.\nChef "
        "Ola: Thanks, both. Back to work.",
        "ten dishes",
    ),
    "turned down": Case(
        _MENU + "Chef Ola: After hearing you both, the menu stays exactly as it is until March. That is final.\n"
        "Sam: Okay.",
        "until March",
    ),
    "reversed": Case(
        _MENU + "Chef Ola: Let's drop the lamb from the menu.\nSam: Wait, it is booked for two weddings.\nChef "
        "Ola: Then we keep the lamb and raise its price by four pounds.\nSam: Deal.",
        "raise its price",
    ),
    "Chinese ruling": Case(
        _SCHOOL + "校长：这样吧，运动会改在区体育场办，一二年级不参加。\n刘老师：明白。", "改在区体育场"
    ),
    "Chinese, by name": Case(
        _SCHOOL + "刘老师：要不把比赛拆开，每周五下午在篮球场比两项？\n孙老师：这个我没想过。\n校长：我看可以，"
        "按刘老师说的来。",
        "每周五下午",
    ),
    "Traditional": Case(_SCHOOL + "校长：經過討論，我們決定把運動會延到明年四月。\n孙老师：好。", "明年四月"),
}

THREADS = {
    "pulled": Case(
        thread("I spoke to finance today. We are pulling the plug on this one. Refunds will follow."),
        "pulling the plug",
    ),
    "not going ahead": Case(
        thread("Only four people signed up, so it won't be going ahead. Apologies to those who did."), "going ahead"
    ),
    "pushed": Case(
        thread("Quick update: the hotel flooded. We're pushing everything to Friday 4 April, same time."), "4 April"
    ),
    "another place": Case(
        thread("The Lakeside double-booked us. We will meet at the Town Library instead.", "Noted, thanks."),
        "Town Library",
    ),
    "stay at home": Case(
        thread(
            "I hope you are all well. Because of the rail strike, please do not come on Thursday. I will "
            "write when I know more."
        ),
        "do not come",
    ),
    "Chinese, put off": Case(
        chinese_thread("各位同事，因疫情原因，活动延后，具体时间另行通知。给大家带来不便，敬请谅解。"), "延后"
    ),
    "Chinese, elsewhere": Case(chinese_thread("刚接到酒店电话，宴会厅漏水。地点换到公司食堂，时间不变。"), "公司食堂"),
}

REPORTS = {
    "evacuees": Case(
        [
            "Published 11 June 2030\n\nFloods in Tarn Valley have forced 2,000 residents to leave their "
            "homes. The river burst its banks after a week of rain. Schools are closed.",
            "Published 13 June 2030\n\nThe river in Tarn Valley began to fall overnight. Some 3,500 "
            "residents have now left their homes, the council said. Roads remain shut.",
        ],
        "3,500",
        lacks="2,000",
    ),
    "a rate": Case(
        [
            "2030-02-01\n\nThe economy grew by 2.4 percent in the fourth quarter, the statistics office "
            "said. Exports were strong. Building was weak.",
            "2030-03-01\n\nThe statistics office published fuller data on Friday. Growth in the fourth "
            "quarter was only 1.8 percent. Exports were weaker than thought.",
        ],
        "1.8",
        lacks="2.4",
    ),
    "not, but": Case(
        [
            "October 2\n\nHackers stole the records of 50,000 customers from Velo Bank. The bank has told "
            "the regulator. Its app was down for a day.",
            "October 9\n\nVelo Bank has finished its inquiry into the attack. The breach affected 8,000 "
            "accounts, not 50,000. The app is working again.",
        ],
        "8,000",
        lacks="stole the records",
    ),
    "three reports": Case(
        [
            "1 July 2030\n\nSix passengers were hurt when a bus overturned near Kell. The road was icy.",
            "2 July 2030\n\nHospitals in Kell treated 14 injured from the bus crash. The driver was questioned.",
            "4 July 2030\n\nThe Kell road has reopened. In all, 21 people were wounded in the crash, police said.",
        ],
        "21",
        lacks="14",
    ),
    "a rumour": Case(
        [
            "8 April 2030\n\nThe striker Dan Oro is set to leave Port United for a rival, according to "
            "sources. Oro has scored thirty goals this season. Fans are angry.",
            "9 April 2030\n\nPort United trained as usual on Tuesday. The club called talk of a transfer "
            "nonsense and said there was no truth in it.",
        ],
        "no truth",
    ),
    "Chinese sum": Case(
        [
            "2030年6月1日\n\n南湖大桥项目总投资为12亿元，计划三年建成。大桥建成后将缓解城区的交通压力。",
            "2030年9月1日\n\n南湖大桥已完成地质勘察。因设计变更，项目总投资调整为15.5亿元。",
        ],
        "15.5亿",
        lacks="12亿",
    ),
    "Chinese count": Case(
        [
            "6月1日\n\n台风过境后，临海市共有3000户居民停电。抢修工作正在进行。",
            "6月2日\n\n临海市的抢修队伍连夜作业。经核实，停电居民实为5200户。",
        ],
        "5200",
        lacks="3000",
    ),
}
