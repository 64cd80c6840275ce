use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::Bounds;

/// A class of sizes, and a square of the ground.
type Key = (u32, IVec2);

/// Numbered boxes, grouped by size and place so that a search looks at few of them, at any scale of world.
#[derive(Clone, Debug, Default)]
pub struct Clusters {
    /// Of the boxes, by squares that are 8 to 32 of their sizes wide.
    clusters: Groups,
    /// Of the clusters, by squares of 8 by 8.
    regions: Groups,
}

/// Numbered boxes in numbered groups.
#[derive(Clone, Debug, Default)]
struct Groups {
    all: Vec<Group>,
    free: Vec<u32>,
    by_key: FxHashMap<Key, u32>,
    /// For each box, its group and its index there.
    seats: Vec<Option<(u32, u32)>>,
    /// Those whose hulls must be worked out again.
    changed: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
struct Group {
    key: Key,
    /// None if it has changed, or is free.
    hull: Option<Bounds>,
    members: Vec<(u32, Bounds)>,
}

fn key_of(bounds: Bounds) -> Key {
    // A float's highest byte counts the powers of 4.
    let class = bounds.size().max_element().clamp(1e-20, 1e20).to_bits() >> 24;
    (class, (bounds.center().truncate() / (32.0 * f32::from_bits(class << 24))).as_ivec2())
}

impl Clusters {
    /// Adds, moves or removes boxes.
    pub fn update(&mut self, changes: impl IntoIterator<Item = (usize, Option<Bounds>)>) {
        for (index, bounds) in changes {
            self.clusters.set(index, bounds.filter(|bounds| !bounds.is_empty()).map(|bounds| (key_of(bounds), bounds)));
        }
        self.clusters.settle(|index, &Group { key, hull, .. }| {
            self.regions.set(index, hull.map(|hull| ((key.0, key.1 >> 3), hull)));
        });
        self.regions.settle(|_, _| {});
    }

    /// The numbers of those that `meets` accepts, in rising order. It must accept any box around one that it does.
    pub fn find(&self, meets: impl Fn(Bounds) -> bool) -> Vec<u32> {
        let regions = self.regions.all.iter().filter(|region| region.hull.is_some_and(&meets));
        let clusters = regions.flat_map(|region| region.find(&meets));
        let mut found: Vec<_> = clusters.flat_map(|index| self.clusters.all[index as usize].find(&meets)).collect();
        radsort::sort(&mut found);
        found
    }

    /// The box around them all.
    pub fn bounds(&self) -> Bounds {
        self.regions.all.iter().filter_map(|region| region.hull).fold(Bounds::NOTHING, Bounds::union)
    }
}

impl Group {
    fn find(&self, meets: impl Fn(Bounds) -> bool) -> impl Iterator<Item = u32> {
        self.members.iter().filter(move |member| meets(member.1)).map(|member| member.0)
    }
}

impl Groups {
    fn set(&mut self, index: usize, new: Option<(Key, Bounds)>) {
        self.seats.resize(self.seats.len().max(index + 1), None);
        if let Some((number, seat)) = self.seats[index] {
            let (group, seat) = (&mut self.all[number as usize], seat as usize);
            if new == Some((group.key, group.members[seat].1)) {
                return;
            }
            self.changed.extend(group.hull.take().map(|_| number));
            if let Some((_, bounds)) = new.filter(|new| new.0 == group.key) {
                return group.members[seat].1 = bounds;
            }
            group.members.swap_remove(seat);
            if let Some(&(moved, _)) = group.members.get(seat) {
                self.seats[moved as usize] = Some((number, seat as u32));
            }
        }
        self.seats[index] = new.map(|(key, bounds)| {
            let number = *self.by_key.entry(key).or_insert_with(|| {
                let number = self.free.pop().unwrap_or(self.all.len() as u32);
                self.all.resize_with(self.all.len().max(number as usize + 1), Group::default);
                self.changed.push(number);
                number
            });
            let group = &mut self.all[number as usize];
            self.changed.extend(group.hull.take().map(|_| number));
            group.key = key;
            group.members.push((index as u32, bounds));
            (number, group.members.len() as u32 - 1)
        });
    }

    /// Gives each group that has changed its hull, or frees it, and tells of it.
    fn settle(&mut self, mut tell: impl FnMut(usize, &Group)) {
        for number in self.changed.drain(..) {
            let group = &mut self.all[number as usize];
            group.hull = group.members.iter().map(|member| member.1).reduce(Bounds::union);
            if group.hull.is_none() {
                self.by_key.remove(&group.key);
                self.free.push(number);
            }
            tell(number as usize, group);
        }
    }
}
