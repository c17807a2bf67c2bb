//! The CHV's flat file: 15 columns, with no header and no quoting.

use std::io::{Result, Write};

use super::scope::one_line;
use crate::vocabulary::Entry;

pub fn write_row(out: &mut dyn Write, entry: &Entry) -> Result<()> {
    let flag = |is_set| if is_set { "yes" } else { "no" };
    for text in [&entry.cui, &entry.term, &entry.name, &entry.consumer_name, &entry.explanation] {
        write!(out, "{}\t", one_line(text))?;
    }
    for is_set in [entry.consumer_preferred, entry.professional_preferred, entry.disparaged] {
        write!(out, "{}\t", flag(is_set))?;
    }
    if let Some(columns) = &entry.chv_columns {
        return writeln!(out, "{columns}");
    }
    // The row has no string id of the CHV's, so that column says whose it is. The reader knows this mark.
    let provenance = entry.provenance.as_deref().unwrap_or_default();
    let mark = one_line(&format!("{}|{}|{provenance}", entry.source, <&str>::from(entry.relation)));
    writeln!(out, "-1\t-1\t-1\t{}\t-1\t{mark}\t\\N", entry.familiarity.unwrap_or(-1.0))
}
