"""The word classes of English that judging a sentence relies on."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MODALS = word_set("will would can could may might must shall should ca wo 'll 'd")
AUXILIARIES = _MODALS | word_set("is are was were am has have had do does did 're 've 'm")
_OTHER_FINITE = word_set(
    """said says told tells took takes made makes went goes came comes got gets gave gives saw sees found finds won
    wins lost left led leads met held holds became becomes began begins broke brought bought built caught chose drew
    drove fell felt fled flew fought grew heard hit kept knew knows paid put ran rose sat sent set shot sold spent
    spoke stole stood struck swept taught thought threw wore wrote beat cut quit sank shut woke say show shows
    believe believes want wants needs faces remain remains appear appears seem seems include includes suggest
    suggests claims insist insists admits reveals think thinks hopes looks lives works uses allows provides offers
    requires contains means propose proposes presents introduce introduces describes develop demonstrate
    demonstrates achieves achieve outperforms consists expect expects"""
)
_NOT_PAST = word_set("red bed need speed seed feed hundred indeed ahmed mohammed fred ted ed aged united pictured")
_PREPOSITIONS = word_set(
    """about across after against along among around at before behind between by despite during following for from in
    inside into near of on outside over since through throughout to towards under with within"""
)
_RELATIVES = word_set("who whom whose which where that")
_SUBORDINATORS = word_set("after although as because before once since though when whereas while whilst")
CONJUNCTIONS = word_set("and but or nor yet so")
_DETERMINERS = word_set("a an the his her its their our my your this these those")
NEGATIONS = word_set("not n't never no none nobody nothing neither nor without hardly rarely seldom")
THIRD_PERSON = word_set("he she his her him they their them")
POINTERS = word_set("it its this these those that such both another others")
SPEAKERS = word_set("i me my you your")
_CONNECTIVES = word_set(
    """but and however meanwhile also yet so then still instead moreover furthermore nevertheless nonetheless
    additionally therefore thus hence consequently finally indeed besides likewise similarly specifically further
    next first second secondly third thirdly lastly importantly notably interestingly"""
)
FILLERS = word_set(
    "uh um er erm ah oh eh mm mmm hmm hm huh yeah yep yes okay ok kay alright right well like 嗯 啊 呃 哦 哈"
)
NUMBER_WORDS = word_set(
    """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion dozen"""
)
FUNCTION_WORDS = frozenset().union(
    *(AUXILIARIES, _PREPOSITIONS, _RELATIVES, _SUBORDINATORS, CONJUNCTIONS),
    *(_DETERMINERS, THIRD_PERSON, POINTERS, SPEAKERS),
    _CONNECTIVES - {"first", "second", "third", "next"},
    word_set("we be been being 's not n't no now what how why all some many one here there if"),
)


def looks_finite(key: str) -> bool:
    """Whether a word can be a clause's verb. Common verbs and regular past tenses only, so it misses some."""
    return key in AUXILIARIES or key in _OTHER_FINITE or (key.endswith("ed") and key not in _NOT_PAST)
