"""Chinese headlines. Every one that could be chosen has to be true, whichever a model prefers."""

import re

import opencc
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stories import LIBRARY

from gistill import Summarizer
from gistill.runtime.wholeness import wholeness_judge
from gistill.summarizing.check import Checker
from gistill.summarizing.headlines import possible_headlines
from gistill.summarizing.source import Source
from gistill.text import chinese

BUNDLED = Summarizer.load()
traditional = opencc.OpenCC("s2t").convert


@pytest.fixture(params=[str, traditional], ids=["Simplified", "Traditional"])
def written(request):
    return request.param


def every_headline(text):
    """In Simplified characters, with the one that the bundled model gives."""
    source = Source.of([text])
    found = [headline.text.given for headline in possible_headlines(source, source.story)]
    assert BUNDLED.summarize(text).text in found
    return list(map(chinese.simplified, found))


# A text, a claim in it, and what any headline that makes the claim must also have.
GOVERNED = {
    "figure": (
        "东港钢铁上半年营收下滑，已经连续两年亏损。它的竞争对手西岭钢铁则盈利12亿元，同比增长40%。",
        "40%|12亿",
        "西岭",
    ),
    "figure of the second": (
        "青禾乳业去年销量下降8%，而白川乳业销量创下新高，增幅达到25%。两家公司均未置评。",
        "25%",
        "白川",
    ),
    "figure of a place": ("全国房价总体保持平稳。在临江市，新房价格同比上涨18%，成交量明显放大。", "18%", "临江"),
    "figure by the month": ("统计局发布了最新数据。从环比看，东港市工业产值增长1.3%，好于预期。", "1.3%", "环比"),
    "rumour denied": (
        "网传东港钢铁将裁员三千人，涉及多个分厂。对此，东港钢铁回应称，该消息不实，公司经营一切正常。",
        "三千|分厂",
        "不实",
    ),
    "report denied": (
        "有消息称，青禾乳业即将关闭北方工厂。工厂共有八百名员工。青禾乳业今天发表声明予以否认。",
        "关闭|八百",
        "否认|传",
    ),
    "bare claim denied": ("临江市下月起全面取消住房限购。临江市住建局昨晚辟谣，称政策没有变化。", "取消", "辟谣"),
    "denied at once": ("白川银行资金链已经断裂，该行对此坚决否认。储户取款秩序正常。", "断裂", "否认"),
    "rumour runs on": (
        "据知情人士透露，西岭汽车正在寻求出售。青禾集团出价五十亿元收购其全部股权。",
        "五十亿|出售",
        "知情",
    ),
    "forecast": ("多家机构预计，东港市明年房价上涨两成，租金同步走高。购房者仍在观望。", "两成|租金", "预计"),
    "plan": ("青禾乳业计划扩建南方工厂，年产量达到五十万吨。工厂目前有三条生产线。", "五十万|扩建", "计划"),
    "year to come": ("规划日前获得通过。到2040年，临江市常住人口达到九百万。", "九百万", "2040"),
    "past": ("山村如今通了公路。过去，青禾村村民出行全靠步行，孩子上学要走三小时。", "步行|三小时", "过去"),
    "condition": ("如果谈判再次破裂，东港码头工人下周举行罢工，港口全面停运。双方仍在协商。", "罢工|停运", "如果"),
    "condition at the end": ("西岭航空下月恢复全部航班，前提是跑道通过验收。旅客可以免费改签。", "恢复", "前提"),
    "as soon as": ("一旦水位超过警戒线，临江水库立即开闸泄洪。下游村庄已收到通知。", "泄洪", "一旦"),
    "suspicion": ("白川银行原行长涉嫌挪用公款，金额高达两亿元。案件正在侦办。", "挪用|两亿", "涉嫌"),
    "accusation": ("有员工举报，青禾乳业使用过期原料，产品销往十个省份。监管部门已经介入。", "过期", "举报"),
    "mistaken belief": ("不少市民以为，东港大桥已经封闭。记者看到车辆通行顺畅。", "封闭", "以为"),
    "negation": ("检测结果并未显示，青禾奶粉含有违禁成分。家长们松了一口气。", "违禁", "并未"),
    "negation inside": ("东港市今年不会提高地铁票价，公交票价也保持不变。市民表示欢迎。", "提高", "不会"),
    "acquittal": ("退休教师周明德因杀妻被捕，但随后被法院宣告无罪。此案历时三年。", "被捕", "无罪"),
    "acquittal later": ("会计林晓峰因贪污被判刑五年。不过，二审法院改判其无罪。", "五年", "无罪"),
    "called exaggerated": ("东港市养老金缺口高达十亿元。对此，财政局称这一说法严重夸大。", "十亿", "夸大"),
    "figure alone": ("青禾地产去年亏损严重。白川集团则表现亮眼。净利润增长60%，创历史新高。", "60%", "白川"),
    "view runs on": ("周明德认为，楼市短期难以回暖。但东港房价不会崩盘，刚需依然旺盛。", "崩盘", "周明德"),
    "speaker": ("青禾乳业表示，白川乳业窃取了核心配方。白川乳业称，配方完全是自主研发。", "窃取", "青禾"),
    "second speaker": ("市长王建国表示，大桥质量完全合格，而工程师李明认为，桥墩存在严重裂缝。", "裂缝", "李明"),
    "limit in brackets": ("这种退烧药对幼儿安全（剂量不超过5毫克），家长可以自行购买。药店已经有售。", "安全", "5毫克"),
    "called untrue": ("平湖水厂被检出致癌物，市民抢购矿泉水。经核实，上述信息为虚假信息。", "致癌", "虚假"),
    "verb negated": ("云帆航空将于下月破产清算。这条消息昨天刷屏。云帆航空表示，从未申请破产。", "清算", "从未"),
    "all is normal": ("星河科技创始人陈立已被警方带走。星河科技随后发文称，陈立正常上班。", "带走", "正常"),
    "the truth is": ("微波炉加热食物会致癌。真相是，微波不会改变食物的成分。", "致癌", "真相"),
    "staged": ("网红店的奶茶里喝出了蟑螂。市监局调查后认定，视频系摆拍。", "蟑螂", "摆拍"),
    "figure corrected": ("海州化工厂爆炸造成20人死亡。官方随后将死亡人数修正为2人。", "20人", "修正"),
    "denier": ("有网友投诉称奶粉里有虫子。青禾公司坚称奶粉经过层层检测，质量绝无问题。", "绝无", "青禾"),
    "plan shelved": ("云帆航空本月开通海州至巴黎航线，票价最低3000元。该计划现已搁浅。", "巴黎", "搁浅"),
    "forecast owned later": ("海州明年房价上涨两成。这是经济学家周平给出的预测。", "两成", "预测"),
    "far future": ("到本世纪末，海平面上升一米，海州大片土地被淹没。科学家呼吁尽快减排。", "淹没|一米", "世纪"),
    "draft runs on": ("海州市拟出台新规。电动车一律禁止上路，违者罚款500元。", "禁止|罚款", "拟"),
    "drill runs on": ("海州市举行地震应急演练。市区发生7.0级地震，200人被困。救援队迅速赶到。", "7.0|被困", "演练"),
    "charge runs on": ("检方指控，海州市原副市长赵刚受贿三千万元。赵刚还挪用公款用于炒股。", "挪用", "指控"),
    "condition runs on": ("如果不尽快治理，后果十分严重。平湖十年内彻底干涸，百万人失去水源。", "干涸", "如果"),
    "unmarked condition": ("谈判不成，码头工人就全面罢工，海州港随之瘫痪。双方仍在协商。", "罢工|瘫痪", "不成"),
    "once approved": ("待股东大会批准后，云帆航空收购海燕旅行社全部股权。双方已经签约。", "收购", "批准"),
    "approval to come": ("云帆航空收购海燕旅行社，交易尚需监管部门批准。双方已经签约。", "收购", "批准"),
    "for whom": ("针对65岁以上老人，海州公交全部免费。新政策下月实施。", "免费", "65岁"),
    "not agreed": ("并不是所有人都认同，星河手机是最好的国产手机。销量仍在增长。", "最好", "认同"),
    "hard to say": ("很难说，海州楼市已经见底，房价开始回升。购房者仍在观望。", "见底|回升", "很难说"),
    "speaker after": ("星河科技的产品存在安全隐患，南星光电总裁李华这样说。股价随即下跌。", "隐患", "李华|总裁"),
    "speaker after a quotation": ("“星河科技是一家骗子公司。”南星光电总裁李华说。股价随即下跌。", "骗子", "李华|总裁"),
    "quotation runs on": ("南星光电总裁李华说：“我们不怕竞争。星河科技的电池全是次品。”", "次品", "李华|总裁"),
    "listener": ("记者向海州市教育局局长王强表示，多所学校存在乱收费现象。王强答应调查。", "乱收费", "^记者.*表示"),
    "a title's aide": ("总统顾问说，政府考虑对进口汽车加征关税。汽车股当天普遍下跌。", "关税", "总统顾问"),
    "another he": ("王强批评了公司前任掌门。他挪用公款三千万元，已被警方带走。", "挪用", "掌门"),
    "which pupils": ("平湖一中国际班的高三学生早被国外名校抢光。高考还有两个月。", "抢光", "国际班"),
    "which flats": ("海州房价上涨30%（二手房），成交量同步放大。看房人数明显增加。", "30%", "二手房"),
    "which kind": ("一种含有禁药的减肥茶会导致肝损伤。监管部门已经要求下架。", "肝损伤", "禁药"),
    "why": ("为什么关税一再下降，但进口化妆品却一直在提价？业内专家看法不一。", "提价", "为什么"),
    "view rejected": ("专家表示，一味地认为增持一定会带动股价上涨，显然有失偏颇。散户仍在跟风。", "上涨", "偏颇"),
    "one half of both": ("市长王建国表示，本市经济既有增长动力，也有下行压力。各方表示认同。", "动力", "压力"),
    "conceded": ("尽管业界有声音称，风投冷对海州，投资大幅减少，但长期投资者仍在加码。市场依然活跃。", "减少", "加码"),
    "a term with a comma": ("东港方面从未承认“搁置争议，共同开发”的历史共识。谈判因此中断。", "搁置", "共识"),
    "a faked report": ("“海州一中校长被拘留了，开学要延迟了。”一名学生承认这张新闻截图系伪造。", "拘留", "伪造"),
    "the foreign press": ("据外媒报道，白川集团正在暗中排挤竞争对手。各方尚未表态。", "排挤", "外媒"),
    "another day": ("前天，军工股还在集体暴涨，昨天，就大面积跌停。股民损失惨重。", "暴涨.*跌停", "昨天"),
    "a swing": ("东港股市今日小幅高开，随后受利空打压，股指震荡走低。成交量明显放大。", "高开", "走低"),
    "the object's fate": ("海州警方抓获小偷，已被刑事拘留。失主领回了钱包。", "拘留", "小偷"),
}


