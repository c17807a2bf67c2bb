"""Trends, conflicts, coverage, groups and topics. Most are measured by planting the right answer in real posts."""

import itertools
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from .files import read_cases
from .service import Service
from .shares import Scores, share

SEED = 17
TOP = 30
PLANTED_TRENDS = 20
# A planted term's authors: few before the date, and from some to many after it.
RISING_SINCE = "2025-01-01"
AUTHORS_BEFORE = (0, 3)
AUTHORS_SINCE = (20, 50)
# They are unlike each other, or their stand-ins would bear each other out.
NOUNS = ["friend", "money", "phone", "question", "coffee", "weekend"]
DISEASES = ["rickets", "scurvy", "malaria", "cholera", "tetanus", "leprosy", "mumps", "rabies", "typhus", "anthrax"]
DISEASES += ["croup", "botulism", "diphtheria", "scabies", "impetigo", "dysentery", "smallpox", "trachoma"]
ACCEPTED_GAPS = 100
TERMS_OF_A_TOPIC = 8

Post = dict[str, Any]


def invented_word(dice: random.Random) -> str:
    return "".join(dice.choice("bdfgklmnprstvz") + dice.choice("aeiou") for _ in range(3)) + dice.choice("lnrx")


def with_term(post: Post, term: str, dice: random.Random) -> Post:
    """A post with a term put between two of its words."""
    words = post["text"].split(" ")
    words.insert(dice.randrange(len(words)), term)
    return post | {"text": " ".join(words)}


def rising(service: Service, name: str, posts: list[Post]) -> list[str]:
    job = service.mine(service.upload_posts(name, posts), service.standard)
    return [trend["term"].lower() for trend in service.items(f"{job}/trends", {"since": RISING_SINCE})]


def trends(service: Service) -> Iterator[Scores]:
    """Planted terms compete with the forum's own trends. A term that one day's thread is full of is planted too."""
    dice = random.Random(SEED)
    posts = service.posts("reddit_glp1")
    earlier = [at for at, post in enumerate(posts) if post["time"] < RISING_SINCE]
    later = [at for at, post in enumerate(posts) if post["time"] >= RISING_SINCE]
    terms = [invented_word(dice) for _ in range(PLANTED_TRENDS)]
    planted = list(posts)
    for term in terms:
        hosts = dice.sample(earlier, dice.randint(*AUTHORS_BEFORE)) + dice.sample(later, dice.randint(*AUTHORS_SINCE))
        for at in hosts:
            planted[at] = with_term(planted[at], term, dice)
    thread_term = invented_word(dice)
    for at in dice.sample(earlier, AUTHORS_SINCE[1]):
        planted[at] = with_term(planted[at], thread_term, dice) | {"time": "2025-06-10T12:00:00Z"}
    found = rising(service, "planted", planted)

    times = dice.sample([post["time"] for post in posts], len(posts))
    by_chance = rising(service, "shuffled", [post | {"time": time} for post, time in zip(posts, times, strict=True)])
    figures = {
        "planted in the top 30": share(term in found[:TOP] for term in terms),
        "busy threads rising": float(thread_term in found),
        "rising when shuffled": float(len(by_chance)),
    }
    yield Scores("reddit_glp1", figures, [term for term in terms if term not in found[:TOP]] + by_chance)


def conflicts(service: Service) -> Iterator[Scores]:
    """Known diseases that the corpus never names are made to stand for its everyday nouns."""
    dice = random.Random(SEED)
    posts = service.posts("reddit_diabetes")
    text = " ".join(post["text"] for post in posts).lower()
    unused = dice.sample([disease for disease in DISEASES if disease not in text], len(NOUNS))
    stand_ins = dict(zip(NOUNS, unused, strict=True))
    noun = re.compile(rf"\b({'|'.join(NOUNS)})\b")
    planted = [post | {"text": noun.sub(lambda found: stand_ins[found[0]], post["text"])} for post in posts]
    job = service.mine(service.upload_posts("conflicting", planted), service.standard)
    found = [conflict["term"].lower() for conflict in service.items(f"{job}/conflicts")]
    figures = {"planted listed": share(disease in found for disease in unused)}
    yield Scores("reddit_diabetes", figures, [disease for disease in unused if disease not in found])

    dieters = service.items(f"{service.mine(service.corpus('reddit_glp1'), service.standard)}/conflicts")[:TOP]
    is_explained = any(one["term"] == "CW" and one["long_form"] == "current weight" for one in dieters)
    yield Scores("reddit_glp1", {"CW explained": float(is_explained)})


