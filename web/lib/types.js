// The parts of the API's answers that the pages use. openapi.yaml has them in full.

/** @template T @typedef {{items: T[], next_cursor: string | null}} Page */
/** @typedef {"app" | "reader" | "curator" | "admin"} Role */
/** @typedef {{name: string, role: Role}} Caller */
/** @typedef {{reason: string, count: number, first_lines: number[]}} Skipped */
/** @typedef {{id: string, name: string, kind: string, documents: number, words: number, created_at: string}} Corpus */
/**
 * @typedef {{id: string, name: string, version: number, terms: number, concepts: number, created_at: string,
 *   published_at: string | null, published_by: string | null, references: {id: string, name: string}[],
 *   origin: {release: string | null, terms_of_use: string} | null}} Version
 */
/**
 * @typedef {{id: string, status: string, stage: string | null, progress: number, error: string | null,
 *   corpora: string[], vocabulary_name: string, methods: string[], created_at: string,
 *   timings: Record<string, number>, summary: {seeds: number, suggestions: number} | null}} Job
 */
/** @typedef {{columns: string[], rows: ({method: string} & Record<string, number>)[]}} Results */
/** @typedef {Job & {protocol: string, folds: number, table: Results, curves: Results}} Evaluation */
/**
 * @typedef {{cui: string, name: string, consumer_name: string, matched_term?: string, score?: number,
 *   ingredients?: {name: string}[]}} Concept
 */
/**
 * @typedef {Concept & {term: string, explanation: string | null, local: boolean, disparaged: boolean,
 *   relation: string}} Definition
 */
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
 *   semantic_types: {name: string}[], status: string, cluster: {id: number, seeds: string[]}}} Suggestion
 */
/** @typedef {{text: string, start: number, end: number}} Example */
/** @typedef {{reasons: string[], examples: Example[], ranks: Record<string, {rank: number}>}} Evidence */
/** @typedef {{id: number, size: number, seeds: string[]}} Cluster */
/** @typedef {{term: string, frequency: number, cluster: number, position: number[]}} Seed */
/** @typedef {"accept" | "reject"} Verdict */
/** @typedef {{cui: string, relation: string}} Sense */
/** @typedef {{term: string, verdict: Verdict, concepts: Sense[], labels: string[], comment?: string | null}} Judgement */
/**
 * @typedef {{action: string, holder: string, is_decision: boolean, judgement: Judgement, cast_at: string,
 *   undone_by: string | null, undone_at: string | null}} Ballot
 */
/**
 * @typedef {{term: string, status: string, was_listed: boolean, votes: number, history: Ballot[],
 *   missing_concepts: string[], decision: (Omit<Judgement, "term"> & {by: string[]}) | null}} Review
 */
/**
 * @typedef {{quorum: number, open: number, disputed: number, accepted: number, rejected: number,
 *   decided_since: number}} ReviewState
 */
/** @typedef {{change: string, term: string, cui: string, relation: string, source: string, provenance: string | null}} Change */

/**
 * What a page is given. `tools` is the place beside its title, and the signal fires when it is left.
 * @typedef {{params: URLSearchParams, tools: HTMLElement, signal: AbortSignal}} Visit
 */

export {};
