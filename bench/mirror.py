"""A stand-in for the publishers, with its files as they are or padded to the sizes of the real ones."""

import contextlib
import functools
import gzip
import http.server
import itertools
import re
import shutil
import threading
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from inputs import MADE

RXNORM = "RxNorm_full_prescribe_current.zip"
# Unpacked, as the publishers gave them in 2025.
RXNCONSO_BYTES = 30_400_000
RXNREL_BYTES = 194_600_000
RXNSAT_BYTES = 275_200_000
MESH_BYTES = 314_000_000
MONDO_BYTES = 53_000_000

SCOPE_NOTE = "<ScopeNote>" + "A made-up note of about the usual length. " * 6 + "</ScopeNote>\n"
QUALIFIER = (
    "<AllowableQualifier>\n<QualifierReferredTo>\n<QualifierUI>Q000008</QualifierUI>\n<QualifierName>\n"
    "<String>made-up qualifier</String>\n</QualifierName>\n</QualifierReferredTo>\n"
    "<Abbreviation>AD</Abbreviation>\n</AllowableQualifier>\n"
)


def plain(data: Path) -> Path:
    folder = MADE / "mirror"
    folder.mkdir(exist_ok=True)
    vocabularies = data / "vocabularies"
    for file in [vocabularies / "CHV_flatfiles_all.zip", vocabularies / "hp.obo.gz"]:
        shutil.copyfile(file, folder / file.name)
    for file in (vocabularies / "open/mirror").iterdir():
        shutil.copyfile(file, folder / file.name)
    return folder


def filled(start: bytes, size: int, row: Callable[[int], str]) -> bytes:
    """Some rows, and made-up ones after them up to a size."""
    content = bytearray(start)
    numbers = itertools.count(20_000_000)
    while len(content) < size:
        content += row(next(numbers)).encode()
    return bytes(content)


def pad_rxnorm(path: Path) -> None:
    """Adds what the real file mostly is: products, their synonyms, and relations between them."""
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}

    def product(n: int) -> str:
        kind = "RXNORM|SY" if n % 3 == 0 else "MTHSPL|DP"
        return f"{n // 6}|ENG||||||{n}|{n}|||{kind}|{n}|madeupium {n % 997} MG Oral Tablet [Brand {n}]||N|4096|\n"

    def relation(n: int) -> str:
        kind = "tradename_of" if n % 30 == 0 else "has_inactive_ingredient"
        return f"{n}||CUI|RO|{n * 7}||CUI|{kind}|{n}||RXNORM|||||4096|\n"

    def attribute(n: int) -> str:
        return f"{n}|||{n}|AUI|{n}|||NDC|MTHSPL|{n * 7}|N|4096|\n"

    for name, size, row in [
        ("rrf/RXNCONSO.RRF", RXNCONSO_BYTES, product),
        ("rrf/RXNREL.RRF", RXNREL_BYTES, relation),
        ("rrf/RXNSAT.RRF", RXNSAT_BYTES, attribute),
    ]:
        files[name] = filled(files[name], size, row)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def pad_mesh(path: Path) -> None:
    """Gives each descriptor a scope note, which is stored, and qualifiers, which are parsed and passed over."""
    xml = gzip.decompress(path.read_bytes()).decode()
    xml = re.sub(r'(?s)(<Concept PreferredConceptYN="Y">.*?</ConceptName>\n)', rf"\1{SCOPE_NOTE}", xml)
    each = (MESH_BYTES - len(xml)) // xml.count("<ConceptList>") // len(QUALIFIER)
    qualifiers = f"<AllowableQualifiersList>\n{QUALIFIER * each}</AllowableQualifiersList>\n"
    path.write_bytes(gzip.compress(xml.replace("<ConceptList>", qualifiers + "<ConceptList>").encode(), 1))


def pad_mondo(path: Path) -> None:
    """Adds the 4,000 terms that the stand-in lacks, and to every term the kind of clause that it has lost."""
    obo = gzip.decompress(path.read_bytes()).decode()
    for n in range(9_000_000, 9_004_000):
        synonyms = "".join(f'synonym: "made-up {word} {n}" EXACT []\n' for word in ("illness", "ailment", "malady"))
        obo += f"\n[Term]\nid: MONDO:{n}\nname: made-up disease {n}\n{synonyms}"
    clause = 'xref: MEDGEN:1 {source="MONDO:relatedTo", source="DOID:1"}\n'
    each = -((len(obo) - MONDO_BYTES) // (obo.count("\nname: ") * len(clause)))
    path.with_suffix("").write_text(obo.replace("\nname: ", f"\n{clause * each}name: "))
    path.unlink()


def padded(data: Path) -> Path:
    folder = MADE / "padded_mirror"
    if not folder.exists():
        part = Path(shutil.copytree(plain(data), folder.with_suffix(".part"), dirs_exist_ok=True))
        pad_rxnorm(part / RXNORM)
        pad_mesh(next(part.glob("desc*.gz")))
        pad_mondo(part / "mondo.obo.gz")
        part.rename(folder)
    return folder


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def served(folder: Path) -> Iterator[str]:
    """Serves a folder on loopback, and gives its URL."""
    handler = functools.partial(QuietHandler, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
