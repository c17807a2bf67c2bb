"""The server under test. Vocabularies and corpora are loaded when a part first asks for them."""

import contextlib
import gzip
import json
import sys
import urllib.parse
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import inputs
from harness import CORES, Server

from .files import MissingFile, required
from .sameness import Sameness

CHV = "vocabularies/CHV_flatfiles_all.zip"
COMMUNITIES = "corpora/reddit_communities.jsonl.gz"
# The most that the API gives at once.
PAGE_SIZE = 200


class Service:
    def __init__(self, server: Server, data: Path, mirror: Path) -> None:
        self.server = server
        self.data = data
        self.mirror = mirror
        self.corpus_ids: dict[str, str] = {}

    @cached_property
    def sameness(self) -> Sameness:
        return Sameness(required(self.data / "language/lemmas.csv.gz"))

    @cached_property
    def chv_rows(self) -> list[list[str]]:
        return inputs.chv_rows(required(self.data / CHV))

    @cached_property
    def chv_families(self) -> set[str]:
        return {self.sameness.family(term) for _cui, term, *_ in self.chv_rows}

    @cached_property
    def chv_alone(self) -> str:
        """The id of a vocabulary that has only the CHV's terms."""
        return self.upload_chv("chv-alone")

    def upload_chv(self, name: str) -> str:
        flat_file = "".join("\t".join(row) + "\n" for row in self.chv_rows)
        return self.upload("vocabularies", f"{name}.tsv", flat_file.encode())

    @cached_property
    def standard(self) -> str:
        """The name of the standard vocabulary: the CHV with its references."""
        others = required(self.data / "vocabularies/open/mirror").iterdir()
        for file in [self.data / CHV, self.data / "vocabularies/hp.obo.gz", *others]:
            link = self.mirror / file.name
            link.unlink(missing_ok=True)
            link.symlink_to(required(file).resolve())
        self.server.finish("imports", {"name": "standard"})
        return "standard"

    def upload(self, kind: str, filename: str, content: bytes) -> str:
        query = urllib.parse.urlencode({"name": filename.partition(".")[0], "filename": filename})
        answer = self.server.send("POST", f"/v1/{kind}?{query}", content)
        return str(json.loads(answer)["id"])

    def corpus(self, name: str) -> str:
        """The id of a corpus of the data folder, or of one community of `reddit_communities`."""
        if name not in self.corpus_ids:
            whole = self.data / f"corpora/{name}.jsonl.gz"
            posts = gzip.decompress(whole.read_bytes()) if whole.exists() else self.community(name)
            self.corpus_ids[name] = self.upload("corpora", f"{name}.jsonl", posts)
        return self.corpus_ids[name]

    def community(self, name: str) -> bytes:
        with gzip.open(required(self.data / COMMUNITIES)) as lines:
            posts = [line for line in lines if json.loads(line)["community"] == name]
        if not posts:
            raise MissingFile(f"{self.data} has no corpora/{name}.jsonl.gz, and no such community in {COMMUNITIES}")
        return b"".join(posts)

    def posts(self, name: str) -> list[Any]:
        with gzip.open(required(self.data / f"corpora/{name}.jsonl.gz")) as lines:
            return [json.loads(line) for line in lines]

    def upload_posts(self, name: str, posts: list[Any]) -> str:
        return self.upload("corpora", f"{name}.jsonl", "".join(json.dumps(post) + "\n" for post in posts).encode())

    def mine(self, corpus_id: str, vocabulary: str) -> str:
        """The path of a finished job with the default settings."""
        return f"/v1/jobs/{self.server.finish('jobs', {'corpora': [corpus_id], 'vocabulary': vocabulary})['id']}"

    def items(self, path: str, filters: dict[str, object] | None = None, count: int = sys.maxsize) -> list[Any]:
        """A list, or the head of it."""
        items: list[Any] = []
        query: dict[str, object] = {"limit": PAGE_SIZE, **(filters or {})}
        while len(items) < count:
            page = self.get(path, query)
            items += page["items"]
            if page["next_cursor"] is None:
                break
            query["cursor"] = page["next_cursor"]
        return items[:count]

    def suggestions(self, corpus: str, vocabulary: str, count: int) -> list[Any]:
        """Mines a corpus with the default settings, and gives the head of the list."""
        return self.items(f"{self.mine(self.corpus(corpus), vocabulary)}/suggestions", count=count)

    def get(self, path: str, query: dict[str, object]) -> Any:
        return self.server.call("GET", f"{path}?{urllib.parse.urlencode(query)}")

    def app_route(self, name: str) -> str:
        return f"/v1/vocabularies/{self.standard}/{name}"


@contextlib.contextmanager
def serve(layterm: str, data: Path, folder: Path) -> Iterator[Service]:
    # Under root, Postgres runs as another user, who must reach its files.
    folder.chmod(0o711)
    mirror = folder / "mirror"
    mirror.mkdir()
    # A cache of its own keeps the user's vocabularies out of the figures, and these files out of the user's cache.
    settings = {"LAYTERM_MIRROR": str(mirror), "LAYTERM_CACHE_DIR": str(folder / "cache")}
    try:
        with Server(layterm, folder, CORES, **settings) as server:
            yield Service(server, data, mirror)
    except (Exception, SystemExit):
        # The log goes with the folder, and may be all that says why.
        problems = [line for line in (folder / "log").read_text().splitlines() if "INFO" not in line]
        print(*problems, sep="\n", file=sys.stderr)
        raise
