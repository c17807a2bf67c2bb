"""A running server, whose vocabulary `starter` has awkward additions in its second version."""

import datetime
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
ADMIN_KEY = "admin-key-of-the-tests"
HEART_ATTACK = "C0027051"
# Each holds what some format gives a meaning to.
AWKWARD = [
    'ticker, #1 => "bad" \\ stop',
    "#heartstop",
    "=cmd()",
    "<script>cœur</script> 💔",
    '"""jammer',
    "50% blocked|x",
]


def accept(term: str, relation: str = "exact", *labels: str) -> dict:
    concepts = [{"cui": HEART_ATTACK, "relation": relation}]
    return {"term": term, "verdict": "accept", "concepts": concepts, "labels": labels}


DECISIONS = [
    *map(accept, AWKWARD),
    accept("hartt atack", "exact", "disparaged"),
    accept("widowmaker", "broad"),
    accept("ticker woes", "narrow"),
    accept("cath lab visit", "related"),
    {"term": "foot on floor effect", "verdict": "accept"},
]


@pytest.fixture(scope="session")
def environment() -> dict[str, str]:
    """Has nothing of the developer's own layterm setup, and finds the tools that are installed beside pytest."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name == "LAYTERM_POSTGRES_BIN" or not name.startswith(("LAYTERM_", "DATABASE_URL"))
    }
    return kept | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{kept['PATH']}", "no_proxy": "127.0.0.1"}


def mirror(folder: Path) -> Path:
    files = Path(shutil.copytree(ROOT / "tests/fixtures/mirror", folder / "mirror"))
    (files / f"desc{datetime.date.today().year}.gz").write_bytes(gzip.compress((files / "desc.xml").read_bytes()))
    return files


@pytest.fixture(scope="session")
def standard(admin: httpx.Client) -> str:
    """The name of a tiny standard vocabulary."""
    job = admin.post("/v1/imports", json={"name": "standard"}).raise_for_status().json()
    while job["status"] in ("queued", "running"):
        time.sleep(0.05)
        job = admin.get(f"/v1/jobs/{job['id']}").json()
    assert job["status"] == "succeeded", job
    return "standard"


@pytest.fixture(scope="session")
def admin(environment: dict[str, str]) -> Iterator[httpx.Client]:
    binary = os.environ.get("LAYTERM_BIN", ROOT / "target/debug/layterm")
    # A real vocabulary, such as the CHV's zip, can stand in for the starter.
    vocabulary = Path(os.environ.get("LAYTERM_OUTSIDE_VOCABULARY", ROOT / "assets/sample/vocabulary.tsv"))
    settings = {
        "LAYTERM_ENCODER": "none",
        "LAYTERM_ADMIN_KEY": ADMIN_KEY,
        "LAYTERM_CORS_ORIGINS": "https://app.example",
    }
    with tempfile.TemporaryDirectory() as folder:
        # Started as root, Postgres runs as another user.
        os.chmod(folder, 0o755)
        settings |= {"LAYTERM_MIRROR": str(mirror(Path(folder))), "LAYTERM_CACHE_DIR": f"{folder}/cache"}
        command = [binary, "serve", "--listen", "127.0.0.1:0", "--data-dir", f"{folder}/data"]
        with subprocess.Popen(command, env=environment | settings, stdout=subprocess.PIPE, text=True) as server:
            try:
                line = server.stdout.readline()
                assert line.startswith("Listening on "), "the server did not start"
                headers = {"Authorization": f"Bearer {ADMIN_KEY}"}
                with httpx.Client(base_url=line.split()[-1], headers=headers, timeout=300, trust_env=False) as client:
                    client.post("/v1/vocabularies?name=starter", content=vocabulary.read_bytes()).raise_for_status()
                    client.post("/v1/vocabularies/starter/decisions", json={"items": DECISIONS}).raise_for_status()
                    client.post("/v1/vocabularies/starter/versions", json={}).raise_for_status()
                    yield client
            finally:
                server.terminate()
