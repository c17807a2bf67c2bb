"""Other people's parsers read the exports, and get back the text that went in."""

import json
import logging
import os
import subprocess
from pathlib import Path

import pytest
from conftest import AWKWARD, HEART_ATTACK

# The package's models of R4 are those of R4B, which left these resources as they were.
from fhir.resources.R4B import get_fhir_model_class
from rdflib import OWL, RDF, SKOS, Graph, URIRef
from sssom.constants import SchemaValidationType
from sssom.parsers import parse_sssom_table
from sssom.validators import validate

LUCENE = Path(os.environ.get("LUCENE_JARS", "/usr/share/java"))


@pytest.fixture(params=["false", "true"], ids=["whole", "additions"])
def export(request, admin, tmp_path):
    def download(kind: str) -> Path:
        reply = admin.get("/v1/vocabularies/starter/export", params={"format": kind, "additions": request.param})
        path = tmp_path / reply.raise_for_status().headers["content-disposition"].split('"')[1]
        path.write_bytes(reply.content)
        return path

    return download


def test_sssom(export, caplog):
    path = export("sssom")
    # This release's `strict` has its check of the metadata inverted, so the warnings are checked in its place.
    mappings = parse_sssom_table(path)
    assert not [record.message for record in caplog.records if record.levelno >= logging.WARNING]
    validate(mappings, [SchemaValidationType.JsonSchema, SchemaValidationType.PrefixMapCompleteness])
    table = mappings.df
    # The parser drops a row that it does not like.
    assert len(table) == sum(line.startswith("layterm.") for line in path.read_text().splitlines())
    assert table.subject_id.is_unique
    assert mappings.metadata["mapping_set_version"] == "2"
    local = table[table.subject_id.str.startswith("layterm.local:")].set_index("subject_label")
    assert set(local.predicate_id[AWKWARD]) == {"skos:exactMatch"}
    assert local.predicate_id["widowmaker"] == "skos:broadMatch"
    assert local.object_id["foot on floor effect"].startswith("layterm.concept:CL")
    assert local.comment.str.contains("accepted by admin").all()


def test_skos(export):
    graph = Graph().parse(export("skos"))
    assert str(graph.value(URIRef("urn:layterm:starter"), OWL.versionInfo)) == "2"
    for concept in graph.subjects(RDF.type, SKOS.Concept):
        kinds = [set(graph.objects(concept, kind)) for kind in (SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel)]
        assert len(kinds[0]) == 1 and sum(map(len, kinds)) == len(set.union(*kinds))
    concept = URIRef(f"urn:layterm:starter:concept:{HEART_ATTACK}")
    assert set(AWKWARD) <= {str(label) for label in graph.objects(concept, SKOS.altLabel)}
    for predicate, term in [(SKOS.broadMatch, "widowmaker"), (SKOS.narrowMatch, "ticker woes")]:
        assert str(graph.value(graph.value(None, predicate, concept), SKOS.prefLabel)) == term


def test_synonyms(export):
    jars = [max(LUCENE.glob(f"lucene-{part}-8*.jar")) for part in ("core", "analyzers-common")]
    program = Path(__file__).with_name("Synonyms.java")
    command = ["java", "-cp", os.pathsep.join(map(str, jars)), program, export("synonyms")]
    rules = {tuple(line.split("\t")) for line in subprocess.check_output(command, encoding="utf-8").splitlines()}
    assert {(term, "heart attack") for term in [*AWKWARD, "hartt atack"]} <= rules
    assert {typed for typed, found in rules if found == "hartt atack"} == {"hartt atack"}
    assert not {"widowmaker", "in", "but", "all", "ms", "aids"} & {term for rule in rules for term in rule}


def resource(content: bytes, kind: str):
    def has_gap(value) -> bool:
        inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
        return value in (None, "", [], {}) or any(map(has_gap, inner))

    parsed = json.loads(content)
    # FHIR forbids empty values, which the models let through.
    assert parsed["resourceType"] == kind and not has_gap(parsed)
    return get_fhir_model_class(kind).model_validate(parsed)


def test_code_system(export):
    system = resource(export("fhir").read_bytes(), "CodeSystem")
    concepts = {concept.code: concept for concept in system.concept}
    assert len(concepts) == len(system.concept)
    assert {name.value for name in concepts[HEART_ATTACK].designation if name.use.code == "local"} == set(AWKWARD)
    used = {found.code for concept in system.concept for found in concept.property or []}
    assert used <= {declared.code for declared in system.property}


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("metadata", "CapabilityStatement"),
        (f"CodeSystem/$lookup?system=urn:layterm:starter&code={HEART_ATTACK}", "Parameters"),
        (f"CodeSystem/$validate-code?url=starter&code={HEART_ATTACK}&display=no", "Parameters"),
        ("ValueSet/$expand?url=starter&filter=heart&includeDesignations=true", "ValueSet"),
        ("ValueSet/$expand?url=starter&count=0", "ValueSet"),
        (f"ValueSet/$validate-code?url=starter&code={HEART_ATTACK}", "Parameters"),
        ("CodeSystem?url=urn:layterm:starter", "Bundle"),
        ("ValueSet?url=urn:layterm:starter?fhir_vs", "Bundle"),
        ("CodeSystem?url=http://loinc.org", "Bundle"),
        ("CodeSystem/$lookup?system=starter&code=none", "OperationOutcome"),
    ],
)
def test_fhir_operations(admin, path, kind):
    resource(admin.get(f"/fhir/{path}").content, kind)


def test_codes_in_sssom(admin, standard, tmp_path, caplog):
    path = tmp_path / "standard.sssom.tsv"
    path.write_bytes(admin.get(f"/v1/vocabularies/{standard}/export?format=sssom").content)
    mappings = parse_sssom_table(path)
    assert not [record.message for record in caplog.records if record.levelno >= logging.WARNING]
    validate(mappings, [SchemaValidationType.JsonSchema, SchemaValidationType.PrefixMapCompleteness])
    table = mappings.df
    assert len(table) == sum(not line.startswith("#") for line in path.read_text().splitlines()) - 1
    codes = set(table.object_id[table.subject_id == "UMLS:C0011860"])
    assert codes == {"MONDO:9000001", "MESH:D9001", "SNOMEDCT:9001", "ICD10CM:E99"}


def test_codes_in_skos_and_the_code_system(admin, standard):
    graph = Graph().parse(data=admin.get(f"/v1/vocabularies/{standard}/export?format=skos").text)
    diabetes = URIRef(f"urn:layterm:{standard}:concept:C0011860")
    assert (diabetes, SKOS.exactMatch, URIRef("http://snomed.info/id/9001")) in graph
    assert str(graph.value(graph.value(diabetes, SKOS.broader), SKOS.prefLabel)) == "Gland Diseases"
    resource(admin.get(f"/v1/vocabularies/{standard}/export?format=fhir").content, "CodeSystem")


@pytest.mark.parametrize(
    ("query", "codes"),
    [
        ("system=urn:layterm:standard&code=C0011860&targetsystem=http://hl7.org/fhir/sid/icd-10-cm", ["E99"]),
        ("system=http://snomed.info/sct&code=9002&targetsystem=urn:layterm:standard", ["C0027497"]),
        ("system=urn:layterm:standard&code=none", []),
    ],
)
def test_translate(admin, standard, query, codes):
    result, *rest = resource(admin.get(f"/fhir/ConceptMap/$translate?{query}").content, "Parameters").parameter
    parts = [part for found in rest if found.name == "match" for part in found.part]
    assert [part.valueCoding.code for part in parts if part.name == "concept"] == codes
    assert result.valueBoolean == bool(codes)