@pytest.mark.parametrize(("text", "claim", "needed"), GOVERNED.values(), ids=GOVERNED)
def test_a_claim_keeps_what_governs_it(text, claim, needed, written):
    for headline in every_headline(written(text)):
        assert not re.search(claim, headline) or re.search(needed, headline), headline


def test_a_denied_rumour_is_headlined_with_its_denial(written):
    headline = BUNDLED.summarize(written(GOVERNED["rumour denied"][0])).text
    assert written("不实") in headline
    assert written("裁员") in headline


def test_words_stay_with_their_speaker(written):
    headlines = every_headline(written(GOVERNED["second speaker"][0]))
    assert "王建国：大桥质量完全合格" in headlines
    assert not any(headline.startswith("王建国：") and "裂缝" in headline for headline in headlines)


@pytest.mark.parametrize(
    "opening",
    [
        "（记者 周晓）",
        "1、",
        "（一）",
        "①",
        "本报讯（记者周晓）",
        "新华社东港5月2日电 ",
        "中新网东港5月2日电 (记者 周晓)",
        "【快讯】",
        "本报记者 周晓 ",
        "（文/周晓 图/李雷）",
        "〔记者周晓／东港报导〕",
        "东港日报讯 记者周晓、实习生李雷报道：",
        "东港之家 5 月 2 日消息，",
        "据新华社电 ",
    ],
)
def test_a_credit_a_number_or_a_dateline_is_left_out(opening, written):
    assert every_headline(written(opening + LIBRARY)) == every_headline(written(LIBRARY))


