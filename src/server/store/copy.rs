//! Bulk inserts, in the binary format of `COPY`.

use sqlx::PgConnection;
use tokio::sync::mpsc;
use uuid::Uuid;

use crate::server::problem::Result;

const HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const BATCH_BYTES: usize = 1 << 20;

/// A value in its binary form.
pub trait Field {
    fn write(&self, out: &mut Vec<u8>);

    fn write_with_length(&self, out: &mut Vec<u8>) {
        let at = out.len();
        out.extend([0; 4]);
        self.write(out);
        let length = (out.len() - at - 4) as i32;
        out[at..at + 4].copy_from_slice(&length.to_be_bytes());
    }
}

/// A value that an array can hold, with its type's OID.
pub trait Element: Field {
    const OID: i32;
}

macro_rules! numbers {
    ($($number:ty = $oid:literal),*) => {$(
        impl Field for $number {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_be_bytes());
            }
        }

        impl Element for $number {
            const OID: i32 = $oid;
        }
    )*};
}
numbers!(i16 = 21, i32 = 23, i64 = 20, u64 = 20, f32 = 700);

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl Field for $text {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.as_bytes());
            }
        }

        impl Element for $text {
            const OID: i32 = 25;
        }
    )*};
}
texts!(&str, String);

impl Field for bool {
    fn write(&self, out: &mut Vec<u8>) {
        out.push((*self).into());
    }
}

impl Field for Uuid {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.as_bytes());
    }
}

impl<T: serde::Serialize> Field for sqlx::types::Json<T> {
    fn write(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, &self.0).expect("our types serialise");
    }
}

impl<T: Field> Field for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|value| value.write(out));
    }

    fn write_with_length(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.write_with_length(out),
            None => (-1i32).write(out),
        }
    }
}

impl<T: Element> Field for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        // One dimension, no nulls, the type, the length and the first index.
        [1, 0, T::OID, self.len() as i32, 1].iter().for_each(|number| number.write(out));
        self.iter().for_each(|element| element.write_with_length(out));
    }
}

struct Batch {
    table: &'static str,
    columns: Vec<&'static str>,
    bytes: Vec<u8>,
}

/// Where a producer writes its rows. All those of one table name the same columns, in the same order.
pub struct Rows {
    open: Vec<Batch>,
    sender: mpsc::Sender<Batch>,
}

impl Rows {
    /// Breaks once nobody is storing the rows any more.
    pub fn add(&mut self, table: &'static str, fields: &[(&'static str, &dyn Field)]) -> std::ops::ControlFlow<()> {
        let at = self.open.iter().position(|batch| batch.table == table).unwrap_or_else(|| {
            let columns = fields.iter().map(|&(column, _)| column).collect();
            self.open.push(Batch { table, columns, bytes: HEADER.to_vec() });
            self.open.len() - 1
        });
        let bytes = &mut self.open[at].bytes;
        (fields.len() as i16).write(bytes);
        fields.iter().for_each(|(_, field)| field.write_with_length(bytes));
        if bytes.len() >= BATCH_BYTES && self.sender.blocking_send(self.open.swap_remove(at)).is_err() {
            return std::ops::ControlFlow::Break(());
        }
        std::ops::ControlFlow::Continue(())
    }
}

/// Runs `produce` on a blocking thread, and copies its rows into their tables as they come.
pub async fn copy<T: Send + 'static>(
    connection: &mut PgConnection,
    produce: impl FnOnce(&mut Rows) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, mut batches) = mpsc::channel(2);
    let producer = tokio::task::spawn_blocking(move || {
        let mut rows = Rows { open: Vec::new(), sender };
        produce(&mut rows).map(|value| (value, rows.open))
    });
    while let Some(batch) = batches.recv().await {
        send(connection, batch).await?;
    }
    let (value, last_batches) = producer.await??;
    for batch in last_batches {
        send(connection, batch).await?;
    }
    Ok(value)
}

async fn send(connection: &mut PgConnection, Batch { table, columns, mut bytes }: Batch) -> Result<()> {
    (-1i16).write(&mut bytes);
    let mut copy =
        connection.copy_in_raw(&format!("COPY {table} ({}) FROM STDIN (FORMAT binary)", columns.join(", "))).await?;
    copy.send(bytes).await?;
    copy.finish().await?;
    Ok(())
}