def coverage(service: Service) -> Iterator[Scores]:
    """Accepts the largest gaps of half of the authors' posts, and measures the gain on the other half's."""
    posts = service.posts("reddit_diabetes")
    authors = sorted({str(post.get("author")) for post in posts})
    chosen = set(random.Random(SEED).sample(authors, len(authors) // 2))
    before = service.upload_chv("reviewed")

    def mine_half(is_chosen: bool) -> str:
        half = [post for post in posts if (str(post.get("author")) in chosen) == is_chosen]
        return service.mine(service.upload_posts("half", half), before)

    mined, held_out = mine_half(True), mine_half(False)
    gaps = service.get(f"{mined}/coverage", {"limit": ACCEPTED_GAPS})["gaps"]
    decisions = [{"term": gap["term"], "verdict": "accept"} for gap in gaps]
    service.server.call("POST", "/v1/vocabularies/reviewed/decisions", {"items": decisions})
    after = service.server.call("POST", "/v1/vocabularies/reviewed/versions")["id"]
    old, new = (service.get(f"{held_out}/coverage", {"vocabulary": version})["coverage"] for version in (before, after))
    promised = sum(gap["gain"] for gap in gaps)
    figures = {"held out, before": old, "held out, after": new, "share of the promised gain": (new - old) / promised}
    yield Scores("reddit_diabetes", figures)


def groups(service: Service) -> Iterator[Scores]:
    """Over the pairs of labelled terms. The labels give a brand its ingredient's concept, so some are rightly apart."""
    meanings: dict[str, set[str]] = {}
    for case in read_cases(service.data / "gold/concepts_glp1.jsonl"):
        meanings[case["term"].lower()] = {*case["cuis"], *(name.lower() for name in case["names"])}
    job = service.mine(service.corpus("reddit_glp1"), service.standard)
    members = [[member["term"].lower() for member in group["members"]] for group in service.items(f"{job}/groups")]
    grouped = {pair for terms in members for pair in itertools.combinations(sorted(meanings.keys() & terms), 2)}
    same = {(a, b) for a, b in itertools.combinations(sorted(meanings), 2) if meanings[a] & meanings[b]}
    figures = {
        "pairs that mean the same": share(pair in same for pair in grouped),
        "synonyms grouped": share(pair in grouped for pair in same),
    }
    yield Scores("reddit_glp1", figures, [f"{a}\t{b}\t{(a, b) in same}" for a, b in sorted(grouped ^ same)])


def topics(service: Service) -> Iterator[Scores]:
    """Five communities are mined as one. Of the terms that only one of them uses, a topic should hold one's."""
    texts = defaultdict(list)
    for post in service.posts("reddit_communities"):
        texts[post["community"]].append(post["text"].lower())
    whole = {community: " ".join(posts) for community, posts in texts.items()}

    def home(term: str) -> str | None:
        uses = Counter({community: text.count(term.lower()) for community, text in whole.items()})
        community, most = uses.most_common(1)[0]
        return community if most > 0.8 * uses.total() else None

    corpus = service.corpus("reddit_communities")
    request: dict[str, object] = {
        "corpora": [corpus],
        "vocabulary": service.standard,
        "methods": ["default", "simiterm"],
    }
    job = f"/v1/jobs/{service.server.finish('jobs', request)['id']}"
    figures = {}
    for method in ["default", "simiterm"]:
        heads = (
            cluster["seeds"][:TERMS_OF_A_TOPIC] for cluster in service.items(f"{job}/clusters", {"method": method})
        )
        homes = ([community for term in terms if (community := home(term))] for terms in heads)
        pairs = (pair for communities in homes for pair in itertools.combinations(communities, 2))
        figures[f"{method} pairs of one community"] = share(a == b for a, b in pairs)
    yield Scores("reddit_communities", figures)