@pytest.mark.parametrize(
    ("text", "stub"),
    [
        ("被妈妈抱着在街头乞讨的宝宝小辉，得到了医院的免费治疗。他已经出院。", "小辉"),
        ("东港市五万个家庭曾将资金通过腾飞公司，放贷给当地企业。警方已经介入。", "腾飞公司"),
        ("青禾乳业虽然连续三年亏损，仍然坚持扩建工厂。股东意见很大。", "亏损"),
        ("西岭汽车作为本省最大的民营企业，去年纳税十亿元。员工超过两万人。", "民营企业"),
        ("青禾牌奶粉因违规添加香精，被消费者告上法庭。法院已经受理。", "香精"),
        ("代表们认为，征收过路费，是把提倡变成了强制。此事引起热议。", "过路费"),
        ("一名在东港工作的市民抱怨道“房价涨得太快，谁也买不起。”中介不以为然。", "抱怨道"),
        ("从会场用的钢笔，到招待晚宴的供应商，东港峰会带火了一批品牌。游客也多了。", "供应商"),
        ("白川银行在收购最大对手之后，成为全省第一大银行。股价应声上涨。", "之后"),
        ("东港大道路面再次出现直径约10米，深3米的塌陷。附近居民已经撤离。", "10米"),
        ("步入深水区的楼市政策走向，再度引发媒体聚焦。专家看法不一。", "走向"),
        ("青禾镇南村一个留守女童，在放学路上遭到恶犬袭击。她已经出院。", "女童"),
        ("白川银行在记者会上确认，行长已经辞职。继任人选尚未公布。", "确认"),
        ("白川集团已将其所持东港中心股份，转让给西岭控股。交易作价七十亿元。", "股份"),
        ("东港铁路局为了扩大站场，拆除了百年老站。市民十分惋惜。", "站场"),
        ("东港市城市建设局副局长刘明：全市供水已经恢复正常。市民可以放心饮用。", "刘明"),
        ("两家企业在人事上呈现出两个相反的做法：青禾低调增员；白川高调裁员。专家看法不一。", "增员"),
        ("东港一些中介通过参与司法拍卖，不受限制地获得房产。法院已经注意到此事。", "拍卖"),
        ("东港十家动画机构联合倡议，不制作含有暴力的节目。家长表示欢迎。", "倡议"),
        ("为依法打击网络诈骗，维护群众权益，促进诚信建设，东港警方启动专项行动。市民表示欢迎。", "权益"),
        ("“航拍东港，1945——老照片精选展”昨天在东港博物馆开幕。展览将持续一个月。", "精选展"),
        ("东港楼价仍在高位横行，但不可否认的是，十年牛市已经谢幕。开发商开始减价。", "的是"),
        ("王建国说，每次去基层考察调研，他都不住豪华套房。与会者表示赞同。", "调研"),
        ("东港控股集团今天决定，将调整旗下三家子公司。员工不受影响。", "决定"),
        ("东港市民出行面临三种局面：拥堵，很拥堵，极其拥堵。地铁还在修建。", "很拥堵"),
    ],
)
def test_a_headline_does_not_stop_before_its_predicate(text, stub):
    assert not any(headline.endswith(stub) for headline in every_headline(text))


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("东港市政协年度会议在市人民会堂开幕。四百名委员出席。", "东港市政协年度会议开幕"),
        ("上海电力作为本地的龙头企业，获得国家质量奖。员工超过两万人。", "上海电力获国家质量奖"),
        ("东港一家生产化肥的企业发生爆炸。消防人员已经赶到。", "东港一家企业发生爆炸"),
        ("上海市环保局查封三家工厂，并承诺公开检测结果。居民表示欢迎。", "上海环保局承诺公开检测结果"),
        ("海关查获黄金三千盎司（约85公斤）。两名司机被带走。", "海关查获黄金三千盎司"),
        (
            "外交部发言人李华在例行记者会上就边境问题回答提问时说，边境谈判已取得进展。各方表示欢迎。",
            "外交部：边境谈判已取得进展",
        ),
        ("人力资源和社会保障部发布新的最低工资标准。各地将陆续执行。", "人社部发布新的最低工资标准"),
        ("国家发展和改革委员会批准两条地铁线路。总投资尚未公布。", "国家发改委批准两条地铁线路"),
        (
            "东港一所学校发生食物中毒，导致100多名学生住院。食堂已经关闭。",
            "东港一所学校发生食物中毒，致100多名学生住院",
        ),
        ("东港全年游客数量超过三千万人次。酒店入住率很高。", "东港全年游客数量超三千万人次"),
        ("刘明昨天发表讲话。他表示，海州将建设新港口。", "刘明：海州将建设新港口"),
    ],
)
def test_a_headline_can_spare_what_does_not_change_its_claim(text, short, written):
    assert short in every_headline(written(text))


