"""Times each feature through each interface, beside the peers, and prints a Markdown table. It needs Linux."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import fairness
import inputs
import load
import medspacy_peer
import mirror
from harness import CORES, Cost, Server, compare, percentile, report, run
from measures.apps import score_diary
from measures.files import read_cases
from measures.mapping import lay_phrases
from measures.service import serve

METHODS = ["default", "learned", "simiterm", "context", "logistic", "cvalue", "frequency", "bag_of_words"]
FILTERS = ["", "q=sugar", "q=zzzz", "words=5", "min_frequency=900", "kind=misspelling", "cluster=99"]
FILTERS += ["status=accepted", "status=open&unvoted=true", "in_references=true", "semantic_type=T184"]
V = "/v1/vocabularies/chv"


class Bench:
    def __init__(self, layterm: str, data: Path, folder: Path) -> None:
        self.layterm, self.data, self.folder = layterm, data, folder
        self.chv = data / "vocabularies/CHV_flatfiles_all.zip"
        self.small, self.large = (data / f"corpora/{name}.jsonl.gz" for name in ("meqsum", "medhelp"))
        with self.server() as server:
            report("First start, with `initdb`", f"{server.startup:.2f} s")
            with server.measure("Import the CHV"):
                server.upload("vocabularies?name=chv", self.chv)
            self.small_job = self.upload(server, "small", self.small)[0]
            self.large_job, self.words = self.upload(server, "large", self.large)

    def server(self, cores: list[int] = CORES, **settings: str) -> Server:
        # An empty cache, so that no job gains from an earlier one.
        cache = tempfile.mkdtemp(dir=self.folder)
        return Server(self.layterm, self.folder, cores, LAYTERM_CACHE_DIR=cache, **settings)

    def upload(self, server: Server, size: str, corpus: Path) -> tuple[dict[str, object], int]:
        with server.measure(f"Upload, {size}"):
            uploaded = server.upload("corpora", corpus)
        return {"corpora": [uploaded["id"]], "vocabulary": "chv"}, uploaded["words"]

    def peer(self, name: str, title: str, corpus: Path) -> float:
        cost, output = run(
            [sys.executable, str(Path(__file__).with_name("peers.py")), name, str(corpus), str(self.chv)]
        )
        report(f"Peer: {title}", f"{float(output):.2f} CPU-s, {cost.gigabytes:.2f} GB")
        return float(output)

    def job(self, name: str, request: dict[str, object], cores: list[int] = CORES, **settings: str) -> tuple[Cost, Any]:
        """One job on a new server, which has to load the vocabulary and the encoder first."""
        with self.server(cores, **settings) as server:
            with server.measure(name) as cost:
                job = server.finish("jobs", request)
            report(
                "↳ stages, in seconds", ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in job["timings"].items())
            )
            return cost, job

    def mining(self) -> None:
        with self.server() as server:
            report("Restart", f"{server.startup:.2f} s")
            glp1_job, _ = self.upload(server, "`reddit_glp1`", self.data / "corpora/reddit_glp1.jsonl.gz")
        self.job("`default` job, small", self.small_job)
        glp1, _ = self.job("`default` job, `reddit_glp1`", glp1_job)
        compare("`default` job, `reddit_glp1`: CPU-s", glp1.cpu, most=3)
        both, _ = self.job("`default` job, large", self.large_job, CORES[:2])
        one, job = self.job("`default` job, large, on one core", self.large_job, CORES[:1])
        counting = self.peer("count_vectorizer", "CountVectorizer, 1–5-grams, large", self.large)
        phrases = self.peer("gensim_phrases", "gensim Phrases, bigrams, large", self.large)
        # On one core, a stage's time is all the CPU time that it can have taken, Postgres's included.
        table = sum(job["timings"][stage] for stage in ("analysing", "counting", "gathering"))
        report("Text to tagged candidates", f"{self.words / table / 1e6:.2f}M words a CPU-s")
        compare("Text to tagged candidates: times gensim's speed", phrases / table, least=2)
        compare("`default` job: share of CountVectorizer's CPU time", both.cpu / counting, most=0.25)
        compare("↳ with the standard vocabulary", self.standard_job().cpu / counting, most=1 / 3)
        compare("`default` job: speed on two cores against one", one.wall / both.wall, least=1.7)
        compare("`default` job: GB", both.gigabytes, most=1)

    def standard_job(self) -> Cost:
        """The large job, on a server that has only just imported the standard vocabulary."""
        with serve(self.layterm, self.data, Path(tempfile.mkdtemp(dir=self.folder))) as service:
            request: dict[str, object] = {"corpora": [service.corpus("medhelp")], "vocabulary": service.standard}
            with service.server.measure("`default` job, large, with the standard vocabulary") as cost:
                service.server.finish("jobs", request)
        return cost

    def mapping(self) -> None:
        with serve(self.layterm, self.data, Path(tempfile.mkdtemp(dir=self.folder))) as service:
            phrases = [phrase for dataset in ("psytar", "askapatient") for phrase in lay_phrases(service, dataset)]
            path = service.app_route("map")
            with service.server.measure("First `map`, which indexes the standard vocabulary"):
                service.server.call("POST", path, {"phrases": ["woozy"]})
            with service.server.measure(f"`map`, {len(phrases):,} lay phrases") as cost:
                for start in range(0, len(phrases), 1000):
                    service.server.call("POST", path, {"phrases": phrases[start : start + 1000]})
        compare("`map`: phrases a CPU-s", len(phrases) / cost.cpu, least=2000)

    def scale(self) -> None:
        with self.server() as server:
            request, _ = self.upload(server, "ten times", inputs.ten_times(self.large))
        once, _ = self.job("`default` job, large", self.large_job)
        tenfold, _ = self.job("`default` job, ten times", request)
        compare("Ten times the corpus: times as long", tenfold.wall / once.wall, most=12)
        compare("Ten times the corpus: GB", tenfold.gigabytes, most=4)
        with self.server() as server, server.measure("Delete the corpus, ten times"):
            server.call("DELETE", f"/v1/corpora/{request['corpora'][0]}")  # type: ignore[index]

    def methods(self) -> None:
        with self.server(LAYTERM_ENCODER="none") as server:
            for method in METHODS:
                with server.measure(f"`{method}` job, large, with no encoder"):
                    server.finish("jobs", self.large_job | {"methods": [method]})
            for protocol in ("he2017", "mujib2018"):
                with server.measure(f"`{protocol}` evaluation of `simiterm`, large, 2 folds"):
                    server.finish(
                        "evaluations", self.large_job | {"protocol": protocol, "methods": ["simiterm"], "folds": 2}
                    )

    def command_line(self) -> None:
        for size, corpus in (("small", self.small), ("large", self.large)):
            report(
                f"`layterm mine`, {size}",
                str(run([self.layterm, "mine", str(corpus), "--vocabulary", str(self.chv)])[0]),
            )
        self.peer("yake", "YAKE, small", self.small)

    def reading(self) -> None:
        with self.server() as server:
            lookups: list[float] = []

            def look_up() -> None:
                lookups.append(server.milliseconds(f"{V}/lookup?q=heart+attack"))
                time.sleep(0.005)

            with server.measure("First lookup, which loads and indexes the CHV"):
                server.call("GET", f"{V}/lookup?q=cold")
            earlier = server.finish("jobs", self.small_job)["id"]
            job = server.finish("jobs", self.large_job, look_up)
            compare("`lookup` during a job: p99 in ms", percentile(lookups, 0.99), most=20)
            path, last = f"/v1/jobs/{job['id']}/suggestions", job["summary"]["suggestions"] - 200
            pages = [
                f"{path}?limit=200&{test}&cursor={cursor}"
                for test in [*FILTERS, f"new_since={earlier}"]
                for cursor in (0, last)
            ]
            slowest = max(percentile([server.milliseconds(page) for _ in range(200)], 0.99) for page in pages)
            compare("First and last pages, with each filter: worst p99 in ms", slowest, most=50)
            top = server.call("GET", f"{path}?limit=200")["items"]
            report(
                "A suggestion with its examples: p99",
                f"{percentile([server.milliseconds(path + '/' + item['id']) for item in top], 0.99):.1f} ms",
            )
            report("The pages' first file", f"{server.milliseconds('/'):.1f} ms")
            with server.measure("Export the job's suggestions"):
                server.send("GET", f"/v1/jobs/{job['id']}/export")
            with server.measure("Map 200 phrases"):
                server.call("POST", f"{V}/map", {"phrases": [item["term"] for item in top]})
            with server.measure("200 votes"):
                for item in top:
                    server.call("POST", f"{V}/votes", {"term": item["term"], "verdict": "accept"})
            with server.measure("200 decisions at once"):
                server.call(
                    "POST", f"{V}/decisions", {"items": [{"term": item["term"], "verdict": "accept"} for item in top]}
                )
            with server.measure("Publish"):
                version = server.call("POST", f"{V}/versions")
            for name in ("chv", "csv", "sssom", "synonyms", "skos", "fhir"):
                with server.measure(f"Export as `{name}`"):
                    server.send("GET", f"{V}/export?format={name}")
            with server.measure("Delete the version and the job"):
                server.call("DELETE", f"/v1/vocabularies/{version['id']}")
                server.call("DELETE", f"/v1/jobs/{job['id']}")

    def read_all(self, server: Server, path: str, **options: object) -> float:
        """The CPU seconds that a route takes over the large corpus."""
        texts = inputs.texts(self.large)
        batches = ["\n".join(texts[at : at + 100]) for at in range(0, len(texts), 100)]
        bodies = [json.dumps({"text": batch} | options).encode() for batch in batches]
        settings = "".join(f", `{name}: {json.dumps(value)}`" for name, value in options.items())
        with server.measure(f"`{path.rpartition('/')[2]}`{settings}, large, 100 posts a request") as cost:
            for body in bodies:
                server.send("POST", path, body)
        return cost.cpu

    def understanding(self) -> None:
        """Default `annotate`, with the standard vocabulary. The peers have only the CHV's terms to match."""
        with serve(self.layterm, self.data, Path(tempfile.mkdtemp(dir=self.folder))) as service:
            server, path = service.server, service.app_route("annotate")

            def annotate(text: str) -> Any:
                return server.call("POST", path, {"text": text})["matches"]

            for name, reader in (("layterm", annotate), ("medspaCy", medspacy_peer.annotator(service.chv_rows))):
                figures = score_diary(service, reader).figures.items()
                report(f"Diary lines, {name}", ", ".join(f"{figure} {value:.2f}" for figure, value in figures))
            milliseconds = []
            for case in read_cases(self.data / "gold/diary.jsonl") * 25:
                started = time.perf_counter()
                annotate(case["text"])
                milliseconds.append((time.perf_counter() - started) * 1000)
            compare("`annotate`, a diary line: p99 in ms", percentile(milliseconds, 0.99), most=5)
            ours = self.read_all(server, path)
        peers = self.peer("phrase_matcher", "spaCy's PhraseMatcher", self.large)
        report("`annotate`", f"{self.words / ours / 1e6:.2f}M words a CPU-s")
        compare("`annotate`: times PhraseMatcher's speed", peers / ours, least=2)

    def apps(self) -> None:
        rows, texts = inputs.chv_rows(self.chv), inputs.texts(self.large)
        queries = load.typed(rows)
        with self.server(CORES[:1]) as server:
            server.call("GET", f"{V}/lookup?q=cold")
            for route in ("lookup", "complete"):
                rate, p99 = load.hammer(server.url, f"{V}/{route}?q=", queries, self.folder)
                report(f"`{route}`, on one core", f"{rate:,.0f} requests a second, p99 {p99:.1f} ms")
            self.read_all(server, f"{V}/simplify", style="replace")
            self.read_all(server, f"{V}/simplify", style="gloss")
            # Both wait mostly for memory, whose speed varies on a shared machine, so they take turns.
            turns = [
                (
                    self.read_all(server, f"{V}/annotate", exact=True),
                    self.peer("ahocorasick", "ahocorasick-rs", self.large),
                )
                for _ in range(7)
            ]
            ours, peers = (percentile(list(costs), 0.5) for costs in zip(*turns, strict=True))
            for route, sample in (("annotate", texts[:10_000]), ("expand", queries)):
                with server.measure(
                    f"`{route}`, {len(sample):,} requests of one {'post' if route == 'annotate' else 'query'}"
                ):
                    for text in sample:
                        server.call("POST", f"{V}/{route}", {"text": text})
        report("`annotate`, exact", f"{self.words / ours / 1e6:.2f}M words a CPU-s")
        compare("`annotate`, exact: times ahocorasick-rs's speed, by the medians", peers / ours, least=2)
        compare("`complete`: p99 in ms", p99, most=5)
        with load.meilisearch(rows, self.folder) as url:
            if url is None:
                return report("Peer: Meilisearch", "skipped, since it is not on the PATH")
            theirs, p99 = load.hammer(url, "/indexes/chv/search?limit=10&q=", queries, self.folder)
        report("Peer: Meilisearch, on one core", f"{theirs:,.0f} requests a second, p99 {p99:.1f} ms")
        compare("`complete`: times Meilisearch's requests", rate / theirs, least=10)

    def fairness(self) -> None:
        phrases = [" ".join(text.split()[:4]) for text in inputs.texts(self.small)[:1000]]
        for name in ("the CHV", "the standard vocabulary"):
            with serve(self.layterm, self.data, Path(tempfile.mkdtemp(dir=self.folder))) as service:
                report(f"One heavy key, with {name}", "")
                if name == "the CHV":
                    vocabulary = service.server.upload("vocabularies?name=chv", self.chv)["name"]
                else:
                    vocabulary = service.standard
                fairness.run(service.server, vocabulary, phrases)

    def restarts(self) -> None:
        with self.server(LAYTERM_WORKERS="0") as server:
            path = f"/v1/jobs/{server.call('POST', '/v1/jobs', self.large_job)['id']}"
            worker, waits = [self.layterm, "worker", "--data-dir", str(self.folder / "data"), "--database-url", ""], []
            for _ in range(11):
                started = time.perf_counter()
                with subprocess.Popen(worker, stderr=subprocess.DEVNULL) as process:
                    while server.call("GET", path)["status"] == "queued":
                        time.sleep(0.02)
                    waits.append(time.perf_counter() - started)
                    time.sleep(0.5)
                    process.terminate()
                if (status := server.call("GET", path)["status"]) != "queued":
                    raise SystemExit(f"after SIGTERM, the job is {status}")
            server.call("DELETE", path)
        compare("A job after each of ten SIGTERMs: most seconds from the start to resuming", max(waits[1:]), most=2)

    def umls(self) -> None:
        file = inputs.mrconso(self.chv, 10_000_000)
        with self.server() as server, server.measure("Import an `MRCONSO.RRF` of 10M rows"):
            server.upload("vocabularies?name=umls", file)
        cost, _ = self.job("`default` job, large, that refers to it", self.large_job | {"references": ["umls"]})
        compare("Job with the 10M rows: GB", cost.gigabytes, most=4)

    def standard(self) -> None:
        for size, make in (("the stand-ins", mirror.plain), ("padded to the real sizes", mirror.padded)):
            # A server of its own, since the import would replace the others' `chv`.
            folder = Path(tempfile.mkdtemp(dir=self.folder))
            folder.chmod(0o755)
            cache = str(folder / "cache")
            with mirror.served(make(self.data)) as url:
                settings = {"LAYTERM_MIRROR": url, "LAYTERM_CACHE_DIR": cache, "no_proxy": "127.0.0.1"}
                with Server(self.layterm, folder, CORES[:2], **settings) as server:
                    with server.measure(f"Import the standard vocabulary, {size}") as cost:
                        server.finish("imports", {})
                    compare("↳ seconds", cost.wall, most=60)
                    compare("↳ GB", cost.gigabytes, most=1)
                with Server(self.layterm, folder, CORES[:2], **settings) as server:
                    with server.measure("First lookup, which loads, merges and indexes it"):
                        server.call("GET", f"{V}/lookup?q=ozempic")
                    server.call("POST", f"{V}/map", {"phrases": ["ozempic"]})
                    compare("↳ GB that the server then holds", server.resident_gigabytes(), most=0.5)
                mine = [self.layterm, "mine", str(self.small), "--mirror", url, "--cache-dir", cache]
                report("`layterm mine`, small, with it in the cache", str(run(mine)[0]))


PARTS = [
    "mining",
    "mapping",
    "scale",
    "methods",
    "command_line",
    "reading",
    "apps",
    "understanding",
    "umls",
    "standard",
    "fairness",
    "restarts",
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layterm", required=True)
    parser.add_argument("--data", type=Path, required=True, help="the folder of real data; see docs/models.md")
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"some of {', '.join(PARTS)}")
    options = parser.parse_args()
    if not (options.data / "corpora/medhelp.jsonl.gz").exists():
        parser.error("the benchmark needs real data: run `make bench DATA=FOLDER`, with the files of docs/models.md")
    inputs.MADE.mkdir(parents=True, exist_ok=True)
    print("| What | Figure |\n|---|---|")
    with tempfile.TemporaryDirectory(dir=inputs.MADE) as folder:
        bench = Bench(options.layterm, options.data, Path(folder).absolute())
        for part in options.parts:
            getattr(bench, part)()
