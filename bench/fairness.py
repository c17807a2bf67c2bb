"""One `app` key does each heavy thing in turn, while another key's requests are timed."""

import collections
import contextlib
import http.client
import itertools
import json
import multiprocessing
import os
import resource
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass

from harness import Server, compare, percentile, report

SECONDS = 15
# A version that was replaced is freed in the background.
SECONDS_TO_FREE = 2
# Both keys stay under the rate limit of 100 requests a second.
LIGHT_PAUSE = 0.025
HEAVY_REQUESTS_A_SECOND = 90
# The server is killed if it grows by this much, as it would be in a container.
CAP_GIGABYTES = 2
DIARY_LINE = (
    "Woke up with a pounding headache and felt dizzy, but no fever. Took two Advil and my blood sugar was fine."
)
CROWDED_TERMS = 5000

Outcomes = collections.Counter[str]


@dataclass
class Client:
    address: str
    key: str

    def start(self, path: str, body: bytes | None = None) -> http.client.HTTPConnection:
        connection = http.client.HTTPConnection(self.address, timeout=60)
        headers = {"Authorization": f"Bearer {self.key}", "Accept-Encoding": "gzip"}
        connection.request("POST" if body else "GET", f"/v1/vocabularies/{path}", body, headers)
        return connection

    def call(self, path: str, body: bytes | None = None) -> int:
        with contextlib.closing(self.start(path, body)) as connection:
            response = connection.getresponse()
            response.read()
            return response.status


@dataclass
class Heavy:
    """So many connections, each of which repeats some requests."""

    connections: int
    paths: list[str]
    body: object = None
    # With this, a request's answer is never read, and its connection is closed after so many seconds.
    leaves_after: float | None = None

    def run(self, client: Client) -> Outcomes:
        body, end = json.dumps(self.body).encode() if self.body else None, time.monotonic() + SECONDS

        def request(path: str) -> str:
            if self.leaves_after is None:
                return str(client.call(path, body))
            with contextlib.closing(client.start(path, body)):
                time.sleep(self.leaves_after)
            return "unread"

        def repeat(first: int) -> Outcomes:
            outcomes = Outcomes()
            for path in itertools.islice(itertools.cycle(self.paths), first, None):
                if (started := time.monotonic()) >= end:
                    break
                outcomes[request(path)] += 1
                time.sleep(max(0, started + self.connections / HEAVY_REQUESTS_A_SECOND - time.monotonic()))
            return outcomes

        with ThreadPoolExecutor(self.connections) as threads:
            return sum(threads.map(repeat, range(self.connections)), Outcomes())


