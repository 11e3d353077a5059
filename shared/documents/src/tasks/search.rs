//! Tarjan's search for the groups of nodes that need each other. It has no recursion, since a chain
//! may be as long as a list.
//!
//! The graph is never built whole. The search asks once for the needs of each node that it reaches.

pub struct Node {
    pub index: usize,
    /// The nodes that must come before it.
    pub needs: Vec<u32>,
}

/// Whether a `group` that the search has reported is a cycle.
pub fn is_cycle(group: &[Node]) -> bool {
    group.len() > 1 || group[0].needs.contains(&(group[0].index as u32))
}

/// A node on the path that the search is following.
struct Frame {
    /// Its place in `Search::pending`.
    place: usize,
    /// How many of its needs have been followed.
    followed: usize,
    /// The earliest place in `Search::pending` that it is known to lead back to.
    earliest: usize,
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// With its place in `Search::pending`.
    Pending(u32),
    Reported,
}

pub struct Search<F> {
    needs_of: F,
    /// By the index of each node.
    states: Vec<State>,
    /// The nodes that were reached and whose groups are not complete.
    pending: Vec<Node>,
}

impl<F: FnMut(usize) -> Vec<u32>> Search<F> {
    pub fn new(node_count: usize, needs_of: F) -> Self {
        Self { needs_of, states: vec![State::Unseen; node_count], pending: vec![] }
    }

    /// Reports each new group that `start` leads to, after the groups that it needs. A group is one
    /// node, or the nodes of a cycle.
    pub fn visit(&mut self, start: usize, mut report: impl FnMut(Vec<Node>)) {
        if !matches!(self.states[start], State::Unseen) {
            return;
        }
        let mut path = vec![self.enter(start)];
        while let Some(frame) = path.last_mut() {
            if let Some(&need) = self.pending[frame.place].needs.get(frame.followed) {
                frame.followed += 1;
                match self.states[need as usize] {
                    State::Pending(place) => frame.earliest = frame.earliest.min(place as usize),
                    State::Reported => {}
                    State::Unseen => path.push(self.enter(need as usize)),
                }
                continue;
            }
            let Frame { place, earliest, .. } = *frame;
            path.pop();
            match path.last_mut() {
                Some(caller) if earliest < place => caller.earliest = caller.earliest.min(earliest),
                _ => {
                    let group: Vec<_> = self.pending.drain(place..).collect();
                    group.iter().for_each(|node| self.states[node.index] = State::Reported);
                    report(group);
                }
            }
        }
    }

    fn enter(&mut self, index: usize) -> Frame {
        let place = self.pending.len();
        let needs = (self.needs_of)(index);
        self.states[index] = State::Pending(place as u32);
        self.pending.push(Node { index, needs });
        Frame { place, followed: 0, earliest: place }
    }
}
