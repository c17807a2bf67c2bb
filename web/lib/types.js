// The parts of the API's answers that the pages use. openapi.yaml has them in full.

/** @template T @typedef {{items: T[], next_cursor: string | null}} Page */
/** @typedef {"app" | "reader" | "curator" | "admin"} Role */
/** @typedef {{id: string, name: string, role: Role}} Caller */
/** @typedef {Caller & {created_at: string, revoked_at: string | null}} Key */
/** @typedef {{reason: string, count: number, first_lines: number[]}} Skipped */
/** @typedef {{id: string, name: string, kind: string, documents: number, words: number, created_at: string}} Corpus */
/**
 * @typedef {{id: string, name: string, version: number, terms: number, concepts: number, created_at: string,
 *   published_at: string | null, published_by: string | null,
 *   references: {id: string, name: string, version: number}[],
 *   origin: {release: string | null, terms_of_use: string} | null}} Version
 */
/**
 * @typedef {{id: string, name: string | null, status: string, stage: string | null, progress: number, error: string | null,
 *   corpora: string[], vocabulary_name: string, methods: string[], created_at: string,
 *   vocabulary: string, references: string[], parameters: Record<string, number | boolean | string[] | null>,
 *   timings: Record<string, number>,
 *   summary: {seeds: number, suggestions: number, conflicts: number | null, topics: number | null} | null}} Job
 */
/** @typedef {{columns: string[], rows: ({method: string} & Record<string, number>)[]}} Results */
/** @typedef {Job & {protocol: string, folds: number, table: Results, curves: Results}} Evaluation */
/**
 * @typedef {{cui: string, name: string, consumer_name: string, matched_term?: string, score?: number,
 *   ingredients?: {name: string}[]}} Concept
 */
/**
 * @typedef {Concept & {term: string, explanation: string | null, local: boolean, disparaged: boolean,
 *   attached: boolean, relation: string, codes: Code[]}} Definition
 */
/** @typedef {{system: string, code: string}} Code */
/** @typedef {Concept & {term: string, relation: string, disparaged: boolean, decided: boolean, attached: boolean}} EntryRow */
/**
 * @typedef {{start: number, end: number, text: string, concepts: Concept[], negated: boolean, other_person: boolean,
 *   method: string, confidence: number}} Match
 */
/** @typedef {Concept & {term: string}} Completion */
/** @typedef {{start: number, end: number, original: string, gloss: string}} Gloss */
/**
 * @typedef {{id: string, rank: number, term: string, variants: string[], frequency: number, documents: number,
 *   authors: number, kind: string, long_form: string | null, mappings: Concept[], in_references: boolean,
 *   proposal: (Concept & {relation: string}) | null,
 *   semantic_types: {name: string}[], status: string, decision?: Decision, votes: number,
 *   group_id: number | null, cluster: {id: number, name: string, seeds: string[], position?: number[]}}} Suggestion
 */
/** @typedef {{text: string, start: number, end: number}} Example */
/**
 * @typedef {{reasons: string[], examples: Example[], ranks: Record<string, {rank: number}>, group: Group | null,
 *   timeline: (Timeline & Periods) | null}} Evidence
 */
/** @typedef {{term: string, relation: string, labels: string[], status: string, voted: boolean}} Member */
/** @typedef {{members: Member[], proposal: Concept | null, local_concept: string | null}} Group */
/** @typedef {{unit: string, periods: {start: string}[], since: string}} Periods */
/** @typedef {{term: string, known: boolean, suggestion: string | null, first_used: string | null, authors: (number | null)[]}} Timeline */
/** @typedef {Timeline & {rank: number, growth: number}} Trend */
/**
 * @typedef {{rank: number, term: string, authors: number, concepts: Concept[], used_like: string[], status: string,
 *   long_form: string | null, proposal: (Concept & {relation: string}) | null}} Conflict
 */
/**
 * @typedef {{coverage: number | null, mentions: number, recognised: number, definition: string,
 *   gaps: {term: string, suggestion: string | null, mentions: number, gain: number}[],
 *   versions: {id: string, version: number, coverage: number | null}[]}} Coverage
 */
/** @typedef {{id: number, name: string, size: number, seeds: string[]}} Cluster */
/** @typedef {{term: string, frequency: number, cluster: number, position: number[]}} Seed */
/** @typedef {"accept" | "reject"} Verdict */
/** @typedef {{cui: string, relation: string}} Sense */
/** @typedef {{term: string, verdict: Verdict, concepts: Sense[], labels: string[], comment?: string | null}} Judgement */
/** @typedef {Omit<Judgement, "term"> & {by: string[]}} Decision */
/**
 * @typedef {{action: string, batch_size: number, holder: string, is_decision: boolean, judgement: Judgement, cast_at: string,
 *   undone_by: string | null, undone_at: string | null}} Ballot
 */
/**
 * @typedef {{term: string, status: string, was_listed: boolean, votes: number, history: Ballot[],
 *   missing_concepts: string[], decision: Decision | null, is_settled: boolean, revision: string}} Review
 */
/** @typedef {{quorum: number, open: number, disputed: number, accepted: number, rejected: number}} ReviewState */
/**
 * @typedef {{name: string, consumer_name: string, explanation: string, relation: string, disparaged: boolean,
 *   codes: string[]}} RowState
 */
/**
 * @typedef {RowState & {change: string, term: string, cui: string, source: string, provenance: string | null,
 *   before: RowState | null}} Change
 */
/** @typedef {{added: number, removed: number, changed: number, reworded: number, remapped_terms: number}} Totals */
/** @typedef {Page<Change> & {totals: Totals, digest: string}} Pending */

/**
 * What a page is given. `tools` is the place beside its title, and the signal fires when it is left.
 * @typedef {{params: URLSearchParams, tools: HTMLElement, signal: AbortSignal}} Visit
 */

export {};
