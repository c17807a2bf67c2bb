//! The tab-separated tables that ship with layterm.

/// The first cells of each row below the header. Those that a row lacks are empty.
pub fn table_rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    table.lines().skip(1).map(|row| {
        let mut cells = row.split('\t');
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    })
}