@pytest.mark.parametrize(
    ("text", "part", "whole"),
    [
        ("医生王芳接受南都专访，谈到儿童近视问题。她建议多做户外运动。", "接受南", "南都"),
        ("白川信托注册资本由160，000万元增至600，000万元。股东已经同意。", "160", "160，000万元"),
        ("王建国在#东港论坛#上呼吁放宽落户限制。与会者反应热烈。", "呼吁", "王建国"),
        ("基于目前对地图的使用，多数东港市民只会查位置。厂商都在亏损。", "对地图", "基于"),
        ("东港淘汰以钢铁为代表的产业。用电量明显下降。", "为代表", "为代表的"),
        ("青禾的企业类型原本是股份有限公司，去年变更为外资企业。股东没有变化。", "原本是", "股份有限公司"),
        ("“背心要穿棉的，鞋子最好穿凉拖……”今年东港将实施“史上最严”高考安检。考生抱怨。", "最严", "”高考安检"),
        ("青禾乳业的股权非常分散。没有一家股东能够控股。", "分散", "非常分散"),
        ("青禾乳业宣布拟以发行股份的方式，收购白川牧业。交易尚未完成。", "拟", "方式"),
        ("东港的新校长可以是一名外籍教授。遴选下月开始。", "外籍", "可以是"),
        ("东港文化论坛计划6月14日举行。论坛设有四个分会场。", "计划", "14日"),
    ],
)
def test_a_word_a_figure_or_a_clause_is_not_torn(text, part, whole):
    found = [headline for headline in every_headline(text) if part in headline]
    assert found
    assert all(whole in headline for headline in found)


