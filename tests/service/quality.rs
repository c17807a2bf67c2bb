//! Floors under the shipped models, on synthetic data whose terms no label file holds. `make quality` has the real ones.

use std::sync::Arc;

use layterm::discovery::mining::Document;
use layterm::discovery::ranking::default::prior;
use layterm::discovery::ranking::{Knowledge, Method, RankingContext};
use layterm::mapping::paraphrases;
use layterm::ml::encoder::Encoder;
use layterm::text::{Family, term_key};

use crate::mapper::{map, starter};
use crate::mining::{posts, sample_posts, with_context};

/// Sentences in which a kind of phrase is used, and phrases of that kind.
type Kind = (&'static [&'static str], &'static [&'static str]);

const DRUGS: Kind = (
    &[
        "My doctor started me on {} in the spring",
        "Has anyone had nausea from {}?",
        "I take 20 mg of {} at night",
        "Switched from metformin to {} and it helps",
        "The pharmacy was out of {} again",
        "Side effects of {} were mild",
    ],
    &["velotrazine", "ombrelumab", "dexaprolone", "tarvastatin", "ziloxetine", "corvagliflozin"],
);
const SYMPTOMS: Kind = (
    &[
        "I keep getting {} after meals",
        "Does anyone else have {}?",
        "The neurologist thinks my {} is from stress",
        "Woke up with {} and a headache",
        "Ibuprofen does nothing for the {}.",
        "Fatigue, {}, dizziness",
    ],
    &["scalp spasms", "kneecap numbness", "eyebrow cramps", "tonsil swelling flares", "elbow tremors", "rib itching"],
);
const EVERYDAY: Kind = (
    &[
        "We talked about the {} over lunch",
        "My neighbour sold his {} last month",
        "Where did you find that {}?",
        "The {} was closed for repairs",
        "I left my keys near the {}.",
        "A new {} is coming in June",
    ],
    &["ferry terminal", "garden shed", "pottery studio", "railway museum", "bicycle rack", "lighthouse"],
);
const FRAGMENTS: Kind = (
    &[
        "Honestly it {} the whole afternoon",
        "She {} me on the way",
        "That {} everyone there",
        "He {} the nurse twice",
        "Nothing {} them at all",
        "Somebody {} us before noon",
    ],
    &["utterly baffled", "nearly startled", "thoroughly amused", "vaguely puzzled", "briefly distracted", "outwitted"],
);

fn family(term: &str) -> Family {
    Family::of_key(&term_key(term))
}

/// The sample's posts, and each phrase in each of its kind's sentences.
fn corpus() -> Vec<Document> {
    let mut texts: Vec<String> = sample_posts().into_iter().map(|post| post.text).collect();
    for (sentences, phrases) in [DRUGS, SYMPTOMS, EVERYDAY, FRAGMENTS] {
        texts.extend(phrases.iter().flat_map(|phrase| sentences.iter().map(|sentence| sentence.replace("{}", phrase))));
    }
    posts(&texts)
}

#[test]
fn unseen_health_terms_rank_above_unseen_other_phrases() {
    let wanted = [DRUGS.1, SYMPTOMS.1].concat();
    let unwanted = [EVERYDAY.1, FRAGMENTS.1].concat();
    let labelled: Vec<Family> = prior::labels().map(|label| family(label.term)).collect();
    for term in wanted.iter().chain(&unwanted) {
        assert!(!labelled.contains(&family(term)), "`{term}` is labelled; choose another");
    }
    with_context(&corpus(), &starter(), &Default::default(), |context| {
        for (encoder, floor) in [(Some(Arc::new(Encoder::Builtin)), 0.95), (None, 0.85)] {
            let knowledge = Knowledge { encoder: encoder.as_ref(), ..context.knowledge };
            let context = RankingContext::new(context.corpus, context.table, knowledge);
            let order = Method::Default.rank(&context).unwrap().order;
            let rank = |term: &str| order.iter().position(|&(id, _)| context.table[id].term == term).expect(term);
            let pairs = wanted.iter().flat_map(|good| unwanted.iter().map(move |bad| (good, bad)));
            let in_order = pairs.filter(|(good, bad)| rank(good) < rank(bad)).count();
            let share = in_order as f32 / (wanted.len() * unwanted.len()) as f32;
            assert!(share >= floor, "only {share} of the pairs are in order");
        }
    });
}

/// Each with a term of its concept in the starter vocabulary.
const PHRASES: [(&str, &str); 20] = [
    ("skull is throbbing badly", "headache"),
    ("puked up my supper", "emesis"),
    ("dreadfully knackered", "fatigue"),
    ("hair sheds in handfuls", "alopecia"),
    ("tummy is aching loads", "abdominal pain"),
    ("lie wide awake till dawn", "insomnia"),
    ("ears whistle and ring", "tinnitus"),
    ("gasping for some breath", "dyspnea"),
    ("sight turns fuzzy", "blurred vision"),
    ("mouth parched like sandpaper", "xerostomia"),
    ("blood dripping from nostril", "epistaxis"),
    ("cant manage to poo", "constipation"),
    ("watery poos all morning", "diarrhea"),
    ("skin itches madly", "pruritus"),
    ("dripping in perspiration", "sweating"),
    ("keeled over and passed out", "syncope"),
    ("piled on several pounds", "weight gain"),
    ("thyroid lumps and nodules", "thyroid nodule"),
    ("metforman tablet", "metformin"),
    ("heart thumps and flutters", "palpitations"),
];

#[test]
fn unseen_phrases_get_their_concept_and_strangers_get_none() {
    let vocabulary = starter();
    for (phrase, _) in PHRASES {
        assert!(
            paraphrases::shipped().family(family(phrase)).next().is_none(),
            "`{phrase}` is shipped; choose another"
        );
    }
    let results = map(&vocabulary, &PHRASES.map(|(phrase, _)| phrase));
    let is_right = |(mapped, (_, term)): &(&layterm::mapping::Mapped, (&str, &str))| {
        let key = term_key(term);
        let right = vocabulary.concept(vocabulary.with_key(&key).next().unwrap().concept.unwrap());
        mapped.proposal.as_ref().is_some_and(|proposal| *proposal.mapping.cui == *right.cui)
    };
    let missed: Vec<_> = results.iter().zip(PHRASES).filter(|result| !is_right(result)).map(|(_, case)| case).collect();
    assert!(missed.len() <= 3, "{missed:?}");

    let strangers = [DRUGS.1, EVERYDAY.1].concat();
    for (stranger, mapped) in strangers.iter().zip(map(&vocabulary, &strangers)) {
        assert!(!mapped.confident, "{stranger}: {mapped:?}");
    }
}
