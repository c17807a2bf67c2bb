//! Values that are computed on first use, and kept by their type. So each method defines what it keeps, in its own file.

use std::any::Any;
use std::sync::OnceLock;

/// A list that only grows, so that references into it stay valid.
#[derive(Default)]
pub struct Memo(OnceLock<Box<Node>>);

struct Node {
    value: Box<dyn Any + Send + Sync>,
    rest: Memo,
}

impl Memo {
    fn get<T: Any>(&self) -> Option<&T> {
        let mut nodes = std::iter::successors(self.0.get(), |node| node.rest.0.get());
        nodes.find_map(|node| node.value.downcast_ref())
    }

    /// No lock is held while `compute` runs, so it is free to use rayon: a thread that waits inside rayon picks up other
    /// work, which may ask for the same value.
    pub fn get_or_compute<T: Any + Send + Sync>(
        &self,
        compute: impl FnOnce() -> anyhow::Result<T>,
    ) -> anyhow::Result<&T> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let mut node = Box::new(Node { value: Box::new(compute()?), rest: Memo::default() });
        let mut end = self;
        while let Err(refused) = end.0.set(node) {
            node = refused;
            end = &end.0.get().expect("only a full cell refuses a value").rest;
        }
        Ok(self.get().expect("it was just added"))
    }
}

#[test]
fn each_type_is_computed_once_and_a_failure_is_not_kept() {
    let memo = Memo::default();
    assert!(memo.get_or_compute::<u8>(|| anyhow::bail!("not yet")).is_err());
    assert_eq!(memo.get_or_compute(|| Ok(1u8)).unwrap(), &1);
    assert_eq!(memo.get_or_compute(|| Ok("other")).unwrap(), &"other");
    assert_eq!(memo.get_or_compute(|| Ok(2u8)).unwrap(), &1);
}
