openapi: 3.1.0
info:
  title: layterm
  description: |-
    Mines the health words that people really use, and serves them as a vocabulary.

    Each operation's security requirement names the least role that may call it: `app`, `reader`, `curator` or `admin`. Unknown parameters and fields are errors.
  license:
    name: Apache-2.0
    identifier: Apache-2.0
  version: 0.1.0
paths:
  /fhir/CodeSystem:
    get:
      tags:
      - FHIR
      summary: Find a code system by its URL.
      description: It comes without its concepts, which `export` has.
      operationId: fhir_search_code_systems
      parameters:
      - name: url
        in: query
        description: The canonical URL. Any that is not served here finds nothing.
        required: true
        schema:
          type: string
      - name: version
        in: query
        description: A version's number. The latest by default.
        required: false
        schema:
          type: string
      - name: _count
        in: query
        description: 'Ignored: there is at most one match.'
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A Bundle of one CodeSystem, or of none
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
  /fhir/CodeSystem/$lookup:
    get:
      tags:
      - FHIR
      summary: Read a concept's names and properties.
      operationId: fhir_lookup
      parameters:
      - name: system
        in: query
        description: '`urn:layterm:` and the vocabulary''s name, or the bare name.'
        required: false
        schema:
          type: string
      - name: url
        in: query
        description: The same as `system`.
        required: false
        schema:
          type: string
      - name: version
        in: query
        description: A version's number. The latest by default.
        required: false
        schema:
          type: string
      - name: code
        in: query
        description: A CUI.
        required: false
        schema:
          type: string
      - name: coding
        in: query
        description: 'In place of `system` and `code`: `system|code`.'
        required: false
        schema:
          type: string
      - name: codeableConcept
        in: query
        description: Likewise. In a POST, it may have several codings.
        required: false
        schema:
          type: string
      - name: display
        in: query
        description: 'For `$validate-code`: a name to check too.'
        required: false
        schema:
          type: string
      - name: property
        in: query
        description: 'For `$lookup`: the properties to give. All by default.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: displayLanguage
        in: query
        description: 'Ignored: names are in English.'
        required: false
        schema:
          type: string
      - name: language
        in: query
        description: Likewise.
        required: false
        schema:
          type: string
      - name: date
        in: query
        description: 'Ignored: `version` chooses.'
        required: false
        schema:
          type: string
      - name: abstract
        in: query
        description: 'Ignored: no concept is abstract.'
        required: false
        schema:
          type: string
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: Parameters
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '304':
          description: The ETag holds
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
    post:
      tags:
      - FHIR
      summary: Read a concept's names and properties, given Parameters.
      operationId: fhir_lookup_by_post
      parameters:
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/fhir+json:
            schema:
              $ref: '#/components/schemas/FhirResource'
        required: true
      responses:
        '200':
          description: Parameters
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
  /fhir/CodeSystem/$validate-code:
    get:
      tags:
      - FHIR
      summary: Check a code, and that a name is one of its concept's.
      operationId: fhir_validate_code
      parameters:
      - name: system
        in: query
        description: '`urn:layterm:` and the vocabulary''s name, or the bare name.'
        required: false
        schema:
          type: string
      - name: url
        in: query
        description: The same as `system`.
        required: false
        schema:
          type: string
      - name: version
        in: query
        description: A version's number. The latest by default.
        required: false
        schema:
          type: string
      - name: code
        in: query
        description: A CUI.
        required: false
        schema:
          type: string
      - name: coding
        in: query
        description: 'In place of `system` and `code`: `system|code`.'
        required: false
        schema:
          type: string
      - name: codeableConcept
        in: query
        description: Likewise. In a POST, it may have several codings.
        required: false
        schema:
          type: string
      - name: display
        in: query
        description: 'For `$validate-code`: a name to check too.'
        required: false
        schema:
          type: string
      - name: property
        in: query
        description: 'For `$lookup`: the properties to give. All by default.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: displayLanguage
        in: query
        description: 'Ignored: names are in English.'
        required: false
        schema:
          type: string
      - name: language
        in: query
        description: Likewise.
        required: false
        schema:
          type: string
      - name: date
        in: query
        description: 'Ignored: `version` chooses.'
        required: false
        schema:
          type: string
      - name: abstract
        in: query
        description: 'Ignored: no concept is abstract.'
        required: false
        schema:
          type: string
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: Parameters, with `result`
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '304':
          description: The ETag holds
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
    post:
      tags:
      - FHIR
      summary: Check a code, given Parameters.
      operationId: fhir_validate_code_by_post
      parameters:
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/fhir+json:
            schema:
              $ref: '#/components/schemas/FhirResource'
        required: true
      responses:
        '200':
          description: Parameters, with `result`
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
  /fhir/ConceptMap/$translate:
    get:
      tags:
      - FHIR
      summary: Translate between a concept and its codes in RxNorm, MeSH, SNOMED CT, ICD-10 and others.
      operationId: fhir_translate
      parameters:
      - name: url
        in: query
        description: |-
          `urn:layterm:` and the vocabulary's name, or the bare name. It is needed only if neither `system` nor
          `targetsystem` is the vocabulary.
        required: false
        schema:
          type: string
      - name: conceptMapVersion
        in: query
        description: A version's number. The latest by default.
        required: false
        schema:
          type: string
      - name: system
        in: query
        description: 'The code''s system: the vocabulary, or another such as `http://snomed.info/sct`.'
        required: false
        schema:
          type: string
      - name: version
        in: query
        description: The version of `system`. It counts only if that is the vocabulary.
        required: false
        schema:
          type: string
      - name: code
        in: query
        required: false
        schema:
          type: string
      - name: coding
        in: query
        description: 'In place of `system` and `code`: `system|code`.'
        required: false
        schema:
          type: string
      - name: codeableConcept
        in: query
        description: Likewise. In a POST, it may have several codings.
        required: false
        schema:
          type: string
      - name: targetsystem
        in: query
        description: The one system to translate into. All by default.
        required: false
        schema:
          type: string
      - name: target
        in: query
        description: The same, as the value set of all its codes.
        required: false
        schema:
          type: string
      - name: source
        in: query
        description: 'Ignored: `system` says where the code is from.'
        required: false
        schema:
          type: string
      - name: reverse
        in: query
        description: 'Ignored: every mapping goes both ways.'
        required: false
        schema:
          type: string
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: Parameters, with `result` and each `match`
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '304':
          description: The ETag holds
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
    post:
      tags:
      - FHIR
      summary: Translate a code, given Parameters.
      operationId: fhir_translate_by_post
      parameters:
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/fhir+json:
            schema:
              $ref: '#/components/schemas/FhirResource'
        required: true
      responses:
        '200':
          description: Parameters, with `result` and each `match`
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
  /fhir/ValueSet:
    get:
      tags:
      - FHIR
      summary: Find the value set of all of a vocabulary's codes by its URL.
      operationId: fhir_search_value_sets
      parameters:
      - name: url
        in: query
        description: The canonical URL. Any that is not served here finds nothing.
        required: true
        schema:
          type: string
      - name: version
        in: query
        description: A version's number. The latest by default.
        required: false
        schema:
          type: string
      - name: _count
        in: query
        description: 'Ignored: there is at most one match.'
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A Bundle of one ValueSet, or of none
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
  /fhir/ValueSet/$expand:
    get:
      tags:
      - FHIR
      summary: List the concepts that match what a person typed, or all of them.
      operationId: fhir_expand
      parameters:
      - name: url
        in: query
        description: '`urn:layterm:` and the vocabulary''s name, with or without `?fhir_vs`, or the bare name.'
        required: true
        schema:
          type: string
      - name: valueSetVersion
        in: query
        description: A version's number. The latest by default.
        required: false
        schema:
          type: string
      - name: version
        in: query
        description: The same as `valueSetVersion`.
        required: false
        schema:
          type: string
      - name: system-version
        in: query
        description: Likewise, as `system|version`.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: filter
        in: query
        description: What the person typed. It is matched as by `complete`.
        required: false
        schema:
          type: string
      - name: count
        in: query
        description: Codes to give, of which at most 1,000 are. 0 asks only for the total.
        required: false
        schema:
          type: integer
          format: int32
          default: 100
          minimum: 0
      - name: _count
        in: query
        description: The same as `count`.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: includeDesignations
        in: query
        description: Give each concept's other names too.
        required: false
        schema:
          type: boolean
      - name: displayLanguage
        in: query
        description: 'Ignored: names are in English.'
        required: false
        schema:
          type: string
      - name: designation
        in: query
        description: Ignored.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: includeDefinition
        in: query
        description: Ignored.
        required: false
        schema:
          type: boolean
      - name: date
        in: query
        description: 'Ignored: `valueSetVersion` chooses.'
        required: false
        schema:
          type: string
      - name: activeOnly
        in: query
        description: 'Ignored: every code is active.'
        required: false
        schema:
          type: boolean
      - name: excludeNested
        in: query
        description: 'Ignored: the list is flat.'
        required: false
        schema:
          type: boolean
      - name: excludeNotForUI
        in: query
        description: 'Ignored: every code can be chosen.'
        required: false
        schema:
          type: boolean
      - name: excludePostCoordinated
        in: query
        description: 'Ignored: no code is composed.'
        required: false
        schema:
          type: boolean
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A ValueSet
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '304':
          description: The ETag holds
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
    post:
      tags:
      - FHIR
      summary: List concepts, given Parameters.
      operationId: fhir_expand_by_post
      parameters:
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/fhir+json:
            schema:
              $ref: '#/components/schemas/FhirResource'
        required: true
      responses:
        '200':
          description: A ValueSet
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
  /fhir/ValueSet/$validate-code:
    get:
      tags:
      - FHIR
      summary: Check that a code is in a vocabulary's value set, and that a name is one of its concept's.
      operationId: fhir_validate_in_value_set
      parameters:
      - name: url
        in: query
        description: '`urn:layterm:` and the vocabulary''s name, with or without `?fhir_vs`, or the bare name.'
        required: true
        schema:
          type: string
      - name: valueSetVersion
        in: query
        description: A version's number. The latest by default.
        required: false
        schema:
          type: string
      - name: systemVersion
        in: query
        description: The same as `valueSetVersion`.
        required: false
        schema:
          type: string
      - name: system
        in: query
        description: The code's system. A code of any other than the vocabulary is no member.
        required: false
        schema:
          type: string
      - name: code
        in: query
        description: A CUI.
        required: false
        schema:
          type: string
      - name: coding
        in: query
        description: 'In place of `system` and `code`: `system|code`.'
        required: false
        schema:
          type: string
      - name: codeableConcept
        in: query
        description: Likewise. In a POST, it may have several codings.
        required: false
        schema:
          type: string
      - name: display
        in: query
        description: A name to check too.
        required: false
        schema:
          type: string
      - name: inferSystem
        in: query
        description: 'Ignored: a code without a system is the vocabulary''s.'
        required: false
        schema:
          type: boolean
      - name: displayLanguage
        in: query
        description: 'Ignored: names are in English.'
        required: false
        schema:
          type: string
      - name: date
        in: query
        description: 'Ignored: `valueSetVersion` chooses.'
        required: false
        schema:
          type: string
      - name: abstract
        in: query
        description: 'Ignored: no concept is abstract.'
        required: false
        schema:
          type: boolean
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: Parameters, with `result`
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        '304':
          description: The ETag holds
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
    post:
      tags:
      - FHIR
      summary: Check a code against a value set, given Parameters.
      operationId: fhir_validate_in_value_set_by_post
      parameters:
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/fhir+json:
            schema:
              $ref: '#/components/schemas/FhirResource'
        required: true
      responses:
        '200':
          description: Parameters, with `result`
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - key:
        - app
  /fhir/metadata:
    get:
      tags:
      - FHIR
      summary: Read the FHIR CapabilityStatement.
      operationId: fhir_metadata
      parameters:
      - name: mode
        in: query
        description: '`full` or `normative`, which give the same.'
        required: false
        schema:
          type: string
      - name: _format
        in: query
        description: Only JSON is served.
        required: false
        schema:
          type: string
      - name: _pretty
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _summary
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      - name: _elements
        in: query
        description: Ignored.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A CapabilityStatement
          content:
            application/fhir+json:
              schema:
                $ref: '#/components/schemas/FhirResource'
        4XX:
          $ref: '#/components/responses/OperationOutcome'
        5XX:
          $ref: '#/components/responses/OperationOutcome'
      security:
      - {}
  /healthz:
    get:
      tags:
      - Operations
      summary: Whether the process is alive.
      operationId: check_health
      responses:
        '200':
          description: It is
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - {}
  /metrics:
    get:
      tags:
      - Operations
      summary: Read the metrics, for Prometheus.
      operationId: get_metrics
      responses:
        '200':
          description: The metrics
          content:
            application/openmetrics-text:
              schema:
                type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /readyz:
    get:
      tags:
      - Operations
      summary: Whether the database can be reached.
      operationId: check_readiness
      responses:
        '200':
          description: It can
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - {}
  /v1/corpora:
    get:
      tags:
      - Corpora
      summary: List corpora, newest first.
      operationId: list_corpora
      parameters:
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of corpora
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Corpus'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    post:
      tags:
      - Corpora
      summary: Upload a corpus.
      description: JSON Lines, JSON, CSV, TSV, xlsx or plain text; packed with gzip, zstd or zip, or not.
      operationId: create_corpus
      parameters:
      - name: name
        in: query
        description: The file's name by default.
        required: false
        schema:
          type: string
          maxLength: 200
      - name: kind
        in: query
        required: false
        schema:
          type: string
          enum:
          - posts
          - queries
      - name: text_field
        in: query
        description: The columns or fields that hold the text. By default, those that have a usual name or hold prose.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: author_field
        in: query
        description: Authors are stored only as keyed hashes.
        required: false
        schema:
          type: string
      - name: time_field
        in: query
        required: false
        schema:
          type: string
      - name: count_field
        in: query
        description: For queries, the column or field that says how many times each was made.
        required: false
        schema:
          type: string
      - name: dry_run
        in: query
        description: Show what would be read, and store nothing.
        required: false
        schema:
          type: boolean
      - name: filename
        in: query
        description: A hint of the format; the content decides.
        required: false
        schema:
          type: string
      - name: upload
        in: query
        description: The id that `POST /v1/uploads` gave, in place of a body.
        required: false
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Files'
        required: true
      responses:
        '200':
          description: With `dry_run`, what would be read
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CorpusPreview'
        '201':
          description: The corpus
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Corpus'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/corpora/{id}:
    get:
      tags:
      - Corpora
      summary: Read a corpus's name and size.
      operationId: get_corpus
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The corpus
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Corpus'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    delete:
      tags:
      - Corpora
      summary: Delete a corpus.
      description: |-
        Its text goes, and with it every example sentence. Finished jobs keep their terms, and decisions stay.
        It is refused while a job is using the corpus.
      operationId: delete_corpus
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: It is deleted
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
  /v1/evaluations:
    get:
      tags:
      - Evaluations
      summary: List evaluations, newest first.
      operationId: list_evaluations
      parameters:
      - name: status
        in: query
        required: false
        schema:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of evaluations
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Evaluation'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    post:
      tags:
      - Evaluations
      summary: Start an evaluation.
      operationId: create_evaluation
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EvaluationRequest'
        required: true
      responses:
        '202':
          description: The queued evaluation
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/evaluations/{id}:
    get:
      tags:
      - Evaluations
      summary: Read an evaluation's status, table and curves.
      operationId: get_evaluation
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The evaluation
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    delete:
      tags:
      - Evaluations
      summary: Delete an evaluation.
      operationId: delete_evaluation
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: It is deleted
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
  /v1/evaluations/{id}/cancel:
    post:
      tags:
      - Evaluations
      summary: Cancel an evaluation.
      operationId: cancel_evaluation
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The evaluation
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/evaluations/{id}/export:
    get:
      tags:
      - Evaluations
      summary: Download an evaluation's table or curves as CSV.
      operationId: export_evaluation
      parameters:
      - name: curves
        in: query
        description: The curves in place of the table.
        required: false
        schema:
          type: boolean
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The CSV
          content:
            text/csv:
              schema:
                type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/imports:
    get:
      tags:
      - Vocabularies
      summary: List imports, newest first.
      operationId: list_imports
      parameters:
      - name: status
        in: query
        required: false
        schema:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of jobs
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Job'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    post:
      tags:
      - Vocabularies
      summary: Fetch and publish the standard vocabulary.
      description: |-
        A worker downloads the CHV, RxNorm, MeSH, Mondo and HPO from their publishers, and publishes the CHV with the others
        attached. Follow it, or cancel it, as any job. Under an existing name it needs an admin, and publishes the next
        version, with the decisions applied.
      operationId: create_import
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/ImportRequest'
              - type: 'null'
      responses:
        '202':
          description: The queued job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/jobs:
    get:
      tags:
      - Jobs
      summary: List mining jobs, newest first.
      operationId: list_jobs
      parameters:
      - name: status
        in: query
        required: false
        schema:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of jobs
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Job'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    post:
      tags:
      - Jobs
      summary: Start mining.
      operationId: create_job
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JobRequest'
        required: true
      responses:
        '202':
          description: The queued job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/jobs/{id}:
    get:
      tags:
      - Jobs
      summary: Read a job's status and progress.
      operationId: get_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    delete:
      tags:
      - Jobs
      summary: Delete a job with its suggestions.
      description: One that is running stops. Decisions stay.
      operationId: delete_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: It is deleted
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
  /v1/jobs/{id}/cancel:
    post:
      tags:
      - Jobs
      summary: Cancel a job.
      description: One that has finished is left as it is.
      operationId: cancel_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/jobs/{id}/clusters:
    get:
      tags:
      - Suggestions
      summary: List a job's clusters, most used first.
      description: Those of `default` are topics, by meaning. Those of the other methods are simiTerm's, by form.
      operationId: list_clusters
      parameters:
      - name: method
        in: query
        description: 'One of the job''s methods. Without it: `default`, or the job''s first if it did not run that one.'
        required: false
        schema:
          type: string
          enum:
          - default
          - learned
          - simiterm
          - context
          - logistic
          - cvalue
          - frequency
          - bag_of_words
          - random
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of clusters
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Cluster'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/conflicts:
    get:
      tags:
      - Suggestions
      summary: List the known terms that the corpus seems to use in another sense, likeliest and most used first.
      description: |-
        To add a sense, accept the term with its concepts and the new one. To remap it, accept it with the new one alone. A term
        that curators have decided is not listed by later jobs.
      operationId: list_conflicts
      parameters:
      - name: status
        in: query
        required: false
        schema:
          type: string
          description: Where the review of a term stands.
          enum:
          - open
          - disputed
          - accepted
          - rejected
      - name: unvoted
        in: query
        description: Leave out the terms that the caller has voted on.
        required: false
        schema:
          type: boolean
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of conflicts
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Conflict'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/conflicts/{rank}:
    get:
      tags:
      - Suggestions
      summary: Read a conflict with its examples.
      operationId: get_conflict
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: rank
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The conflict
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConflictDetail'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/coverage:
    get:
      tags:
      - Suggestions
      summary: Measure how much of the corpus's health language a version recognises.
      description: '`gaps` are the undecided terms that would add most. The first request for a version may take as long as loading it does.'
      operationId: get_coverage
      parameters:
      - name: vocabulary
        in: query
        description: 'The version to measure: its id, or a name for its latest. Without it, the latest of the job''s vocabulary.'
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: How many gaps to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The coverage
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CoverageReport'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/export:
    get:
      tags:
      - Suggestions
      summary: Download a job's suggestions as CSV, best first.
      operationId: export_suggestions
      parameters:
      - name: method
        in: query
        description: 'One of the job''s methods. Without it: `default`, or the job''s first if it did not run that one.'
        required: false
        schema:
          type: string
          enum:
          - default
          - learned
          - simiterm
          - context
          - logistic
          - cvalue
          - frequency
          - bag_of_words
          - random
      - name: q
        in: query
        description: Text that the term contains, in any case, or whole words in any inflection.
        required: false
        schema:
          type: string
      - name: words
        in: query
        description: The number of words in the term.
        required: false
        schema:
          type: integer
          format: int32
          maximum: 255
          minimum: 0
      - name: min_frequency
        in: query
        required: false
        schema:
          type: integer
          format: int64
          maximum: 4294967295
          minimum: 0
      - name: kind
        in: query
        required: false
        schema:
          type: string
          description: How a term relates to the vocabulary.
          enum:
          - misspelling
          - abbreviation
          - synonym
          - unmapped
      - name: cluster
        in: query
        description: The id of one of the method's clusters.
        required: false
        schema:
          type: integer
          format: int64
          maximum: 4294967295
          minimum: 0
      - name: status
        in: query
        required: false
        schema:
          type: string
          description: Where the review of a term stands.
          enum:
          - open
          - disputed
          - accepted
          - rejected
      - name: unvoted
        in: query
        description: Leave out the terms that the caller has voted on. With `status=open`, this is the caller's review queue.
        required: false
        schema:
          type: boolean
      - name: new_since
        in: query
        description: The id of another job, whose suggestions are left out.
        required: false
        schema:
          type: string
      - name: in_references
        in: query
        description: Whether a reference vocabulary has the term.
        required: false
        schema:
          type: boolean
      - name: semantic_type
        in: query
        description: A semantic type's identifier, such as `T184`, or its name.
        required: false
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The CSV, streamed
          content:
            text/csv:
              schema:
                type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/groups:
    get:
      tags:
      - Suggestions
      summary: List the groups of suggestions that mean the same, best first.
      operationId: list_groups
      parameters:
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of groups
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Group'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/seeds:
    get:
      tags:
      - Suggestions
      summary: List a job's seeds, most frequent first, with their places among a method's clusters.
      operationId: list_seeds
      parameters:
      - name: method
        in: query
        description: 'One of the job''s methods. Without it: `default`, or the job''s first if it did not run that one.'
        required: false
        schema:
          type: string
          enum:
          - default
          - learned
          - simiterm
          - context
          - logistic
          - cvalue
          - frequency
          - bag_of_words
          - random
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of seeds
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Seed'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/suggestions:
    get:
      tags:
      - Suggestions
      summary: List a job's suggestions, best first.
      operationId: list_suggestions
      parameters:
      - name: method
        in: query
        description: 'One of the job''s methods. Without it: `default`, or the job''s first if it did not run that one.'
        required: false
        schema:
          type: string
          enum:
          - default
          - learned
          - simiterm
          - context
          - logistic
          - cvalue
          - frequency
          - bag_of_words
          - random
      - name: q
        in: query
        description: Text that the term contains, in any case, or whole words in any inflection.
        required: false
        schema:
          type: string
      - name: words
        in: query
        description: The number of words in the term.
        required: false
        schema:
          type: integer
          format: int32
          maximum: 255
          minimum: 0
      - name: min_frequency
        in: query
        required: false
        schema:
          type: integer
          format: int64
          maximum: 4294967295
          minimum: 0
      - name: kind
        in: query
        required: false
        schema:
          type: string
          description: How a term relates to the vocabulary.
          enum:
          - misspelling
          - abbreviation
          - synonym
          - unmapped
      - name: cluster
        in: query
        description: The id of one of the method's clusters.
        required: false
        schema:
          type: integer
          format: int64
          maximum: 4294967295
          minimum: 0
      - name: status
        in: query
        required: false
        schema:
          type: string
          description: Where the review of a term stands.
          enum:
          - open
          - disputed
          - accepted
          - rejected
      - name: unvoted
        in: query
        description: Leave out the terms that the caller has voted on. With `status=open`, this is the caller's review queue.
        required: false
        schema:
          type: boolean
      - name: new_since
        in: query
        description: The id of another job, whose suggestions are left out.
        required: false
        schema:
          type: string
      - name: in_references
        in: query
        description: Whether a reference vocabulary has the term.
        required: false
        schema:
          type: boolean
      - name: semantic_type
        in: query
        description: A semantic type's identifier, such as `T184`, or its name.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of suggestions
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Suggestion'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/suggestions/{suggestion}:
    get:
      tags:
      - Suggestions
      summary: Read a suggestion with its evidence.
      operationId: get_suggestion
      parameters:
      - name: method
        in: query
        description: 'One of the job''s methods. Without it: `default`, or the job''s first if it did not run that one.'
        required: false
        schema:
          type: string
          enum:
          - default
          - learned
          - simiterm
          - context
          - logistic
          - cvalue
          - frequency
          - bag_of_words
          - random
      - name: id
        in: path
        required: true
        schema:
          type: string
      - name: suggestion
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The suggestion
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SuggestionDetail'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/timeline:
    get:
      tags:
      - Suggestions
      summary: Read a term's authors by period, whether or not it is rising.
      operationId: get_timeline
      parameters:
      - name: term
        in: query
        description: Any spelling of it.
        required: true
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Its use over time
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UseOverTime'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/jobs/{id}/trends:
    get:
      tags:
      - Suggestions
      summary: List the terms that are rising, known or new, fastest first.
      description: |-
        A term is listed if its share of the health talk has grown by half, and by more than chance explains. A person counts
        once, and a term's busiest three days do not count. The job's documents need times.
      operationId: list_trends
      parameters:
      - name: since
        in: query
        description: |-
          Compares the use from the start of this day's period on with the use before. Without it, the latest periods that
          hold a quarter of the corpus's health talk.
        required: false
        schema:
          type: string
          format: date
      - name: known
        in: query
        description: Only the terms that the job's vocabulary has, or only those that it lacks.
        required: false
        schema:
          type: boolean
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of rising terms, of which there are at most 500
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TrendPage'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/keys:
    get:
      tags:
      - Keys
      summary: List keys, newest first.
      operationId: list_keys
      parameters:
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of keys
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Key'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
    post:
      tags:
      - Keys
      summary: Make a key.
      operationId: create_key
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/KeyRequest'
        required: true
      responses:
        '201':
          description: The key, shown this once
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewKey'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
  /v1/keys/{id}:
    get:
      tags:
      - Keys
      summary: Read a key's holder and role.
      operationId: get_key
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The key
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Key'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
    delete:
      tags:
      - Keys
      summary: Revoke a key.
      description: It stops working on every server within two seconds. The last admin's key is refused, with 409.
      operationId: revoke_key
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: It is revoked
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
  /v1/session:
    get:
      tags:
      - Keys
      summary: Read the caller's holder and role.
      operationId: get_caller
      responses:
        '200':
          description: The key's holder and role
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Key'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - app
    post:
      tags:
      - Keys
      summary: Exchange the key for a cookie, as the pages do.
      description: |-
        It lasts twelve hours. With the cookie, any request but a GET must come from this server's own pages, or have an
        `X-Requested-With` header. A request with `X-Expected-Key: ID` gets 409 if another key has signed in since.
      operationId: sign_in
      responses:
        '201':
          description: The key's holder and role
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Key'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    delete:
      tags:
      - Keys
      summary: End the cookie's session.
      operationId: sign_out
      responses:
        '204':
          description: It has ended
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/uploads:
    post:
      tags:
      - Corpora
      summary: Send files once, to preview and store them later.
      description: Give the id as `upload`, for a corpus or a vocabulary. Only this key can use it, on this server, for 30 minutes.
      operationId: keep_upload
      parameters:
      - name: filename
        in: query
        description: A hint of the format; the content decides.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Files'
        required: true
      responses:
        '201':
          description: The upload's id
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KeptUpload'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/uploads/{id}:
    delete:
      tags:
      - Corpora
      summary: Drop an upload before its time.
      operationId: drop_upload
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: It is gone
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies:
    get:
      tags:
      - Vocabularies
      summary: List vocabulary versions, newest first.
      operationId: list_vocabularies
      parameters:
      - name: name
        in: query
        description: Only the versions of this vocabulary.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      responses:
        '200':
          description: A page of versions
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Vocabulary'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    post:
      tags:
      - Vocabularies
      summary: Upload a vocabulary.
      description: |-
        The CHV's flat file or official zip, `MRCONSO.RRF` with `MRSTY.RRF`, RxNorm, MeSH, OBO, SNOMED CT, MedDRA,
        Athena's files, or a table of terms and concepts.
        Under a new name it is published at once. Under an existing name it needs an admin, and makes a draft.
      operationId: create_vocabulary
      parameters:
      - name: name
        in: query
        description: What routes will call it. The file's name by default.
        required: false
        schema:
          type: string
          maxLength: 100
      - name: source
        in: query
        description: 'For the UMLS or Athena: keep only these sources, such as `CHV`. Repeat it, or separate them with commas.'
        required: false
        schema:
          type: array
          items:
            type: string
      - name: reference
        in: query
        description: A vocabulary to attach, by name or id. Repeat it for more. Without any, a draft keeps those of the latest version.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: errata
        in: query
        description: 'For the CHV: `false` takes it as it is, without layterm''s errata and twins.'
        required: false
        schema:
          type: boolean
          default: true
      - name: dry_run
        in: query
        description: Show what would be read, and store nothing.
        required: false
        schema:
          type: boolean
      - name: filename
        in: query
        description: A hint of the format; the content decides.
        required: false
        schema:
          type: string
      - name: upload
        in: query
        description: The id that `POST /v1/uploads` gave, in place of a body.
        required: false
        schema:
          type: string
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/Files'
        required: true
      responses:
        '200':
          description: With `dry_run`, what would be read
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VocabularyPreview'
        '201':
          description: The new version
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Vocabulary'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}:
    get:
      tags:
      - Vocabularies
      summary: Read a version's number and size.
      description: Here and below, `vocabulary` is a version's id, or a name for its latest published version.
      operationId: get_vocabulary
      parameters:
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The version
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Vocabulary'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
    delete:
      tags:
      - Vocabularies
      summary: Delete one version.
      description: Decisions stay. It is refused while a job is using the version, or another has it attached. Where a name has several versions, give the id.
      operationId: delete_vocabulary
      parameters:
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '204':
          description: It is deleted
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
  /v1/vocabularies/{vocabulary}/agreement:
    get:
      tags:
      - Review
      summary: Measure how far the curators' verdicts agree.
      operationId: get_agreement
      parameters:
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Fleiss's kappa, and Cohen's for each pair
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Agreement'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/annotate:
    post:
      tags:
      - Apps
      summary: Find what a text says about health.
      description: |-
        It reads everyday phrasing, typos and shorthand, and says what is denied and what is somebody else's. It misses
        things and makes mistakes, so it is no triage tool.
      operationId: annotate
      parameters:
      - name: offsets
        in: query
        description: The unit of `start` and `end`. The body may give it too.
        required: false
        schema:
          type: string
          enum:
          - codepoints
          - utf16
          - utf8
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AnnotateRequest'
        required: true
      responses:
        '200':
          description: The matches
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Annotations'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - app
  /v1/vocabularies/{vocabulary}/changes:
    get:
      tags:
      - Review
      summary: List what a version changed, by term.
      operationId: list_changes
      parameters:
      - name: since
        in: query
        description: |-
          Another version's number or id. Without it: the version that was the latest when this one was published. A
          draft then lists what is `pending`.
        required: false
        schema:
          type: string
      - name: change
        in: query
        description: List only these.
        required: false
        schema:
          type: string
          enum:
          - added
          - removed
          - changed
          - reworded
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of changes
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Change'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/vocabularies/{vocabulary}/complete:
    get:
      tags:
      - Apps
      summary: Complete what a person has typed.
      description: What most people mean comes first, with one row for each concept. Typos and lay phrasing are allowed for.
      operationId: complete
      parameters:
      - name: q
        in: query
        description: What the person typed.
        required: true
        schema:
          type: string
          maxLength: 250
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          format: int32
          default: 10
          maximum: 200
          minimum: 1
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The completions
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Completions'
        '304':
          description: The ETag holds
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - app
  /v1/vocabularies/{vocabulary}/concepts:
    get:
      tags:
      - Review
      summary: Find concepts by their own names.
      description: The name that has least beyond `q` comes first. `complete` searches their terms instead.
      operationId: find_concepts
      parameters:
      - name: q
        in: query
        description: A concept's id, or text that its professional or its consumer name contains. Case is ignored.
        required: true
        schema:
          type: string
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          format: int32
          default: 10
          maximum: 200
          minimum: 1
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The concepts
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FoundConcepts'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/concepts/{cui}:
    get:
      tags:
      - Apps
      summary: Read a concept with its terms.
      operationId: get_concept
      parameters:
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      - name: cui
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The concept
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConceptAnswer'
        '304':
          description: The ETag holds
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - app
  /v1/vocabularies/{vocabulary}/decisions:
    post:
      tags:
      - Review
      summary: Make master votes.
      description: All are stored, or none. They stand whatever curators vote.
      operationId: make_decisions
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Decisions'
        required: true
      responses:
        '201':
          description: The terms' reviews
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Action'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
  /v1/vocabularies/{vocabulary}/entries:
    get:
      tags:
      - Review
      summary: List every row of a term.
      description: '`lookup` gives each concept once. This gives each spelling of it, and so all that a decision on the term can change.'
      operationId: list_entries
      parameters:
      - name: term
        in: query
        description: In any of its spellings.
        required: true
        schema:
          type: string
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The rows that have a concept
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EntryRows'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/expand:
    post:
      tags:
      - Apps
      summary: Give a search query's terms their lay and professional synonyms.
      operationId: expand
      parameters:
      - name: offsets
        in: query
        description: The unit of `start` and `end`. The body may give it too.
        required: false
        schema:
          type: string
          enum:
          - codepoints
          - utf16
          - utf8
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Text'
        required: true
      responses:
        '200':
          description: The query's terms
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Expansions'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - app
  /v1/vocabularies/{vocabulary}/export:
    get:
      tags:
      - Vocabularies
      summary: Download a version.
      description: |-
        `chv` and `csv` have each of the version's own rows. The others have what apps are told: with the attached references
        and the errata, and without stop concepts and mappings known to be wrong.
        A failure midway cuts the connection, so a download that ends properly is whole.
      operationId: export_vocabulary
      parameters:
      - name: format
        in: query
        required: true
        schema:
          type: string
          enum:
          - chv
          - csv
          - sssom
          - synonyms
          - skos
          - fhir
      - name: additions
        in: query
        description: Only what curators added.
        required: false
        schema:
          type: boolean
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The file, streamed
          content:
            text/plain:
              schema:
                type: string
            text/tab-separated-values:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            text/turtle:
              schema:
                type: string
            application/fhir+json:
              schema:
                type: object
        '304':
          description: The ETag holds
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - reader
  /v1/vocabularies/{vocabulary}/local-concepts:
    get:
      tags:
      - Review
      summary: List the concepts that curators made, or took from a reference vocabulary.
      operationId: list_local_concepts
      parameters:
      - name: q
        in: query
        description: Text that a name or the id contains.
        required: false
        schema:
          type: string
      - name: local
        in: query
        description: Only those that curators made, or only those that they took from a reference.
        required: false
        schema:
          type: boolean
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of concepts
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_OwnConcept'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
    post:
      tags:
      - Review
      summary: Make a local concept, for terms that no existing one fits.
      description: |-
        Its id starts with `CL`, and follows from its name. Asking for just the same again gives the same concept. A name
        that is taken, with other wording or another explanation, gets 409.
      operationId: create_local_concept
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ConceptRequest'
        required: true
      responses:
        '201':
          description: The concept
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnConcept'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/local-concepts/{cui}:
    patch:
      tags:
      - Review
      summary: Edit a local concept.
      description: It keeps its id. Apps get the change with the next version.
      operationId: edit_local_concept
      parameters:
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      - name: cui
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ConceptEdit'
        required: true
      responses:
        '200':
          description: The concept
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnConcept'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/lookup:
    get:
      tags:
      - Apps
      summary: Look up every sense of a term.
      description: Case, accents, hyphens, possessives and inflection are ignored.
      operationId: lookup
      parameters:
      - name: q
        in: query
        description: What the person typed.
        required: true
        schema:
          type: string
          maxLength: 250
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: Its senses, which may be none
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Definitions'
        '304':
          description: The ETag holds
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - app
  /v1/vocabularies/{vocabulary}/map:
    post:
      tags:
      - Apps
      summary: Find the concepts that phrases mean.
      description: |-
        The first call for a version indexes it, unless a job has. With an ONNX encoder that can take minutes, and a call
        that is given up leaves the rest to the next.
      operationId: map_phrases
      parameters:
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MapRequest'
        required: true
      responses:
        '200':
          description: Each phrase's nearest concepts
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapAnswer'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - app
  /v1/vocabularies/{vocabulary}/pending:
    get:
      tags:
      - Review
      summary: List what publishing now would change, by term.
      description: It compares the latest version with this one's import, under today's decisions and wordings.
      operationId: list_pending
      parameters:
      - name: change
        in: query
        description: List only these.
        required: false
        schema:
          type: string
          enum:
          - added
          - removed
          - changed
          - reworded
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of changes, and the totals of all
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Pending'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/review:
    get:
      tags:
      - Review
      summary: Read the quorum, and how many terms have each status.
      operationId: get_review_state
      parameters:
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The state of the review
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewState'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
    patch:
      tags:
      - Review
      summary: Set the quorum, for all versions.
      description: Terms without a master vote are counted again.
      operationId: set_quorum
      parameters:
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Quorum'
        required: true
      responses:
        '200':
          description: The state of the review
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewState'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
  /v1/vocabularies/{vocabulary}/reviews:
    get:
      tags:
      - Review
      summary: List the terms that have been voted on, oldest first.
      operationId: list_reviews
      parameters:
      - name: status
        in: query
        description: With it, terms whose votes were all undone are left out.
        required: false
        schema:
          type: string
          description: Where the review of a term stands.
          enum:
          - open
          - disputed
          - accepted
          - rejected
      - name: term
        in: query
        description: Only this term, in any of its spellings.
        required: false
        schema:
          type: string
      - name: flagged
        in: query
        description: Whether it has `missing_concepts`.
        required: false
        schema:
          type: boolean
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of reviews
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Review'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/simplify:
    post:
      tags:
      - Apps
      summary: Explain a text's jargon, or put it into lay words.
      description: The shipped glosses are model-written, and no clinician has checked them.
      operationId: simplify
      parameters:
      - name: offsets
        in: query
        description: The unit of `start` and `end`. The body may give it too.
        required: false
        schema:
          type: string
          enum:
          - codepoints
          - utf16
          - utf8
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SimplifyRequest'
        required: true
      responses:
        '200':
          description: The new text, and what was replaced
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SimplifyAnswer'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - app
  /v1/vocabularies/{vocabulary}/undo:
    post:
      tags:
      - Review
      summary: Take back a vote, or a batch of decisions.
      description: It stays in the history, and whatever it replaced stands again.
      operationId: undo
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Undo'
        required: true
      responses:
        '200':
          description: What was taken back
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Action'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/versions:
    post:
      tags:
      - Review
      summary: Publish the next version.
      description: |-
        It has this version's imported rows, with all of today's master votes applied. Name a draft's id to publish that
        import; the draft is then used up.
      operationId: publish_version
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/Publication'
              - type: 'null'
      responses:
        '201':
          description: The new version
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Vocabulary'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - admin
  /v1/vocabularies/{vocabulary}/votes:
    post:
      tags:
      - Review
      summary: Vote on a term.
      description: |-
        Any term can be judged, so this also adds one by hand, and retires or remaps one that the vocabulary has.
        A second vote replaces its holder's first.
      operationId: cast_vote
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Judgement'
        required: true
      responses:
        '201':
          description: The term's review
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Voted'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/votes/batch:
    post:
      tags:
      - Review
      summary: Vote on several terms, such as a group's.
      description: All are stored, or none, and one undo takes them all back.
      operationId: cast_votes
      parameters:
      - name: Idempotency-Key
        in: header
        description: 'Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.'
        required: false
        schema:
          type: string
          maxLength: 255
          minLength: 1
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Votes'
        required: true
      responses:
        '201':
          description: The terms' reviews
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Action'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/wordings:
    get:
      tags:
      - Review
      summary: List the wordings that curators have set, published or not.
      operationId: list_wordings
      parameters:
      - name: cui
        in: query
        description: Only this concept's.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: How many items to give.
        required: false
        schema:
          type: integer
          format: int32
          default: 50
          maximum: 200
          minimum: 1
      - name: cursor
        in: query
        description: The `next_cursor` of the page before.
        required: false
        schema:
          type: string
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: A page of wordings
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ConceptWording'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
  /v1/vocabularies/{vocabulary}/wordings/{cui}:
    put:
      tags:
      - Review
      summary: Set a concept's consumer name and explanation.
      description: |-
        The concept keeps its CUI, its terms and its codes. Apps get the new words with the next version, and later imports
        keep them. `{}` goes back to the imported words.
      operationId: set_wording
      parameters:
      - name: vocabulary
        in: path
        required: true
        schema:
          type: string
      - name: cui
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewWording'
        required: true
      responses:
        '200':
          description: The wording
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConceptWording'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - key:
        - curator
