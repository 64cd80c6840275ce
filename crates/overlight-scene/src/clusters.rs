use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::Bounds;

/// A class of sizes, and a square of the ground that is 8 to 32 such sizes wide.
type Key = (u32, IVec2);

/// Numbered boxes, grouped by size and place so that a search looks at few of them, at any scale of world.
#[derive(Clone, Debug, Default)]
pub struct Clusters {
    clusters: FxHashMap<Key, Cluster>,
    /// For each box, its cluster and its index there.
    seats: Vec<Option<(Key, u32)>>,
}

#[derive(Clone, Debug, Default)]
struct Cluster {
    /// None while it must be worked out again.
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
        let mut changed = Vec::new();
        for (index, bounds) in changes {
            self.seats.resize(self.seats.len().max(index + 1), None);
            self.set(index, bounds.filter(|bounds| !bounds.is_empty()), &mut changed);
        }
        for key in changed {
            let Some(cluster) = self.clusters.get_mut(&key).filter(|cluster| cluster.hull.is_none()) else { continue };
            cluster.hull = cluster.members.iter().map(|member| member.1).reduce(Bounds::union);
            if cluster.hull.is_none() {
                self.clusters.remove(&key);
            }
        }
    }

    /// The numbers of those that `meets` accepts, in rising order. It must accept any box around one that it does.
    pub fn find(&self, meets: impl Fn(Bounds) -> bool) -> Vec<u32> {
        let members = self.clusters.values().filter(|it| it.hull.is_some_and(&meets)).flat_map(|it| &it.members);
        let mut found: Vec<_> = members.filter(|member| meets(member.1)).map(|member| member.0).collect();
        radsort::sort(&mut found);
        found
    }

    /// The box around them all.
    pub fn bounds(&self) -> Bounds {
        self.clusters.values().filter_map(|cluster| cluster.hull).fold(Bounds::NOTHING, Bounds::union)
    }

    fn set(&mut self, index: usize, bounds: Option<Bounds>, changed: &mut Vec<Key>) {
        let new = bounds.map(|bounds| (key_of(bounds), bounds));
        if let Some((key, seat)) = self.seats[index]
            && let Some(cluster) = self.clusters.get_mut(&key)
        {
            if bounds == Some(cluster.members[seat as usize].1) {
                return;
            }
            changed.extend(cluster.hull.take().map(|_| key));
            if let Some((_, bounds)) = new.filter(|new| new.0 == key) {
                return cluster.members[seat as usize].1 = bounds;
            }
            cluster.members.swap_remove(seat as usize);
            if let Some(&(moved, _)) = cluster.members.get(seat as usize) {
                self.seats[moved as usize] = Some((key, seat));
            }
        }
        self.seats[index] = new.map(|(key, bounds)| {
            let cluster = self.clusters.entry(key).or_default();
            changed.extend((cluster.hull.take().is_some() || cluster.members.is_empty()).then_some(key));
            cluster.members.push((index as u32, bounds));
            (key, cluster.members.len() as u32 - 1)
        });
    }
}