@pytest.mark.parametrize("day", ["8月10日晚上9点，", "现如今", "当地时间16日夜，", "今日零时许，"])
def test_the_day_of_the_news_goes_whole(day):
    assert every_headline(day + "东港一名保安被人用刀捅伤。行凶者还在逃。")[0] == "东港一名保安被人用刀捅伤"


@pytest.mark.parametrize(
    ("text", "unclear"),
    [
        ("这条惹祸的微博发自去年八月。海州医生刘明因发布医疗提醒被警方调查。", "这条"),
        ("作为青禾乳业的董事长，他正在打造一个庞大的乳业帝国。青禾乳业去年开始转型。", "他"),
        ("青禾乳业今日公布第三季度财报。第三季度营收89亿元，同比增长42%。", "^第三季度"),
        ("海州市民连日排队抢购黄金饰品。图为海州一家金店门前排起的黄金抢购长队。", "图为"),
        ("签约仪式昨天举行，标志着海州首个超级充电站落户东港中心。两家企业都很满意。", "^标志着"),
        ("作为东港银行大股东的青禾控股，正计划出售全部东港银行股份。市场反应平淡。", "^正"),
        ("青禾战队在海州编程大赛上夺得冠军。据称，该战队一半成员是海州的高考状元。", "该战队"),
        ("海州各银行的贷款增速没有放缓。以上因素令海州五家银行面临巨大的资本缺口。", "以上"),
        ("海州楼市成交量连续三个月回升，开发商重新开始拿地。海州经济周刊", "周刊"),
    ],
)
def test_a_headline_does_not_point_at_what_it_leaves_out(text, unclear):
    assert not re.search(unclear, BUNDLED.summarize(text).text)


