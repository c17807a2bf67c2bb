//! The columns that every table gives a concept beside its names. Several values in a cell are separated by `|`.

use crate::vocabulary::{Code, ConceptName, SemanticGroup};

pub const HEADER: [&str; 5] = ["group", "codes", "approximate_codes", "ingredients", "ingredient_names"];

pub fn cells(group: Option<SemanticGroup>, codes: &[Code], ingredients: &[ConceptName]) -> [String; HEADER.len()] {
    let curies = |approximate: bool| {
        let chosen = codes.iter().filter(|code| code.approximate == approximate);
        chosen.map(Code::to_string).collect::<Vec<_>>().join("|")
    };
    let of_ingredients = |part: fn(&ConceptName) -> &str| ingredients.iter().map(part).collect::<Vec<_>>().join("|");
    [
        group.map_or("", Into::into).to_owned(),
        curies(false),
        curies(true),
        of_ingredients(|ingredient| &ingredient.cui),
        of_ingredients(|ingredient| &ingredient.name),
    ]
}
