//! Which planning units the vertices of a contracted network stand for.

use std::sync::Arc;

use super::params;

/// Lists of vertices, stored end to end.
#[derive(Clone, Default)]
pub struct Groups {
    members: Vec<u32>,
    ends: Vec<u32>,
}

impl Groups {
    pub fn singletons(vertices: impl IntoIterator<Item = u32>) -> Self {
        let members: Vec<u32> = vertices.into_iter().collect();
        Self { ends: (1..=members.len() as u32).collect(), members }
    }

    /// Groups the vertices that have the same leader, in order of their first members. `None` leaves a vertex out.
    pub fn by_leader(vertices: usize, mut leader_of: impl FnMut(usize) -> Option<usize>) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let mut group_of_leader = vec![UNSEEN; vertices];
        let mut numbered = Vec::new();
        let mut sizes: Vec<u32> = Vec::new();
        for vertex in 0..vertices {
            let Some(leader) = leader_of(vertex) else { continue };
            if group_of_leader[leader] == UNSEEN {
                group_of_leader[leader] = sizes.len() as u32;
                sizes.push(0);
            }
            sizes[group_of_leader[leader] as usize] += 1;
            numbered.push((vertex as u32, group_of_leader[leader]));
        }

        // Each end starts at its group's beginning, and moves on as the group is filled.
        let mut ends = sizes;
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut members = vec![0; numbered.len()];
        for (vertex, group) in numbered {
            members[ends[group as usize] as usize] = vertex;
            ends[group as usize] += 1;
        }
        Self { members, ends }
    }

    pub fn push(&mut self, members: impl IntoIterator<Item = u32>) {
        self.members.extend(members);
        self.ends.push(self.members.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn get(&self, group: usize) -> &[u32] {
        let start = if group == 0 { 0 } else { self.ends[group - 1] };
        &self.members[start as usize..self.ends[group] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len()).map(|group| self.get(group))
    }

    /// Of all the groups.
    pub fn members(&self) -> &[u32] {
        &self.members
    }

    pub fn members_of(&self, groups: &[u32]) -> impl Iterator<Item = u32> {
        groups.iter().flat_map(|&group| self.get(group as usize)).copied()
    }
}

/// The vertices of a network as groups of those of an ancestor, and so on up to the *origin*, which has no lineage.
pub struct Lineage {
    groups: Groups,
    ancestor: Option<Arc<Lineage>>,
}

impl Lineage {
    /// For groups of the vertices of a network with the lineage `parent`.
    ///
    /// It skips the parent where that makes the lists little longer, so the chain stays as short as a logarithm.
    pub fn new(mut groups: Groups, mut parent: Option<&Arc<Self>>) -> Arc<Self> {
        while let Some(lineage) = parent {
            let expanded: usize = groups.members.iter().map(|&member| lineage.groups.get(member as usize).len()).sum();
            if expanded > params::LINEAGE_GROWTH * groups.members.len() {
                break;
            }
            let mut skipping = Groups { members: Vec::with_capacity(expanded), ends: Vec::with_capacity(groups.len()) };
            groups.iter().for_each(|group| skipping.push(lineage.groups.members_of(group)));
            groups = skipping;
            parent = lineage.ancestor.as_ref();
        }
        Arc::new(Self { groups, ancestor: parent.cloned() })
    }

    /// The vertices of the origin that these stand for.
    pub fn expand(lineage: Option<&Arc<Self>>, vertices: &[u32]) -> Vec<u32> {
        match lineage {
            None => vertices.to_vec(),
            Some(lineage) => {
                Self::expand(lineage.ancestor.as_ref(), &Vec::from_iter(lineage.groups.members_of(vertices)))
            }
        }
    }

    /// One of the vertices of the origin that a vertex stands for.
    pub fn representative(lineage: Option<&Arc<Self>>, vertex: u32) -> u32 {
        match lineage {
            None => vertex,
            Some(lineage) => Self::representative(lineage.ancestor.as_ref(), lineage.groups.get(vertex as usize)[0]),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.groups.members[..]) + size_of_val(&self.groups.ends[..])
    }
}