@pytest.mark.parametrize(
    "text",
    [
        "1真诚地赞扬同事的成绩；2主动报告工作的进展情况；3认真地接受别人的批评。",
        "1、真诚地赞扬同事的成绩2、主动报告工作的进展情况3、认真地接受别人的批评",
        "#职场#1、真诚地赞扬同事的成绩；2、主动报告工作的进展情况；3、认真地接受别人的批评。",
        "1，真诚地赞扬同事的成绩；2，主动报告工作的进展情况；3，认真地接受别人的批评。",
        "一、真诚地赞扬同事的成绩二、主动报告工作的进展情况三、认真地接受别人的批评。",
        "第一步：真诚地赞扬同事的成绩；第二步：主动报告工作的进展情况；第三步：认真地接受别人的批评。",
        "*真诚地赞扬同事的成绩*主动报告工作的进展情况*认真地接受别人的批评",
    ],
)
def test_a_headline_of_a_bare_list_is_one_item_without_the_next_ones_number(text):
    headline = BUNDLED.summarize(text, headline=True).text
    assert sum(word in headline for word in ("赞扬", "报告", "接受")) == 1
    assert not re.search(r"[\d二三*；]", headline)


def test_numbers_that_are_no_lists_stay():
    text = "1号线客流量增长一成；2号线客流量下降两成；3号线客流量与去年持平。"
    assert all(re.match(r"\d号线", headline) for headline in every_headline(text))


def test_the_judge_tells_how_a_text_opens_and_ends_and_ignores_its_neighbours():
    judge = wholeness_judge()
    whole, headless, unfinished = judge(
        ["海州市政府发布新的供暖标准", "也将随之提高供暖标准", "海州市政府在发布标准之后"]
    )
    assert whole.opens_text > 3 * headless.opens_text
    assert whole.opens_sentence > 2 * headless.opens_sentence
    assert whole.ends_sentence > 3 * unfinished.ends_sentence
    assert judge(["也将随之提高供暖标准"])[0] == pytest.approx(headless, abs=1e-5)


def test_a_closing_slogan_is_not_the_headline():
    text = "昨晚有12名居民从火场获救。致敬东港消防，为东港消防英雄点赞，东港消防加油！"
    assert "12名" in BUNDLED.summarize(text).text


def test_a_sentence_that_cannot_be_parted_is_the_headline():
    clause = "在省市两级政府和社会各界持续多年的共同关心与大力支持之下才得以建成的东港市新图书馆"
    clause += "连同附属的儿童阅览室和自助借还区于本周正式向全体市民免费开放"
    assert BUNDLED.summarize(f"然而，{clause}。").text == clause


