//! Many small lists or strings in one allocation. A version's indexes have millions, and a `Vec` for each would take
//! more memory than what it holds.

use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;

fn offset(length: usize) -> u32 {
    u32::try_from(length).expect("no index has four billion items")
}

#[inline]
fn span(starts: &[u32], at: usize) -> Range<usize> {
    starts[at] as usize..starts[at + 1] as usize
}

/// Lists that are found by their number.
pub struct Lists<T> {
    /// Also where the last one ends.
    starts: Box<[u32]>,
    items: Box<[T]>,
}

impl<T> Lists<T> {
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, at: usize) -> &[T] {
        &self.items[span(&self.starts, at)]
    }

    /// Those of all the lists, in order.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}

impl<T: Copy> Lists<T> {
    /// Deals items into `count` lists by the number that comes with each, in their order. It reads them twice.
    pub fn dealt(count: usize, numbered: impl Iterator<Item = (usize, T)> + Clone) -> Lists<T> {
        let mut starts = vec![0; count + 1];
        numbered.clone().for_each(|(list, _)| starts[list + 1] += 1);
        (0..count).for_each(|list| starts[list + 1] += starts[list]);
        let mut items = numbered.clone().next().map_or(Vec::new(), |(_, any)| vec![any; starts[count] as usize]);
        let mut next: Vec<u32> = starts.clone();
        numbered.for_each(|(list, item)| {
            items[next[list] as usize] = item;
            next[list] += 1;
        });
        Lists { starts: starts.into(), items: items.into() }
    }
}

impl<T, List: IntoIterator<Item = T>> FromIterator<List> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = List>>(lists: I) -> Self {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for list in lists {
            items.extend(list);
            starts.push(offset(items.len()));
        }
        Lists { starts: starts.into(), items: items.into() }
    }
}

/// Lists that are found by a key.
pub struct Groups<K, T> {
    places: HashMap<K, Range<u32>>,
    items: Box<[T]>,
}

impl<K, T> Default for Groups<K, T> {
    fn default() -> Self {
        Groups { places: HashMap::default(), items: Box::default() }
    }
}

impl<K: Hash + Eq, T: Copy> Groups<K, T> {
    /// Groups items by the key that comes with each, in their order. It reads them twice.
    pub fn new(keyed: impl Iterator<Item = (K, T)> + Clone) -> Groups<K, T> {
        let mut places = HashMap::<K, Range<u32>>::default();
        keyed.clone().for_each(|(key, _)| places.entry(key).or_default().end += 1);
        // Each group gets its room, and starts empty.
        let mut total = 0;
        for place in places.values_mut() {
            let length = place.len();
            *place = offset(total)..offset(total);
            total += length;
        }
        let mut items = keyed.clone().next().map_or(Vec::new(), |(_, any)| vec![any; total]);
        keyed.for_each(|(key, item)| {
            let place = places.get_mut(&key).expect("both readings have the same keys");
            items[place.end as usize] = item;
            place.end += 1;
        });
        Groups { places, items: items.into() }
    }
}

impl<K: Hash + Eq, T> Groups<K, T> {
    /// Empty for an unknown key.
    #[inline]
    pub fn get(&self, key: &K) -> &[T] {
        self.places.get(key).map_or(&[], |place| &self.items[place.start as usize..place.end as usize])
    }
}

impl<K: Hash + Eq, T, Group: IntoIterator<Item = T>> From<HashMap<K, Group>> for Groups<K, T> {
    fn from(groups: HashMap<K, Group>) -> Self {
        let mut items = Vec::with_capacity(groups.len());
        let place = |(key, group)| {
            let start = offset(items.len());
            items.extend(group);
            (key, start..offset(items.len()))
        };
        Groups { places: groups.into_iter().map(place).collect(), items: items.into() }
    }
}

/// Strings that are found by their number.
pub struct Strings {
    starts: Box<[u32]>,
    text: Box<str>,
}

impl Strings {
    #[inline]
    pub fn get(&self, at: usize) -> &str {
        &self.text[span(&self.starts, at)]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.starts.len() - 1).map(|at| self.get(at))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let (mut starts, mut text) = (vec![0], String::new());
        for string in strings {
            text += string.as_ref();
            starts.push(offset(text.len()));
        }
        Strings { starts: starts.into(), text: text.into() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(64))]

        #[test]
        fn each_list_has_its_items_in_their_order(numbered in vec((0..6usize, any::<u8>()), 0..40)) {
            let of = |list| numbered.iter().filter(move |(own, _)| *own == list).map(|&(_, item)| item);
            let collected: Lists<u8> = (0..7).map(of).collect();
            let (dealt, groups) = (Lists::dealt(7, numbered.iter().copied()), Groups::new(numbered.iter().copied()));
            for list in 0..7 {
                let expected = Vec::from_iter(of(list));
                prop_assert_eq!([collected.get(list), dealt.get(list), groups.get(&list)], [&expected[..]; 3]);
            }
        }

        #[test]
        fn strings_come_back_whole(strings in vec("[aé ]{0,4}", 0..8)) {
            let packed = Strings::from_iter(&strings);
            prop_assert_eq!(Vec::from_iter(packed.iter()), strings);
        }
    }
}
