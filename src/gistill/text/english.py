"""The closed word classes of English that judging and shortening a sentence rely on."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUXILIARIES = _words(
    "is are was were am has have had do does did will would can could may might must shall should ca wo 're 've 'll 'd 'm"
)
_OTHER_FINITE = _words(
    """said says told tells took takes made makes went goes came comes got gets gave gives saw sees found finds won wins
    lost left led leads met held holds became becomes began begins broke brought bought built caught chose drew drove
    fell felt fled flew fought grew heard hit kept knew knows paid put ran rose sat sent set shot sold spent spoke stole
    stood struck swept taught thought threw wore wrote beat cut quit sank shut woke say show shows showed believe believes
    want wants need needs face faces remain remains appear appears seem seems include includes suggest suggests claim
    claims insist insists admits reveals think thinks hopes looks lives works uses allows provides offers requires
    contains means propose proposes present presents introduce introduces describes develop demonstrate demonstrates
    achieves achieve outperforms consists expect expects"""
)
_NOT_PAST = _words("red bed need speed seed feed hundred indeed ahmed mohammed fred ted ed aged united")
PREPOSITIONS = _words(
    """about across after against along among around at before behind between by despite during following for from in
    inside into near of on outside over since through throughout to towards under with within"""
)
RELATIVES = _words("who whom whose which where that")
SUBORDINATORS = _words("after although as because before once since though when whereas while whilst")
CONJUNCTIONS = _words("and but or nor yet so")
DETERMINERS = _words("a an the his her its their our my your this these those")
NEGATIONS = _words("not n't never no none nobody nothing neither nor without hardly rarely seldom")
# Dropping a stretch with one of these makes the rest claim more than the source does.
QUALIFIERS = NEGATIONS | _words(
    """if unless until except excluding only provided providing assuming barring whether subject pending depending according
    said says say told tells tell claims claimed claim alleged alleges allege allegedly reportedly reported reports report
    supposedly apparently possibly perhaps probably believe believes believed suggests suggest suggested warned warns
    argued argues argue wrote writes heard insisted insists fear fears estimate estimates predict predicts false falsely
    wrongly untrue denied denies deny hoax myth rumour rumor theory"""
)
THIRD_PERSON = _words("he she his her him they their them")
POINTERS = _words("it its this these those that such both there another others")
FIRST_PERSON = _words("i me my you your")
CONNECTIVES = _words(
    """but and however meanwhile also yet so then still instead moreover furthermore nevertheless nonetheless additionally
    therefore thus hence consequently finally indeed besides otherwise likewise similarly specifically further next first
    second secondly third thirdly lastly"""
)
NUMBER_WORDS = _words(
    """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion dozen"""
)
FUNCTION_WORDS = (
    AUXILIARIES
    | PREPOSITIONS
    | RELATIVES
    | SUBORDINATORS
    | CONJUNCTIONS
    | DETERMINERS
    | THIRD_PERSON
    | POINTERS
    | FIRST_PERSON
    | CONNECTIVES
    | _words("we us be been being 's not n't no now what how why all some many one here")
)


def looks_finite(key: str) -> bool:
    """Whether a word can be a clause's verb. Common verbs and regular past tenses only, so it misses some."""
    return key in AUXILIARIES or key in _OTHER_FINITE or (key.endswith("ed") and key not in _NOT_PAST)