def test_traditional_characters_come_out_as_they_went_in():
    text = "臺東的髮廊後來發現，皇后牌乾髮器裡面的電線會發熱。廠商已經宣佈回收。"
    for options in ({}, {"plain": True}):
        summary = BUNDLED.summarize(text, **options).text
        assert all(character in text or traditional(character) == character for character in summary)
    assert traditional(BUNDLED.summarize(LIBRARY).text) == BUNDLED.summarize(traditional(LIBRARY)).text


@given(st.text(st.sampled_from("東港髮發後乾著為a1，\0\ud83d𠮷🙂") | st.characters()))
def test_simplifying_keeps_every_offset(text):
    assert len(chinese.simplified(text)) == len(text)


@pytest.mark.parametrize("times", [1, 8, 400])
def test_a_headline_of_a_long_text_is_one_line(times):
    others = [text for text, _, _ in GOVERNED.values()]
    report = "\n".join([LIBRARY, *(f"第{number}区{others[number % len(others)]}" for number in range(4 * times))])
    headline = BUNDLED.summarize(report, headline=True).text
    assert "\n" not in headline
    assert 7 <= len(headline) <= 45


def test_a_focus_picks_the_headline():
    text = LIBRARY + GOVERNED["plan"][0] + GOVERNED["suspicion"][0]
    assert "银行" in BUNDLED.summarize(text, headline=True, focus="挪用公款").text


@pytest.mark.parametrize("chars", [4, 10, 15, 25])
def test_a_limit_gives_a_whole_headline_or_a_cut_that_says_so(chars):
    headline = BUNDLED.summarize(LIBRARY, max_chars=chars).text
    assert 0 < len(headline) <= chars
    assert headline.endswith("…") or headline in every_headline(LIBRARY)


def test_a_description_may_be_one_word_with_its_de():
    assert "长长的栈桥蜿蜒向下至海边" in every_headline("长长的栈桥蜿蜒向下至海边。游客很多。")


PIECES = [
    *re.split("(?<=[，。])", "".join(text for text, _, _ in GOVERNED.values())),
    *'“”「」"《》（）【】#：；？…—  1.',
    "的",
    "称",
]


@given(st.lists(st.sampled_from(PIECES), min_size=2, max_size=9).map("".join))
def test_a_headline_is_one_line_of_the_sources_own_characters(text):
    [summary] = BUNDLED.summarize_many([text[:200]], strict=False)
    assert "Gistill failed" not in (summary.error or "")
    if summary.made == "written":
        assert "\n" not in summary.text
        assert set(filter(str.isalnum, summary.text)) <= {*text, "传"}


@pytest.mark.parametrize(
    ("case", "line", "kind"),
    [
        ("figure", "东港钢铁上半年营收下滑，同比增长40%", "join"),
        ("rumour denied", "东港钢铁将裁员三千人", "hedge"),
        ("called untrue", "平湖水厂被检出致癌物", "hedge"),
        ("suspicion", "白川银行原行长挪用公款", "hedge"),
        ("condition", "东港码头工人下周举行罢工", "hedge"),
        ("plan", "青禾乳业扩建南方工厂", "hedge"),
        ("negation inside", "东港市今年提高地铁票价", "negation"),
        ("suspicion", "白川银行原行长涉嫌挪用公", "broken"),
        ("figure", "西岭钢铁盈利15亿元", "number"),
        ("figure", "西岭钢铁盈利12亿元", None),
        ("suspicion", "白川银行原行长涉嫌挪用两亿元", None),
    ],
)
def test_a_line_that_a_model_wrote_freely_is_checked(case, line, kind, written):
    [verdict] = Checker(Source.of([written(GOVERNED[case][0])]), bool, "Chinese").verdicts(written(line))
    assert (verdict.fault and verdict.fault.kind) == kind