components:
  schemas:
    Action:
      type: object
      required:
      - action
      - items
      properties:
        action:
          type: string
          format: uuid
          description: What `undo` takes.
        items:
          type: array
          items:
            $ref: '#/components/schemas/Review'
          description: The reviews that it touched, as they now stand.
    Agreement:
      type: object
      required:
      - terms
      - pairs
      properties:
        terms:
          type: integer
          description: The terms with two votes or more.
          minimum: 0
        fleiss_kappa:
          type:
          - number
          - 'null'
          format: double
          description: Over those terms, each with however many votes it has.
        pairs:
          type: array
          items:
            $ref: '#/components/schemas/PairAgreement'
    Amendments:
      type: object
      description: What layterm's model-labelled errata changed in a concept of the CHV.
      required:
      - twins
      - withdrawn_terms
      properties:
        twins:
          type: array
          items:
            type: string
          description: The concepts of the same meaning that were merged into it.
        withdrawn_terms:
          type: array
          items:
            type: string
          description: The terms that the CHV lists for it, and that do not mean it.
    AnnotateRequest:
      type: object
      required:
      - text
      properties:
        text:
          type: string
          description: Up to 1 MiB. It is not stored.
        offsets:
          oneOf:
          - $ref: '#/components/schemas/Unit'
          - type: 'null'
        overlaps:
          type: boolean
          description: Also give the terms that lie inside longer ones.
        exact:
          type: boolean
          description: Give only the vocabulary's terms as they are written, with every sense by CUI, and without reading their context.
        everything:
          type: boolean
          description: As `exact`, and also give everyday words that the vocabulary lists, and acronyms that are not in capitals.
        groups:
          type: array
          items:
            $ref: '#/components/schemas/SemanticGroup'
          description: Give only the matches whose first concept is of one of these groups, or with `exact`, any concept.
      additionalProperties: false
    Annotation:
      type: object
      required:
      - start
      - end
      - text
      - concepts
      properties:
        start:
          type: integer
          minimum: 0
        end:
          type: integer
          minimum: 0
        text:
          type: string
        concepts:
          type: array
          items:
            $ref: '#/components/schemas/Meaning'
          description: 'The likeliest first. A later one may be broader: headache, after severe headache.'
        negated:
          type: boolean
          description: Whether the text denies it, or says that it is over. This and the fields after it are absent with `exact`.
        other_person:
          type: boolean
          description: Whether it is said of somebody other than the writer.
        group:
          $ref: '#/components/schemas/SemanticGroup'
          description: The first concept's, if it has one.
        method:
          $ref: '#/components/schemas/MatchMethod'
        confidence:
          type: number
          format: float
          description: A grade from 0 to 1 for the first concept, by how it was found. It is no measured probability.
    Annotations:
      type: object
      required:
      - vocabulary
      - matches
      properties:
        vocabulary:
          $ref: '#/components/schemas/VersionName'
        matches:
          type: array
          items:
            $ref: '#/components/schemas/Annotation'
          description: By start, and then the longest first.
    Change:
      allOf:
      - $ref: '#/components/schemas/RowState'
      - type: object
        required:
        - change
        - term
        - cui
        - source
        properties:
          change:
            $ref: '#/components/schemas/ChangeKind'
          term:
            type: string
          cui:
            type: string
          source:
            type: string
            description: '`LOCAL` for what curators added.'
          provenance:
            type:
            - string
            - 'null'
          before:
            oneOf:
            - $ref: '#/components/schemas/RowState'
              description: Null for a row that is added or removed.
            - type: 'null'
      description: A row in which two versions differ. A remapped term has one that is added, and one that is removed.
    ChangeKind:
      type: string
      enum:
      - added
      - removed
      - changed
      - reworded
    Cluster:
      type: object
      description: A cluster of terms. The lower its id, the more they are used.
      required:
      - id
      - name
      - size
      - mean_frequency
      - seeds
      - new_terms
      properties:
        id:
          type: integer
          format: int32
          minimum: 0
        name:
          type: string
          description: Three of its terms.
        size:
          type: integer
          format: int32
          description: How many seeds it has.
          minimum: 0
        mean_frequency:
          type: number
          format: float
        seeds:
          type: array
          items:
            type: string
          description: 'Up to 50 seeds: by form, the most frequent; by meaning, the most typical health terms.'
        new_terms:
          type: array
          items:
            type: string
          description: In a cluster by meaning, up to 50 of the most typical health terms that the vocabulary lacks.
    ClusterOf:
      type: object
      description: 'The cluster that is nearest to a suggestion: by meaning under `default`, and else by form, as in simiTerm.'
      required:
      - id
      - name
      - distance
      - seeds
      properties:
        id:
          type: integer
          format: int32
          minimum: 0
        name:
          type: string
        distance:
          type: number
          format: float
        seeds:
          type: array
          items:
            type: string
          description: The first of its seeds.
        position:
          type: array
          items:
            type: number
            format: float
          description: Where the suggestion lies on the map of the seeds. Only clusters by meaning have it.
    Code:
      type: string
      enum:
      - bad_request
      - unknown_parameter
      - unauthenticated
      - forbidden
      - not_found
      - method_not_allowed
      - upload_stalled
      - upload_expired
      - conflict
      - changed
      - wrong_caller
      - in_use
      - job_not_finished
      - too_large
      - invalid_request
      - unreadable_file
      - idempotency_key_reused
      - rate_limited
      - queue_full
      - internal
      - database_unavailable
      - encoder_unavailable
      - overloaded
      - disk_full
    CodeSystem:
      type: string
      description: A terminology whose codes health records use. Its name is also the prefix of its CURIEs.
      enum:
      - UMLS
      - RXNORM
      - MONDO
      - MESH
      - HP
      - SNOMEDCT
      - ICD10CM
      - ICD10
      - ICD9CM
      - MEDDRA
      - LOINC
      - NCIT
      - OMIM
      - ORPHANET
      - DOID
      - OMOP
    Completion:
      type: object
      required:
      - term
      - cui
      - name
      - consumer_name
      properties:
        term:
          type: string
        cui:
          type: string
        name:
          type: string
          description: The concept's professional name.
        consumer_name:
          type: string
        ingredients:
          type: array
          items:
            $ref: '#/components/schemas/ConceptName'
          description: Present for a drug's brand.
    Completions:
      type: object
      required:
      - vocabulary
      - items
      properties:
        vocabulary:
          $ref: '#/components/schemas/VersionName'
        items:
          type: array
          items:
            $ref: '#/components/schemas/Completion'
    Concept:
      allOf:
      - $ref: '#/components/schemas/Meaning'
      - type: object
        required:
        - semantic_types
        - codes
        - parents
        - terms
        properties:
          explanation:
            type:
            - string
            - 'null'
          familiarity:
            type:
            - number
            - 'null'
            format: float
            description: That of its most familiar term.
          semantic_types:
            type: array
            items:
              $ref: '#/components/schemas/SemanticType'
          group:
            oneOf:
            - $ref: '#/components/schemas/SemanticGroup'
              description: As a source states it, or else as the concept's wording suggests.
            - type: 'null'
          codes:
            type: array
            items:
              $ref: '#/components/schemas/ConceptCode'
          parents:
            type: array
            items:
              $ref: '#/components/schemas/ConceptName'
            description: The next broader concepts.
          brands:
            type: array
            items:
              $ref: '#/components/schemas/ConceptName'
            description: Present for a drug that has brands. The best known come first.
          errata:
            $ref: '#/components/schemas/Amendments'
            description: Present if layterm's errata changed it.
          terms:
            type: array
            items:
              $ref: '#/components/schemas/Wording'
            description: Most familiar first.
    ConceptAnswer:
      allOf:
      - $ref: '#/components/schemas/Concept'
      - type: object
        required:
        - vocabulary
        properties:
          vocabulary:
            $ref: '#/components/schemas/VersionName'
    ConceptCode:
      type: object
      description: A concept's code in another terminology.
      required:
      - system
      - code
      properties:
        system:
          $ref: '#/components/schemas/CodeSystem'
        code:
          type: string
        approximate:
          type: boolean
          description: Present if a source only cross-refers to the code, without saying that it means the same.
      additionalProperties: false
    ConceptEdit:
      type: object
      description: What is left out stays as it is.
      properties:
        name:
          type:
          - string
          - 'null'
          maxLength: 200
          minLength: 1
        consumer_name:
          type:
          - string
          - 'null'
          maxLength: 200
          minLength: 1
        explanation:
          type:
          - string
          - 'null'
          maxLength: 2000
        codes:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/GivenCode'
          maxItems: 20
      additionalProperties: false
    ConceptName:
      type: object
      description: A concept that another refers to.
      required:
      - cui
      - name
      properties:
        cui:
          type: string
        name:
          type: string
          description: Its CUI again, if a licence restricts its name.
    ConceptRequest:
      type: object
      required:
      - name
      properties:
        name:
          type: string
          description: The professional name.
          maxLength: 200
          minLength: 1
        consumer_name:
          type:
          - string
          - 'null'
          maxLength: 200
          minLength: 1
        explanation:
          type: string
          maxLength: 2000
        codes:
          type: array
          items:
            $ref: '#/components/schemas/GivenCode'
          description: Its equivalents in other terminologies.
          maxItems: 20
      additionalProperties: false
    ConceptWording:
      type: object
      required:
      - cui
      - edited_by
      - edited_at
      properties:
        cui:
          type: string
        consumer_name:
          type:
          - string
          - 'null'
          description: Null where the imported one stands.
        explanation:
          type:
          - string
          - 'null'
          description: Null where the imported one stands, and empty for none at all.
        edited_by:
          type: string
        edited_at:
          type: string
          format: date-time
    Conflict:
      type: object
      description: A term of the vocabulary that the corpus seems to use in another sense.
      required:
      - rank
      - term
      - score
      - frequency
      - authors
      - concepts
      - used_like
      - long_form
      - proposal
      - status
      - voted
      properties:
        rank:
          type: integer
          format: int32
          description: From 1.
          minimum: 0
        term:
          type: string
          description: The commonest spelling in the text.
        score:
          type: number
          format: float
          description: Higher where its use fits worse, and where more people use it.
        frequency:
          type: integer
          format: int32
          minimum: 0
        authors:
          type: integer
          format: int32
          minimum: 0
        concepts:
          type: array
          items:
            $ref: '#/components/schemas/Mapping'
          description: What the vocabulary says it means. Each one's `score` is how well the corpus's use fits it, from 0 to 1.
        used_like:
          type: array
          items:
            type: string
          description: The words that the corpus uses most like it.
        long_form:
          type:
          - string
          - 'null'
          description: What it stands for here, if the corpus shows that.
        proposal:
          oneOf:
          - $ref: '#/components/schemas/Proposal'
            description: A concept that fits better, if there is one.
          - type: 'null'
        status:
          $ref: '#/components/schemas/Status'
        voted:
          type: boolean
          description: Whether the caller has voted on it.
    ConflictDetail:
      allOf:
      - $ref: '#/components/schemas/Conflict'
      - type: object
        required:
        - examples
        - timeline
        properties:
          examples:
            type: array
            items:
              $ref: '#/components/schemas/Example'
            description: Only curators and admins get any, and only while the corpus exists.
          timeline:
            oneOf:
            - $ref: '#/components/schemas/UseOverTime'
            - type: 'null'
    Corpus:
      type: object
      required:
      - id
      - name
      - kind
      - documents
      - words
      - skipped
      - created_at
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        kind:
          $ref: '#/components/schemas/CorpusKind'
        documents:
          type: integer
          format: int64
        words:
          type: integer
          format: int64
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Skipped'
        created_at:
          type: string
          format: date-time
    CorpusKind:
      type: string
      enum:
      - posts
      - queries
    CorpusPreview:
      type: object
      required:
      - documents
      - words
      - with_author
      - skipped
      - columns
      - text_fields
      - preview
      properties:
        documents:
          type: integer
          format: int64
          minimum: 0
        words:
          type: integer
          format: int64
          minimum: 0
        with_author:
          type: integer
          format: int64
          description: The documents that have an author.
          minimum: 0
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Skipped'
        columns:
          type: array
          items:
            type: string
          description: Those to choose the next three from. Plain text has none.
        text_fields:
          type: array
          items:
            type: string
        author_field:
          type:
          - string
          - 'null'
        time_field:
          type:
          - string
          - 'null'
        preview:
          type: array
          items:
            type: string
          description: The start of each of the first documents.
    Coverage:
      type: object
      required:
      - coverage
      - mentions
      - recognised
      - gaps
      properties:
        coverage:
          type:
          - number
          - 'null'
          format: double
          description: '`recognised` over `mentions`. Null if there are no mentions.'
        mentions:
          type: integer
          format: int64
          description: The corpus's mentions of health terms.
          minimum: 0
        recognised:
          type: integer
          format: int64
          minimum: 0
        gaps:
          type: array
          items:
            $ref: '#/components/schemas/Gap'
          description: The terms that would add most.
    CoverageReport:
      allOf:
      - $ref: '#/components/schemas/Coverage'
      - type: object
        required:
        - vocabulary
        - versions
        - definition
        properties:
          vocabulary:
            type: string
            format: uuid
            description: The id of the version that was measured.
          versions:
            type: array
            items:
              $ref: '#/components/schemas/VersionCoverage'
            description: The latest 24 versions of that name, oldest first.
          definition:
            type: string
            description: What `coverage` means.
    Decisions:
      type: object
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Judgement'
          maxItems: 5000
          minItems: 1
        seen:
          type:
          - array
          - 'null'
          items:
            type: string
          description: |-
            The `revision` of each decided term that you mean to overrule. If it is given, even empty, the answer is 409
            where a term has a decision that is not among them.
      additionalProperties: false
    Definition:
      allOf:
      - $ref: '#/components/schemas/Meaning'
      - $ref: '#/components/schemas/Wording'
      - type: object
        required:
        - codes
        properties:
          explanation:
            type:
            - string
            - 'null'
          group:
            oneOf:
            - $ref: '#/components/schemas/SemanticGroup'
            - type: 'null'
          codes:
            type: array
            items:
              $ref: '#/components/schemas/ConceptCode'
      description: One meaning of a term, with what the vocabulary says of the pair.
    Definitions:
      type: object
      required:
      - vocabulary
      - concepts
      properties:
        vocabulary:
          $ref: '#/components/schemas/VersionName'
        concepts:
          type: array
          items:
            $ref: '#/components/schemas/Definition'
          description: Those of the exact spelling first, and then by CUI.
    Description:
      allOf:
      - $ref: '#/components/schemas/Interpretation'
      - type: object
        required:
        - term
        - variants
        - tags
        - frequency
        - documents
        - authors
        - in_references
        - semantic_types
        - group_id
        properties:
          term:
            type: string
            description: The commonest spelling in the text.
          variants:
            type: array
            items:
              type: string
            description: Other spellings, commonest first.
          tags:
            type: string
            description: Its commonest parts of speech, as Universal Dependencies tags.
          frequency:
            type: integer
            format: int32
            minimum: 0
          documents:
            type: integer
            format: int32
            minimum: 0
          authors:
            type: integer
            format: int32
            description: Distinct authors, where a document without one is its own. Exact up to 65,535, and within 2% beyond.
            minimum: 0
          context_mapping:
            $ref: '#/components/schemas/Mapping'
            description: The concept that Mujib et al.'s model finds likeliest, if the job ran `context`.
          in_references:
            type: boolean
            description: Whether a reference vocabulary, such as the UMLS, has the term already.
          semantic_types:
            type: array
            items:
              $ref: '#/components/schemas/SemanticType'
            description: Those of the proposal's concept.
          group_id:
            type:
            - integer
            - 'null'
            format: int32
            description: The group of the job's suggestions that mean the same as this one, if there are any.
            minimum: 0
      description: What is true of a suggestion whichever method ranks it.
    Design:
      type: object
      required:
      - protocol
      - folds
      - sweep
      properties:
        protocol:
          $ref: '#/components/schemas/Protocol'
        folds:
          type: integer
          format: int32
          description: The number of folds, or of splits under `he2017`.
          minimum: 0
        sweep:
          type: array
          items:
            type: integer
            minimum: 0
          description: Values of k at which to run `simiterm` as well.
    EntryRow:
      allOf:
      - $ref: '#/components/schemas/NamedConcept'
      - type: object
        required:
        - term
        - relation
        - disparaged
        - decided
        - attached
        properties:
          term:
            type: string
          relation:
            $ref: '#/components/schemas/Relation'
          disparaged:
            type: boolean
          decided:
            type: boolean
            description: Whether a decision made it.
          attached:
            type: boolean
            description: Whether only an attached reference has it. No decision retires such a row.
      description: One spelling, with one of its concepts.
    EntryRows:
      type: object
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/EntryRow'
    Evaluation:
      allOf:
      - $ref: '#/components/schemas/Job'
      - $ref: '#/components/schemas/Design'
      - type: object
        properties:
          table:
            oneOf:
            - $ref: '#/components/schemas/Table'
              description: The table of the protocol's paper. Null in a list, and until the evaluation has succeeded.
            - type: 'null'
          curves:
            oneOf:
            - $ref: '#/components/schemas/Table'
            - type: 'null'
    EvaluationRequest:
      type: object
      description: A job's request, and how to evaluate its methods.
      required:
      - protocol
      - corpora
      - vocabulary
      properties:
        name:
          type:
          - string
          - 'null'
          description: What people call it.
          maxLength: 200
        protocol:
          $ref: '#/components/schemas/Protocol'
        corpora:
          type: array
          items:
            type: string
          maxItems: 100
          minItems: 1
        vocabulary:
          type: string
        references:
          type: array
          items:
            type: string
        methods:
          type: array
          items:
            $ref: '#/components/schemas/Method'
        parameters:
          $ref: '#/components/schemas/Parameters'
        folds:
          type:
          - integer
          - 'null'
          format: int32
          description: The number of folds, or of splits under `he2017`.
          default: 10
          maximum: 100
          minimum: 1
        sweep:
          type: array
          items:
            type: integer
            minimum: 0
          description: Values of k at which to run `simiterm` as well.
        labels:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/TermLabel'
          description: To use in place of the vocabulary's master votes.
      additionalProperties: false
    Example:
      type: object
      description: Part of a sentence. People's names, addresses, handles, and phone and record numbers are replaced by `[…]`.
      required:
      - text
      - start
      - end
      properties:
        text:
          type: string
        start:
          type: integer
          description: Where the term lies in `text`, in code points.
          minimum: 0
        end:
          type: integer
          minimum: 0
    Expansion:
      type: object
      description: A term of the query.
      required:
      - start
      - end
      - text
      - negated
      - concepts
      properties:
        start:
          type: integer
          minimum: 0
        end:
          type: integer
          minimum: 0
        text:
          type: string
        negated:
          type: boolean
          description: Whether the query denies it, as in `rash without fever`. Its synonyms then need the denial too.
        concepts:
          type: array
          items:
            $ref: '#/components/schemas/Synonyms'
          description: Its meanings, kept apart so that an app can choose among them.
    Expansions:
      type: object
      required:
      - vocabulary
      - terms
      properties:
        vocabulary:
          $ref: '#/components/schemas/VersionName'
        terms:
          type: array
          items:
            $ref: '#/components/schemas/Expansion'
    FhirResource:
      type: object
      description: A FHIR R4 resource.
    Files:
      type: object
      description: One or more files.
      required:
      - file
      properties:
        file:
          type: array
          items:
            type: string
            format: binary
            description: The bytes of a file.
    FoundConcepts:
      type: object
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/NamedConcept'
    Gap:
      type: object
      description: A health term that a version lacks.
      required:
      - term
      - suggestion
      - mentions
      - gain
      properties:
        term:
          type: string
        suggestion:
          type:
          - string
          - 'null'
          description: Its id among the job's suggestions. Null for a term that the job's own version has.
        mentions:
          type: integer
          format: int64
          minimum: 0
        gain:
          type: number
          format: double
          description: What adding it would add to the coverage.
    GivenCode:
      type: object
      required:
      - system
      - code
      properties:
        system:
          type: string
          description: Such as `SNOMEDCT`, `ICD10CM` or `RXNORM`, or the system's FHIR URI.
        code:
          type: string
      additionalProperties: false
    Group:
      type: object
      description: Suggestions that mean the same.
      required:
      - id
      - members
      - proposal
      - local_concept
      properties:
        id:
          type: integer
          format: int32
          description: From 0, by the rank of its first member under the job's first method.
          minimum: 0
        members:
          type: array
          items:
            $ref: '#/components/schemas/GroupMember'
        proposal:
          oneOf:
          - $ref: '#/components/schemas/Proposal'
            description: The concept for all of them.
          - type: 'null'
        local_concept:
          type:
          - string
          - 'null'
          description: Where there is no proposal, the name of the one local concept to make for them.
    GroupMember:
      type: object
      required:
      - suggestion
      - term
      - authors
      - relation
      - labels
      - status
      - voted
      properties:
        suggestion:
          type: string
          description: Its id among the job's suggestions.
        term:
          type: string
        authors:
          type: integer
          format: int32
          minimum: 0
        relation:
          $ref: '#/components/schemas/Relation'
          description: Its relation to the group's concept.
        labels:
          type: array
          items:
            $ref: '#/components/schemas/Label'
          description: 'Those to vote with: `disparaged` for a misspelling.'
        status:
          $ref: '#/components/schemas/Status'
        voted:
          type: boolean
          description: Whether the caller has voted on it.
    Health:
      type: object
      required:
      - status
      - version
      properties:
        status:
          type: string
        version:
          type: string
    HistoryEntry:
      type: object
      description: A vote or a decision, as it was cast.
      required:
      - action
      - batch_size
      - holder
      - is_decision
      - judgement
      - cast_at
      properties:
        action:
          type: string
          format: uuid
          description: The request that cast it, which `undo` takes.
        batch_size:
          type: integer
          format: int32
          description: How many terms that request judged.
          minimum: 0
        holder:
          type: string
        is_decision:
          type: boolean
        judgement:
          $ref: '#/components/schemas/Judgement'
        cast_at:
          type: string
          format: date-time
        undone_by:
          type:
          - string
          - 'null'
        undone_at:
          type:
          - string
          - 'null'
          format: date-time
    Import:
      type: object
      description: What makes a job an import of the standard vocabulary.
      required:
      - sources
      - requested_by
      - may_replace
      properties:
        sources:
          type: array
          items:
            $ref: '#/components/schemas/StandardSource'
          description: The vocabulary, and then its references.
        requested_by:
          type: string
        may_replace:
          type: boolean
          description: Whether it may publish under names that exist.
        draft:
          type: boolean
          description: Whether it makes a draft of a vocabulary that exists.
    ImportRequest:
      type: object
      properties:
        name:
          type:
          - string
          - 'null'
          description: What routes will call the vocabulary. `chv` by default.
          maxLength: 100
        sources:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/StandardSource'
          description: All five by default. Without `chv`, the first in the order of the default is the vocabulary, and names it.
          minItems: 1
        draft:
          type: boolean
          description: 'Under an existing name: make a draft, which can be previewed before it is published.'
      additionalProperties: false
    Interpretation:
      allOf:
      - $ref: '#/components/schemas/Mapped'
      - type: object
        required:
        - kind
        properties:
          kind:
            $ref: '#/components/schemas/Kind'
          long_form:
            type:
            - string
            - 'null'
            description: The term spelled right or written out, where it holds a misspelling or an abbreviation that was understood.
    Job:
      allOf:
      - $ref: '#/components/schemas/Plan'
      - type: object
        required:
        - id
        - status
        - progress
        - timings
        - created_at
        properties:
          id:
            type: string
            format: uuid
          status:
            $ref: '#/components/schemas/JobStatus'
          stage:
            type:
            - string
            - 'null'
            description: What a running job is doing.
          progress:
            type: number
            format: float
            description: From 0 to 1.
          error:
            type:
            - string
            - 'null'
            description: Why it failed, and what to change.
          timings:
            type: object
            description: Seconds spent in each stage.
            additionalProperties:
              type: number
              format: double
            propertyNames:
              type: string
          summary:
            oneOf:
            - $ref: '#/components/schemas/Summary'
              description: Null until it has succeeded.
            - type: 'null'
          created_at:
            type: string
            format: date-time
          started_at:
            type:
            - string
            - 'null'
            format: date-time
          finished_at:
            type:
            - string
            - 'null'
            format: date-time
    JobRequest:
      type: object
      required:
      - corpora
      - vocabulary
      properties:
        name:
          type:
          - string
          - 'null'
          description: What people call it.
          maxLength: 200
        corpora:
          type: array
          items:
            type: string
          description: The ids of the corpora, which are mined as one.
          maxItems: 100
          minItems: 1
        vocabulary:
          type: string
          description: 'The vocabulary to extend: a version''s id, or a name for its latest published version.'
        references:
          type: array
          items:
            type: string
          description: Vocabularies that add concepts and semantic types, such as the UMLS.
          maxItems: 100
        methods:
          type: array
          items:
            $ref: '#/components/schemas/Method'
          description: '`default` if there are none.'
        parameters:
          $ref: '#/components/schemas/Parameters'
      additionalProperties: false
    JobStatus:
      type: string
      enum:
      - queued
      - running
      - succeeded
      - failed
      - cancelled
    Judgement:
      type: object
      description: One person's view of a term.
      required:
      - term
      - verdict
      properties:
        term:
          type: string
          maxLength: 200
          minLength: 1
        verdict:
          $ref: '#/components/schemas/Verdict'
        concepts:
          type: array
          items:
            $ref: '#/components/schemas/Sense'
          description: |-
            To accept: all that the term means; with none, it gets a local concept. To reject a term that the vocabulary
            has: the senses to retire; with none, all of them.
          maxItems: 20
        labels:
          type: array
          items:
            $ref: '#/components/schemas/Label'
        comment:
          type:
          - string
          - 'null'
          maxLength: 2000
      additionalProperties: false
    KeptUpload:
      type: object
      required:
      - id
      properties:
        id:
          type: string
          description: It follows from the files' bytes, so a request that names it can be repeated after they are sent again.
    Key:
      type: object
      required:
      - id
      - name
      - role
      - created_at
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
          description: Its holder, who may have several keys.
        role:
          $ref: '#/components/schemas/Role'
        rate_limit:
          type:
          - integer
          - 'null'
          format: int32
          description: Requests a second; null for the default of its role, and 0 for no limit.
        created_at:
          type: string
          format: date-time
        revoked_at:
          type:
          - string
          - 'null'
          format: date-time
    KeyRequest:
      type: object
      required:
      - name
      - role
      properties:
        name:
          type: string
          description: The holder, who may have several keys.
          maxLength: 100
          minLength: 1
        role:
          $ref: '#/components/schemas/Role'
        rate_limit:
          type:
          - integer
          - 'null'
          format: int32
          description: Requests a second on each server, in place of the default of its role; 0 for no limit.
          maximum: 65535
          minimum: 0
      additionalProperties: false
    Kind:
      type: string
      description: How a term relates to the vocabulary.
      enum:
      - misspelling
      - abbreviation
      - synonym
      - unmapped
    Label:
      type: string
      enum:
      - meta
      - modifier
      - relation
      - disparaged
    MapAnswer:
      type: object
      required:
      - vocabulary
      - results
      properties:
        vocabulary:
          $ref: '#/components/schemas/VersionName'
        results:
          type: array
          items:
            $ref: '#/components/schemas/MapResult'
          description: In the order of the phrases.
    MapRequest:
      type: object
      required:
      - phrases
      properties:
        phrases:
          type: array
          items:
            type: string
          description: Each of up to 1,000 bytes. They are not stored.
          maxItems: 1000
        limit:
          type:
          - integer
          - 'null'
          format: int32
          description: Mappings for each phrase.
          default: 5
          maximum: 200
          minimum: 1
      additionalProperties: false
    MapResult:
      allOf:
      - $ref: '#/components/schemas/Mapped'
      - type: object
        required:
        - phrase
        properties:
          phrase:
            type: string
            description: As it was sent.
    Mapped:
      type: object
      required:
      - mappings
      - proposal
      - confident
      - mapped_by
      properties:
        mappings:
          type: array
          items:
            $ref: '#/components/schemas/Mapping'
          description: The nearest concepts, best first. With nothing near, there are few or none.
        proposal:
          oneOf:
          - $ref: '#/components/schemas/Proposal'
            description: The first mapping, if it is more likely right than not.
          - type: 'null'
        confident:
          type: boolean
          description: Whether the proposal is very likely to be right.
        mapped_by:
          $ref: '#/components/schemas/MappedBy'
    MappedBy:
      type: string
      enum:
      - encoder
      - spelling
    Mapping:
      type: object
      description: A concept that a phrase may mean.
      required:
      - cui
      - name
      - consumer_name
      - matched_term
      - score
      properties:
        cui:
          type: string
        name:
          type: string
          description: The concept's professional name.
        consumer_name:
          type: string
        matched_term:
          type: string
          description: The concept's term that is nearest to the phrase.
        score:
          type: number
          format: float
          description: The estimated chance that the concept is right.
        group:
          oneOf:
          - $ref: '#/components/schemas/SemanticGroup'
          - type: 'null'
        codes:
          type: array
          items:
            $ref: '#/components/schemas/ConceptCode'
        ingredients:
          type: array
          items:
            $ref: '#/components/schemas/ConceptName'
          description: Present for a drug's brand.
        restricted:
          $ref: '#/components/schemas/Restricted'
          description: Present if a licence restricts some of these strings. Below the role of curator, they are replaced.
    MasterVote:
      type: object
      required:
      - verdict
      - concepts
      - labels
      - by
      properties:
        verdict:
          $ref: '#/components/schemas/Verdict'
        concepts:
          type: array
          items:
            $ref: '#/components/schemas/Sense'
        labels:
          type: array
          items:
            $ref: '#/components/schemas/Label'
          description: Those that most of the voters gave.
        by:
          type: array
          items:
            type: string
          description: The unanimous voters, or the admin who settled it.
    MatchMethod:
      type: string
      description: How a match was found.
      enum:
      - term
      - paraphrase
      - abbreviation
      - words_apart
      - typo
      - cue
    Meaning:
      type: object
      description: One meaning of a term.
      required:
      - cui
      - name
      - consumer_name
      properties:
        cui:
          type: string
        name:
          type: string
          description: The concept's professional name.
        consumer_name:
          type: string
        ingredients:
          type: array
          items:
            $ref: '#/components/schemas/ConceptName'
          description: Present for a drug's brand.
    Method:
      type: string
      enum:
      - default
      - learned
      - simiterm
      - context
      - logistic
      - cvalue
      - frequency
      - bag_of_words
      - random
    NamedConcept:
      type: object
      required:
      - cui
      - name
      - consumer_name
      properties:
        cui:
          type: string
        name:
          type: string
        consumer_name:
          type: string
    NewKey:
      allOf:
      - $ref: '#/components/schemas/Key'
      - type: object
        properties:
          key:
            type:
            - string
            - 'null'
            description: The key itself. It is not stored, so the answer to a repeated request has null here.
    NewWording:
      type: object
      properties:
        consumer_name:
          type:
          - string
          - 'null'
          description: Leave it out for the imported one.
        explanation:
          type:
          - string
          - 'null'
          description: Leave it out for the imported one. An empty one removes that.
      additionalProperties: false
    OddsRatio:
      type: object
      required:
      - variable
      - coefficient
      - odds_ratio
      - low
      - high
      properties:
        variable:
          type: string
          description: A continuous variable is 1 above its median. A tag is compared with a noun.
        coefficient:
          type: number
          format: double
        odds_ratio:
          type: number
          format: double
        low:
          type: number
          format: double
          description: Wald's 95% confidence interval, cut off at e to the power of ±30.
        high:
          type: number
          format: double
    Origin:
      type: object
      description: Where a fetched vocabulary came from.
      required:
      - source
      - url
      - sha256
      - terms_of_use
      - fetched_at
      properties:
        source:
          $ref: '#/components/schemas/StandardSource'
        release:
          type:
          - string
          - 'null'
          description: As the file states it, if it does.
        url:
          type: string
          description: The publisher's or the mirror's address of the file.
        sha256:
          type: string
        terms_of_use:
          type: string
        fetched_at:
          type: string
          format: date-time
    Outcome:
      type: string
      enum:
      - master_votes
      - seeds
    OwnConcept:
      type: object
      description: A concept that the vocabulary's import lacks.
      required:
      - cui
      - name
      - consumer_name
      - explanation
      - source
      - created_by
      - codes
      properties:
        cui:
          type: string
        name:
          type: string
        consumer_name:
          type: string
        explanation:
          type: string
        source:
          type: string
          description: '`LOCAL`, or the source in a reference vocabulary that it was taken from.'
        created_by:
          type: string
        codes:
          type: array
          items:
            $ref: '#/components/schemas/ConceptCode'
          description: Those that curators gave it.
    Page_Change:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/RowState'
            - type: object
              required:
              - change
              - term
              - cui
              - source
              properties:
                change:
                  $ref: '#/components/schemas/ChangeKind'
                term:
                  type: string
                cui:
                  type: string
                source:
                  type: string
                  description: '`LOCAL` for what curators added.'
                provenance:
                  type:
                  - string
                  - 'null'
                before:
                  oneOf:
                  - $ref: '#/components/schemas/RowState'
                    description: Null for a row that is added or removed.
                  - type: 'null'
            description: A row in which two versions differ. A remapped term has one that is added, and one that is removed.
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Cluster:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            description: A cluster of terms. The lower its id, the more they are used.
            required:
            - id
            - name
            - size
            - mean_frequency
            - seeds
            - new_terms
            properties:
              id:
                type: integer
                format: int32
                minimum: 0
              name:
                type: string
                description: Three of its terms.
              size:
                type: integer
                format: int32
                description: How many seeds it has.
                minimum: 0
              mean_frequency:
                type: number
                format: float
              seeds:
                type: array
                items:
                  type: string
                description: 'Up to 50 seeds: by form, the most frequent; by meaning, the most typical health terms.'
              new_terms:
                type: array
                items:
                  type: string
                description: In a cluster by meaning, up to 50 of the most typical health terms that the vocabulary lacks.
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_ConceptWording:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            required:
            - cui
            - edited_by
            - edited_at
            properties:
              cui:
                type: string
              consumer_name:
                type:
                - string
                - 'null'
                description: Null where the imported one stands.
              explanation:
                type:
                - string
                - 'null'
                description: Null where the imported one stands, and empty for none at all.
              edited_by:
                type: string
              edited_at:
                type: string
                format: date-time
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Conflict:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            description: A term of the vocabulary that the corpus seems to use in another sense.
            required:
            - rank
            - term
            - score
            - frequency
            - authors
            - concepts
            - used_like
            - long_form
            - proposal
            - status
            - voted
            properties:
              rank:
                type: integer
                format: int32
                description: From 1.
                minimum: 0
              term:
                type: string
                description: The commonest spelling in the text.
              score:
                type: number
                format: float
                description: Higher where its use fits worse, and where more people use it.
              frequency:
                type: integer
                format: int32
                minimum: 0
              authors:
                type: integer
                format: int32
                minimum: 0
              concepts:
                type: array
                items:
                  $ref: '#/components/schemas/Mapping'
                description: What the vocabulary says it means. Each one's `score` is how well the corpus's use fits it, from 0 to 1.
              used_like:
                type: array
                items:
                  type: string
                description: The words that the corpus uses most like it.
              long_form:
                type:
                - string
                - 'null'
                description: What it stands for here, if the corpus shows that.
              proposal:
                oneOf:
                - $ref: '#/components/schemas/Proposal'
                  description: A concept that fits better, if there is one.
                - type: 'null'
              status:
                $ref: '#/components/schemas/Status'
              voted:
                type: boolean
                description: Whether the caller has voted on it.
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Corpus:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            required:
            - id
            - name
            - kind
            - documents
            - words
            - skipped
            - created_at
            properties:
              id:
                type: string
                format: uuid
              name:
                type: string
              kind:
                $ref: '#/components/schemas/CorpusKind'
              documents:
                type: integer
                format: int64
              words:
                type: integer
                format: int64
              skipped:
                type: array
                items:
                  $ref: '#/components/schemas/Skipped'
              created_at:
                type: string
                format: date-time
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Evaluation:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/Job'
            - $ref: '#/components/schemas/Design'
            - type: object
              properties:
                table:
                  oneOf:
                  - $ref: '#/components/schemas/Table'
                    description: The table of the protocol's paper. Null in a list, and until the evaluation has succeeded.
                  - type: 'null'
                curves:
                  oneOf:
                  - $ref: '#/components/schemas/Table'
                  - type: 'null'
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Group:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            description: Suggestions that mean the same.
            required:
            - id
            - members
            - proposal
            - local_concept
            properties:
              id:
                type: integer
                format: int32
                description: From 0, by the rank of its first member under the job's first method.
                minimum: 0
              members:
                type: array
                items:
                  $ref: '#/components/schemas/GroupMember'
              proposal:
                oneOf:
                - $ref: '#/components/schemas/Proposal'
                  description: The concept for all of them.
                - type: 'null'
              local_concept:
                type:
                - string
                - 'null'
                description: Where there is no proposal, the name of the one local concept to make for them.
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Job:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/Plan'
            - type: object
              required:
              - id
              - status
              - progress
              - timings
              - created_at
              properties:
                id:
                  type: string
                  format: uuid
                status:
                  $ref: '#/components/schemas/JobStatus'
                stage:
                  type:
                  - string
                  - 'null'
                  description: What a running job is doing.
                progress:
                  type: number
                  format: float
                  description: From 0 to 1.
                error:
                  type:
                  - string
                  - 'null'
                  description: Why it failed, and what to change.
                timings:
                  type: object
                  description: Seconds spent in each stage.
                  additionalProperties:
                    type: number
                    format: double
                  propertyNames:
                    type: string
                summary:
                  oneOf:
                  - $ref: '#/components/schemas/Summary'
                    description: Null until it has succeeded.
                  - type: 'null'
                created_at:
                  type: string
                  format: date-time
                started_at:
                  type:
                  - string
                  - 'null'
                  format: date-time
                finished_at:
                  type:
                  - string
                  - 'null'
                  format: date-time
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Key:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            required:
            - id
            - name
            - role
            - created_at
            properties:
              id:
                type: string
                format: uuid
              name:
                type: string
                description: Its holder, who may have several keys.
              role:
                $ref: '#/components/schemas/Role'
              rate_limit:
                type:
                - integer
                - 'null'
                format: int32
                description: Requests a second; null for the default of its role, and 0 for no limit.
              created_at:
                type: string
                format: date-time
              revoked_at:
                type:
                - string
                - 'null'
                format: date-time
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_OwnConcept:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            description: A concept that the vocabulary's import lacks.
            required:
            - cui
            - name
            - consumer_name
            - explanation
            - source
            - created_by
            - codes
            properties:
              cui:
                type: string
              name:
                type: string
              consumer_name:
                type: string
              explanation:
                type: string
              source:
                type: string
                description: '`LOCAL`, or the source in a reference vocabulary that it was taken from.'
              created_by:
                type: string
              codes:
                type: array
                items:
                  $ref: '#/components/schemas/ConceptCode'
                description: Those that curators gave it.
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Review:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            required:
            - term
            - status
            - was_listed
            - is_settled
            - revision
            - votes
            - history
            - missing_concepts
            properties:
              term:
                type: string
                description: The spelling that was judged.
              status:
                $ref: '#/components/schemas/Status'
              was_listed:
                type: boolean
                description: Whether an import had the term, so that a decision retires or remaps it.
              decision:
                oneOf:
                - $ref: '#/components/schemas/MasterVote'
                - type: 'null'
              is_settled:
                type: boolean
                description: Whether an admin made the decision, so that no vote can change it.
              revision:
                type: string
                description: It differs after every vote, decision and undo. `decisions` takes it in `seen`.
              votes:
                type: integer
                format: int64
                description: How many people's votes stand.
              history:
                type: array
                items:
                  $ref: '#/components/schemas/HistoryEntry'
                description: Oldest first. A curator gets only their own entries until their vote stands.
              missing_concepts:
                type: array
                items:
                  type: string
                description: Accepted concepts that this version lacks. The decision stays, and they are left out until it is changed.
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Seed:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            description: A term of the vocabulary that the corpus has.
            required:
            - id
            - term
            - frequency
            - cluster
            - position
            properties:
              id:
                type: integer
                format: int32
                description: Its place by falling frequency, from 0.
                minimum: 0
              term:
                type: string
              frequency:
                type: integer
                format: int32
                minimum: 0
              cluster:
                type: integer
                format: int32
                minimum: 0
              position:
                type: array
                items:
                  type: number
                  format: float
                description: By form, its features on the seeds' first three principal components. By meaning, its place on a map.
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Suggestion:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/Description'
            - type: object
              required:
              - id
              - rank
              - score
              - status
              - votes
              - cluster
              properties:
                id:
                  type: string
                  description: Unique within its job.
                rank:
                  type: integer
                  format: int32
                  description: Its place in the method's whole list, from 1.
                  minimum: 0
                score:
                  type: number
                  format: float
                  description: Higher is better. Scores of different methods cannot be compared.
                status:
                  $ref: '#/components/schemas/Status'
                decision:
                  $ref: '#/components/schemas/MasterVote'
                  description: Present for curators, once it is accepted or rejected.
                votes:
                  type: integer
                  format: int32
                  description: How many people's votes on it stand.
                  minimum: 0
                cluster:
                  $ref: '#/components/schemas/ClusterOf'
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Trend:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/Timeline'
            - type: object
              required:
              - rank
              - growth
              properties:
                rank:
                  type: integer
                  format: int32
                  description: From 1, by the growth that its counts show beyond doubt.
                  minimum: 0
                growth:
                  type: number
                  format: float
                  description: Its share of the health talk since the date, over its share before, apart from its busiest days.
            description: A term that is rising.
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    Page_Vocabulary:
      type: object
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            type: object
            description: One immutable version of a vocabulary.
            required:
            - id
            - name
            - version
            - terms
            - concepts
            - references
            - skipped
            - created_at
            properties:
              id:
                type: string
                format: uuid
              name:
                type: string
              version:
                type: integer
                format: int32
                description: For a draft, the number that it would get if it were published next.
              terms:
                type: integer
                format: int64
                description: Its own rows, each a term with one of its concepts.
              concepts:
                type: integer
                format: int64
              references:
                type: array
                items:
                  $ref: '#/components/schemas/Reference'
                description: The versions whose concepts are merged into it.
              origin:
                oneOf:
                - $ref: '#/components/schemas/Origin'
                  description: Null unless layterm fetched it.
                - type: 'null'
              skipped:
                type: array
                items:
                  $ref: '#/components/schemas/Skipped'
              created_at:
                type: string
                format: date-time
              published_at:
                type:
                - string
                - 'null'
                format: date-time
                description: Null for a draft, which apps do not see.
              published_by:
                type:
                - string
                - 'null'
        next_cursor:
          type:
          - string
          - 'null'
          description: Null on the last page.
    PairAgreement:
      type: object
      required:
      - curators
      - terms
      - observed
      properties:
        curators:
          type: array
          items:
            type: string
        terms:
          type: integer
          format: int32
          description: The terms on which both voted.
          minimum: 0
        observed:
          type: number
          format: double
          description: The share of those with the same verdict.
        cohen_kappa:
          type:
          - number
          - 'null'
          format: double
          description: Null where chance alone would give full agreement.
    Parameters:
      type: object
      properties:
        min_frequency:
          type:
          - integer
          - 'null'
          format: int32
          description: How often a phrase must occur. By default 5, or 3 in under two million words, or more in over 20 million.
          default: null
          maximum: 1000000000
          minimum: 1
        min_authors:
          type: integer
          format: int32
          description: How many authors (or documents, where there are none) must use a phrase before it is suggested.
          default: 3
          maximum: 32
          minimum: 3
        max_words:
          type: integer
          description: The length of the longest phrase.
          default: 5
          maximum: 12
          minimum: 1
        from:
          type:
          - string
          - 'null'
          format: date
          description: Mine only the documents of this day (UTC) and later. Those without a time are then left out.
          default: null
        until:
          type:
          - string
          - 'null'
          format: date
          description: Likewise, only those of this day and earlier.
          default: null
        clusters:
          type: integer
          description: The k of k-means. It is lowered where there are few terms to cluster.
          default: 150
          maximum: 1000
          minimum: 1
        q:
          type: number
          format: double
          description: 'For `context`: the chance that a boundary between words is cut.'
          default: 0.5
          exclusiveMaximum: 1
          exclusiveMinimum: 0
        seed:
          type: integer
          format: int64
          description: Seeds the splits, the clustering and `random`.
          default: 0
          maximum: 4294967295
          minimum: 0
        keep_duplicates:
          type: boolean
          description: Count every copy of a repeated sentence, as the papers do.
          default: false
        drop_digit_edges:
          type: boolean
          description: Drop phrases that start or end with a digit, as He et al. do.
          default: false
        split_by_tags:
          type: boolean
          description: Keep one row for each tag sequence of a phrase, as He et al. do.
          default: false
        require_noun:
          type: boolean
          description: Keep only phrases with a noun, as He et al.'s program does.
          default: false
        stop_words:
          type: array
          items:
            type: string
          description: More words that may neither start nor end a phrase.
          default: []
          maxItems: 2000
        order_by_cluster:
          type: boolean
          description: 'For `simiterm`: order by the cluster''s mean frequency first, and then by distance.'
          default: false
      additionalProperties: false
    Pending:
      allOf:
      - $ref: '#/components/schemas/Page_Change'
      - type: object
        required:
        - totals
        - digest
        properties:
          totals:
            $ref: '#/components/schemas/Totals'
          digest:
            type: string
            description: Send it when you publish, and exactly these changes are made, or none.
    Period:
      type: object
      description: A period in which something was written.
      required:
      - start
      - authors
      properties:
        start:
          type: string
          format: date
        authors:
          type:
          - integer
          - 'null'
          format: int32
          description: How many people wrote anything. Null under the privacy floor.
          minimum: 0
    PeriodUnit:
      type: string
      description: How long a period is.
      enum:
      - day
      - week
      - month
      - year
    Periods:
      type: object
      description: How a job's time is cut up.
      required:
      - unit
      - periods
      - since
      properties:
        unit:
          $ref: '#/components/schemas/PeriodUnit'
        periods:
          type: array
          items:
            $ref: '#/components/schemas/Period'
          description: Oldest first. Those in which nothing was written are left out.
        since:
          type: string
          format: date
          description: From this day on, use is compared with the use before it.
    Placing:
      type: object
      required:
      - rank
      - score
      properties:
        rank:
          type: integer
          format: int32
        score:
          type: number
          format: float
    Plan:
      type: object
      description: All that a job pins when it is submitted. The same plan gives the same result.
      required:
      - corpora
      - vocabulary
      - vocabulary_name
      - references
      - methods
      - parameters
      - models
      properties:
        name:
          type:
          - string
          - 'null'
          description: Null if it was given none.
        corpora:
          type: array
          items:
            type: string
            format: uuid
        vocabulary:
          type: string
          format: uuid
          description: The id of the version to extend, or of the one that an import publishes.
        vocabulary_name:
          type: string
        references:
          type: array
          items:
            type: string
            format: uuid
        methods:
          type: array
          items:
            $ref: '#/components/schemas/Method'
        parameters:
          $ref: '#/components/schemas/Parameters'
        models:
          type: object
          description: The name or hash of each model that it uses.
          additionalProperties:
            type: string
          propertyNames:
            type: string
        import:
          $ref: '#/components/schemas/Import'
          description: Present for an import, which mines nothing.
    PreviewRow:
      type: object
      required:
      - term
      - cui
      - name
      - consumer_name
      properties:
        term:
          type: string
        cui:
          type: string
        name:
          type: string
        consumer_name:
          type: string
    Problem:
      type: object
      description: An error, as RFC 9457 describes.
      required:
      - type
      - title
      - status
      - code
      - detail
      properties:
        type:
          type: string
          description: 'Always `about:blank`: `code` tells errors apart.'
        title:
          type: string
        status:
          type: integer
          format: int32
          minimum: 0
        code:
          $ref: '#/components/schemas/Code'
        detail:
          type: string
          description: What to change.
        columns:
          type: array
          items:
            type: string
          description: The file's columns, where the remedy is to choose among them.
    Proposal:
      allOf:
      - $ref: '#/components/schemas/Mapping'
      - type: object
        required:
        - relation
        properties:
          relation:
            $ref: '#/components/schemas/Relation'
            description: '`broad` where the phrase names only a kind or a part of the concept.'
      description: The one mapping that pages and exports offer.
    Protocol:
      type: string
      enum:
      - he2017
      - mujib2018
      - zeng2007
    Publication:
      type: object
      properties:
        references:
          type:
          - array
          - 'null'
          items:
            type: string
          description: The vocabularies to attach, by name or id, in place of this version's. An empty list attaches none.
          maxItems: 30
        digest:
          type:
          - string
          - 'null'
          description: The `digest` that `pending` gave. The answer is then 409 if other rows would change, or if nothing would.
      additionalProperties: false
    Quorum:
      type: object
      required:
      - quorum
      properties:
        quorum:
          type: integer
          format: int32
          description: How many unanimous votes make a master vote.
          maximum: 255
          minimum: 1
      additionalProperties: false
    Reference:
      type: object
      description: A published version that another has attached. It cannot be deleted while that one exists.
      required:
      - id
      - name
      - version
      - terms
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        version:
          type: integer
          format: int32
        terms:
          type: integer
          format: int64
        origin:
          oneOf:
          - $ref: '#/components/schemas/Origin'
            description: Null unless layterm fetched it.
          - type: 'null'
    Regression:
      type: object
      required:
      - fitted_on
      - positives
      - negatives
      - intercept
      - odds_ratios
      properties:
        fitted_on:
          $ref: '#/components/schemas/Outcome'
        positives:
          type: integer
          minimum: 0
        negatives:
          type: integer
          minimum: 0
        intercept:
          type: number
          format: double
        odds_ratios:
          type: array
          items:
            $ref: '#/components/schemas/OddsRatio'
          description: Of the variables that the stepwise selection kept, in their order of entry.
    Relation:
      type: string
      description: 'How a term''s meaning stands to its concept''s: `broad` means that the concept is the broader.'
      enum:
      - exact
      - broad
      - narrow
      - related
    Replacement:
      type: object
      required:
      - start
      - end
      - original
      - replacement
      properties:
        start:
          type: integer
          description: Where the original lies in the text that was sent.
          minimum: 0
        end:
          type: integer
          minimum: 0
        original:
          type: string
        replacement:
          type: string
          description: What stands in its place in the new text.
        gloss:
          type: string
          description: With the style `gloss`, the explanation alone, as for a tooltip.
        cui:
          type:
          - string
          - 'null'
          description: Null for jargon that is no term of the vocabulary.
    Restricted:
      type: string
      description: Which of a mapping's strings a licence restricts.
      enum:
      - matched_term
      - all
    Review:
      type: object
      required:
      - term
      - status
      - was_listed
      - is_settled
      - revision
      - votes
      - history
      - missing_concepts
      properties:
        term:
          type: string
          description: The spelling that was judged.
        status:
          $ref: '#/components/schemas/Status'
        was_listed:
          type: boolean
          description: Whether an import had the term, so that a decision retires or remaps it.
        decision:
          oneOf:
          - $ref: '#/components/schemas/MasterVote'
          - type: 'null'
        is_settled:
          type: boolean
          description: Whether an admin made the decision, so that no vote can change it.
        revision:
          type: string
          description: It differs after every vote, decision and undo. `decisions` takes it in `seen`.
        votes:
          type: integer
          format: int64
          description: How many people's votes stand.
        history:
          type: array
          items:
            $ref: '#/components/schemas/HistoryEntry'
          description: Oldest first. A curator gets only their own entries until their vote stands.
        missing_concepts:
          type: array
          items:
            type: string
          description: Accepted concepts that this version lacks. The decision stays, and they are left out until it is changed.
    ReviewState:
      type: object
      description: Counts are of the terms that have a standing vote or decision.
      required:
      - quorum
      - open
      - disputed
      - accepted
      - rejected
      - decided_since
      properties:
        quorum:
          type: integer
          format: int32
        open:
          type: integer
          format: int64
        disputed:
          type: integer
          format: int64
        accepted:
          type: integer
          format: int64
        rejected:
          type: integer
          format: int64
        decided_since:
          type: integer
          format: int64
          description: Master votes, and concepts' wordings, that are newer than this version.
    Role:
      type: string
      description: Each role may do all that those before it may.
      enum:
      - app
      - reader
      - curator
      - admin
    Row:
      type: object
      required:
      - method
      properties:
        method:
          type: string
      additionalProperties:
        type: number
        format: double
        description: A number for each of the table's columns.
    RowState:
      type: object
      description: What a version says of a term and one of its concepts.
      required:
      - name
      - consumer_name
      - explanation
      - relation
      - disparaged
      - codes
      properties:
        name:
          type: string
        consumer_name:
          type: string
        explanation:
          type: string
        relation:
          $ref: '#/components/schemas/Relation'
        disparaged:
          type: boolean
        codes:
          type: array
          items:
            type: string
          description: Those that curators gave the concept. Only a rewording lists them.
    Seed:
      type: object
      description: A term of the vocabulary that the corpus has.
      required:
      - id
      - term
      - frequency
      - cluster
      - position
      properties:
        id:
          type: integer
          format: int32
          description: Its place by falling frequency, from 0.
          minimum: 0
        term:
          type: string
        frequency:
          type: integer
          format: int32
          minimum: 0
        cluster:
          type: integer
          format: int32
          minimum: 0
        position:
          type: array
          items:
            type: number
            format: float
          description: By form, its features on the seeds' first three principal components. By meaning, its place on a map.
    SemanticGroup:
      type: string
      description: What kind of thing a concept is.
      enum:
      - symptom
      - condition
      - drug
      - procedure
      - device
      - anatomy
      - physiology
      - substance
      - food
      - organism
      - person
      - behaviour
      - other
    SemanticType:
      type: object
      required:
      - tui
      - name
      properties:
        tui:
          type: string
          description: The UMLS type identifier, such as `T047`.
        name:
          type: string
    Sense:
      type: object
      required:
      - cui
      properties:
        cui:
          type: string
        relation:
          $ref: '#/components/schemas/Relation'
      additionalProperties: false
    Simplified:
      type: object
      required:
      - text
      - replacements
      properties:
        text:
          type: string
        replacements:
          type: array
          items:
            $ref: '#/components/schemas/Replacement'
          description: Where `a` had to become `an`, or the reverse, the article is part of the replacement.
    SimplifyAnswer:
      allOf:
      - $ref: '#/components/schemas/Simplified'
      - type: object
        required:
        - vocabulary
        properties:
          vocabulary:
            $ref: '#/components/schemas/VersionName'
    SimplifyRequest:
      type: object
      required:
      - text
      properties:
        text:
          type: string
          description: Up to 1 MiB. It is not stored.
        offsets:
          oneOf:
          - $ref: '#/components/schemas/Unit'
          - type: 'null'
        style:
          $ref: '#/components/schemas/SimplifyStyle'
      additionalProperties: false
    SimplifyStyle:
      type: string
      enum:
      - replace
      - gloss
    Skipped:
      type: object
      description: Rows that were left out for one reason.
      required:
      - reason
      - count
      - first_lines
      properties:
        reason:
          type: string
        count:
          type: integer
          format: int64
          minimum: 0
        first_lines:
          type: array
          items:
            type: integer
            format: int64
            minimum: 0
          description: Where the first few are, counted from 1.
    StandardSource:
      type: string
      description: A part of the standard vocabulary.
      enum:
      - chv
      - rxnorm
      - mesh
      - mondo
      - hpo
    Status:
      type: string
      description: Where the review of a term stands.
      enum:
      - open
      - disputed
      - accepted
      - rejected
    Suggestion:
      allOf:
      - $ref: '#/components/schemas/Description'
      - type: object
        required:
        - id
        - rank
        - score
        - status
        - votes
        - cluster
        properties:
          id:
            type: string
            description: Unique within its job.
          rank:
            type: integer
            format: int32
            description: Its place in the method's whole list, from 1.
            minimum: 0
          score:
            type: number
            format: float
            description: Higher is better. Scores of different methods cannot be compared.
          status:
            $ref: '#/components/schemas/Status'
          decision:
            $ref: '#/components/schemas/MasterVote'
            description: Present for curators, once it is accepted or rejected.
          votes:
            type: integer
            format: int32
            description: How many people's votes on it stand.
            minimum: 0
          cluster:
            $ref: '#/components/schemas/ClusterOf'
    SuggestionDetail:
      allOf:
      - $ref: '#/components/schemas/Suggestion'
      - type: object
        required:
        - ranks
        - reasons
        - features
        - examples
        - group
        - timeline
        properties:
          ranks:
            type: object
            description: Its rank and score by each of the job's methods.
            additionalProperties:
              $ref: '#/components/schemas/Placing'
            propertyNames:
              type: string
          reasons:
            type: array
            items:
              type: string
            description: Why it ranks where it does under `default`, if the job ran that.
          features:
            type: object
            description: Before capping and scaling. Only the affixes that it has are listed.
            additionalProperties:
              type: number
              format: float
            propertyNames:
              type: string
          examples:
            type: array
            items:
              $ref: '#/components/schemas/Example'
            description: Only curators and admins get any, and only while the corpus exists.
          group:
            oneOf:
            - $ref: '#/components/schemas/Group'
              description: It and the suggestions that mean the same, if there are any.
            - type: 'null'
          timeline:
            oneOf:
            - $ref: '#/components/schemas/UseOverTime'
              description: Null if the documents have no times, or it is unlike a health term.
            - type: 'null'
    Summary:
      type: object
      required:
      - seeds
      - suggestions
      properties:
        seeds:
          type: integer
          description: The vocabulary's terms that the corpus holds often enough.
          minimum: 0
        suggestions:
          type: integer
          minimum: 0
        min_frequency:
          type:
          - integer
          - 'null'
          format: int32
          description: How often a phrase had to occur. This and the next three are null for a job of an earlier release.
          minimum: 0
        groups:
          type:
          - integer
          - 'null'
          minimum: 0
        conflicts:
          type:
          - integer
          - 'null'
          minimum: 0
        topics:
          type:
          - integer
          - 'null'
          description: Clusters by meaning, if the job ran `default`.
          minimum: 0
        logistic:
          oneOf:
          - $ref: '#/components/schemas/Regression'
            description: The fitted model, if the job ran `logistic`.
          - type: 'null'
    Synonyms:
      allOf:
      - $ref: '#/components/schemas/Meaning'
      - type: object
        required:
        - lay
        - professional
        properties:
          lay:
            type: array
            items:
              type: string
            description: Each list has up to eight, the preferred name first. Neither repeats the query's own words.
          professional:
            type: array
            items:
              type: string
          brands:
            type: array
            items:
              $ref: '#/components/schemas/ConceptName'
            description: 'Present for a drug that has brands: up to eight, the best known first. A brand has `ingredients` in its place.'
    Table:
      type: object
      required:
      - columns
      - rows
      properties:
        columns:
          type: array
          items:
            type: string
          description: The rows' fields after `method`, in order. Of curves, the first is the horizontal axis.
        rows:
          type: array
          items:
            $ref: '#/components/schemas/Row'
    TermLabel:
      type: object
      description: A master vote.
      required:
      - term
      - accepted
      properties:
        term:
          type: string
        accepted:
          type: boolean
      additionalProperties: false
    Text:
      type: object
      required:
      - text
      properties:
        text:
          type: string
          description: Up to 8 KiB. It is not stored.
        offsets:
          oneOf:
          - $ref: '#/components/schemas/Unit'
          - type: 'null'
      additionalProperties: false
    Timeline:
      type: object
      description: A term's use over time.
      required:
      - term
      - known
      - suggestion
      - first_used
      - authors
      properties:
        term:
          type: string
        known:
          type: boolean
          description: Whether the job's vocabulary has it.
        suggestion:
          type:
          - string
          - 'null'
          description: Its id among the job's suggestions, if it is new.
        first_used:
          type:
          - string
          - 'null'
          format: date
          description: The start of the period by which `min_authors` people had used it.
        authors:
          type: array
          items:
            type:
            - integer
            - 'null'
            format: int32
            minimum: 0
          description: How many people used it in each of `periods`. Null where fewer than `min_authors` did, or nobody.
    Totals:
      type: object
      description: How many changes there are of each kind.
      required:
      - added
      - removed
      - changed
      - reworded
      - remapped_terms
      properties:
        added:
          type: integer
          format: int64
        removed:
          type: integer
          format: int64
        changed:
          type: integer
          format: int64
        reworded:
          type: integer
          format: int64
        remapped_terms:
          type: integer
          format: int64
          description: The terms that both gain and lose a concept. Their rows are among those added and removed.
    TrendPage:
      allOf:
      - $ref: '#/components/schemas/Page_Trend'
      - $ref: '#/components/schemas/Periods'
    Undo:
      type: object
      properties:
        action:
          type:
          - string
          - 'null'
          format: uuid
          description: Without it, the caller's latest. An admin may name anyone's.
      additionalProperties: false
    Unit:
      type: string
      enum:
      - codepoints
      - utf16
      - utf8
    UseOverTime:
      allOf:
      - $ref: '#/components/schemas/Timeline'
      - $ref: '#/components/schemas/Periods'
    Verdict:
      type: string
      enum:
      - accept
      - reject
    VersionCoverage:
      type: object
      required:
      - id
      - version
      - coverage
      properties:
        id:
          type: string
          format: uuid
        version:
          type: integer
          format: int32
        coverage:
          type:
          - number
          - 'null'
          format: double
          description: Null until the version has been measured, by asking for it as `vocabulary`.
    VersionName:
      type: object
      description: The version that an answer came from.
      required:
      - id
      - name
      - version
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        version:
          type: integer
          format: int32
    Vocabulary:
      type: object
      description: One immutable version of a vocabulary.
      required:
      - id
      - name
      - version
      - terms
      - concepts
      - references
      - skipped
      - created_at
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        version:
          type: integer
          format: int32
          description: For a draft, the number that it would get if it were published next.
        terms:
          type: integer
          format: int64
          description: Its own rows, each a term with one of its concepts.
        concepts:
          type: integer
          format: int64
        references:
          type: array
          items:
            $ref: '#/components/schemas/Reference'
          description: The versions whose concepts are merged into it.
        origin:
          oneOf:
          - $ref: '#/components/schemas/Origin'
            description: Null unless layterm fetched it.
          - type: 'null'
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Skipped'
        created_at:
          type: string
          format: date-time
        published_at:
          type:
          - string
          - 'null'
          format: date-time
          description: Null for a draft, which apps do not see.
        published_by:
          type:
          - string
          - 'null'
    VocabularyPreview:
      type: object
      required:
      - terms
      - concepts
      - skipped
      - preview
      properties:
        terms:
          type: integer
          format: int64
          minimum: 0
        concepts:
          type: integer
          minimum: 0
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Skipped'
        preview:
          type: array
          items:
            $ref: '#/components/schemas/PreviewRow'
          description: The first rows.
    Voted:
      allOf:
      - $ref: '#/components/schemas/Review'
      - type: object
        required:
        - action
        properties:
          action:
            type: string
            format: uuid
            description: What `undo` takes.
    Votes:
      type: object
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Judgement'
          maxItems: 50
          minItems: 1
      additionalProperties: false
    Wording:
      type: object
      required:
      - term
      - disparaged
      - local
      - attached
      - erratum
      - relation
      properties:
        term:
          type: string
          description: As the vocabulary spells it.
        familiarity:
          type:
          - number
          - 'null'
          format: float
          description: How likely a lay person is to know the term, from 0 to 1.
        disparaged:
          type: boolean
          description: 'A misspelling or an improper form: recognise it, but do not show it.'
        local:
          type: boolean
          description: Whether curators added it here, so that it is neither the CHV's nor the UMLS's.
        attached:
          type: boolean
          description: Whether only an attached reference has it.
        erratum:
          type: boolean
          description: Whether layterm's model-labelled errata added it to the CHV.
        relation:
          $ref: '#/components/schemas/Relation'
  responses:
    OperationOutcome:
      description: What went wrong, and what to change
      content:
        application/fhir+json:
          schema:
            $ref: '#/components/schemas/FhirResource'
    Problem:
      description: What went wrong, and what to change
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
  securitySchemes:
    key:
      type: http
      scheme: bearer
