//! CSV that is safe to open in a spreadsheet.

use crate::formats::formula::inert;

pub fn rows<Row: IntoIterator<Item: AsRef<str>>>(rows: impl IntoIterator<Item = Row>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let cells = row.into_iter().map(|cell| inert(cell.as_ref()).into_owned());
        writer.write_record(cells).expect("rows of one length can be written to memory");
    }
    writer.into_inner().expect("memory needs no flushing")
}

#[test]
fn formulas_stay_text_and_numbers_stay_numbers() {
    let written = rows([["=cmd()", " @sum(a1)", "-2+3", "-0.5", "a,\"b\""]]);
    assert_eq!(String::from_utf8(written).unwrap(), "'=cmd(),' @sum(a1),'-2+3,-0.5,\"a,\"\"b\"\"\"\n");
}