def hold_idle_connections(client: Client) -> Outcomes:
    resource.setrlimit(resource.RLIMIT_NOFILE, (2048, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    connections = [http.client.HTTPConnection(client.address) for _ in range(1100)]
    for connection in connections:
        connection.connect()
    time.sleep(SECONDS)
    return Outcomes(idle=len(connections))


class Trial:
    def __init__(self, server: Server, vocabulary: str) -> None:
        self.server, self.vocabulary = server, vocabulary
        keys = (server.call("POST", "/v1/keys", {"name": name, "role": "app"})["key"] for name in ("light", "heavy"))
        self.light, self.heavy = (Client(server.url.removeprefix("http://"), key) for key in keys)
        self.published = 0
        self.resting_gigabytes = 0.0

    def settle(self) -> None:
        """Loads the latest version, and notes the server's size. All growth is counted from that."""
        self.light_milliseconds("lookup?q=cold")
        time.sleep(SECONDS_TO_FREE)
        self.resting_gigabytes = self.server.resident_gigabytes()

    def publish(self) -> str:
        self.published += 1
        decision = {"term": f"new term {self.published}", "verdict": "accept"}
        self.server.call("POST", f"/v1/vocabularies/{self.vocabulary}/decisions", {"items": [decision]})
        return str(self.server.call("POST", f"/v1/vocabularies/{self.vocabulary}/versions")["id"])

    def light_milliseconds(self, route: str, body: bytes | None = None) -> float:
        time.sleep(LIGHT_PAUSE / 2)
        started = time.perf_counter()
        if (status := self.light.call(f"{self.vocabulary}/{route}", body)) != 200:
            raise SystemExit(f"the other key's {route} got {status}")
        return (time.perf_counter() - started) * 1000

    @contextlib.contextmanager
    def watching(self, name: str) -> Iterator[None]:
        """Times the light key, and follows the server's memory, for as long as a block takes."""
        time.sleep(SECONDS_TO_FREE)
        is_over = threading.Event()

        def sample() -> tuple[float, float, float]:
            lookups, annotations, growth = [], [], 0.0
            while not is_over.is_set():
                lookups.append(self.light_milliseconds("lookup?q=heart+attack"))
                annotations.append(self.light_milliseconds("annotate", json.dumps({"text": DIARY_LINE}).encode()))
                growth = max(growth, self.server.resident_gigabytes() - self.resting_gigabytes)
                if growth > CAP_GIGABYTES:
                    self.server.process.kill()
            return percentile(lookups, 0.99), percentile(annotations, 0.99), growth

        with ThreadPoolExecutor(1) as thread:
            sampling = thread.submit(sample)
            try:
                yield
            finally:
                is_over.set()
            lookup, annotate, growth = sampling.result()
        compare(f"{name}: another key's `lookup`, p99 in ms", lookup, most=20)
        compare("↳ its `annotate`, p99 in ms", annotate, most=50)
        compare("↳ MB that the server grows by", growth * 1000, most=300)

    def suffer(self, name: str, heavy: Callable[[Client], Outcomes]) -> None:
        # The heavy client stands for one on another machine, so it gives way to the one that is timed.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.nice, (10,)) as process:
            process.submit(int).result()
            with self.watching(name):
                outcomes = process.submit(heavy, self.heavy).result()
        report("↳ the heavy key's requests", ", ".join(f"{count} × {kind}" for kind, count in sorted(outcomes.items())))


def run(server: Server, vocabulary: str, phrases: list[str]) -> None:
    trial = Trial(server, vocabulary)
    old_versions = [trial.publish() for _ in range(6)][:-1]
    crowded = "term,cui\nsore,C1\n" + "".join(f"sore kind {number},C1\n" for number in range(CROWDED_TERMS))
    server.send("POST", "/v1/vocabularies?name=crowded", crowded.encode())
    trial.heavy.call("crowded/lookup?q=sore")
    trial.settle()

    annotate, map_ = [f"{vocabulary}/annotate"], [f"{vocabulary}/map"]
    dense = {"text": "ms " * ((1 << 20) // 3), "overlaps": True, "everything": True}
    just_allowed = dense | {"text": "ms " * 80_000}
    loads = {
        "20 unread answers to 1 MiB of `ms`": Heavy(20, annotate, dense, leaves_after=SECONDS),
        "20 unread answers of nearly the largest size": Heavy(20, annotate, just_allowed, leaves_after=SECONDS),
        "40 clients that read such answers": Heavy(40, annotate, just_allowed),
        "Bursts of the longest short texts": Heavy(90, annotate, {"text": DIARY_LINE * 75}),
        "Eight `map` calls of 1,000 phrases": Heavy(8, map_, {"phrases": phrases}),
        "Abandoned `map` calls": Heavy(4, map_, {"phrases": phrases}, leaves_after=0.1),
        "`expand` of 900 terms with 5,000 synonyms": Heavy(8, ["crowded/expand"], {"text": "sore, " * 900}),
    }
    with trial.watching("No heavy key"):
        time.sleep(SECONDS)
    with trial.watching("Three publications"):
        for _ in range(3):
            trial.publish()
    for name, heavy in loads.items():
        trial.suffer(name, heavy.run)
    trial.suffer("1,100 idle connections", hold_idle_connections)
    for route in ("lookup", "complete"):
        paths = [f"{old}/{route}?q=cold" for old in old_versions]
        trial.suffer(f"`{route}` in five old versions", Heavy(5, paths).run)
