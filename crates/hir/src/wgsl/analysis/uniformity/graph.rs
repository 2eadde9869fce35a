//! The uniformity graph. A node is uniform if every node that it leads to is.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Id(u32);

/// Constants, and everything else that depends on nothing.
pub(super) const UNIFORM: Id = Id(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Join,
    /// Control flow that depends on the condition at this syntax node.
    Condition(u32),
    Assignment(u32),
    /// A value that may differ between invocations, and why.
    Source(u32, &'static Reason),
    Input(Input),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Reason(pub &'static str);

/// What a caller decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Input {
    ControlFlow,
    Param(u32),
    /// The memory behind a pointer parameter.
    Contents(u32),
}

#[derive(Clone, Copy)]
struct Node {
    kind: Kind,
    edges: [Id; 2],
}

pub(super) struct Graph {
    nodes: Vec<Node>,
    /// For each node, the latest round that reached it and the node that it was reached from.
    visits: Vec<(u32, Id)>,
    round: u32,
}

impl Graph {
    pub fn new(capacity: usize) -> Self {
        let mut graph = Self { nodes: Vec::with_capacity(capacity), visits: Vec::new(), round: 0 };
        graph.leaf(Kind::Join);
        graph
    }

    #[inline]
    pub fn add(&mut self, kind: Kind, a: Id, b: Id) -> Id {
        self.nodes.push(Node { kind, edges: [a, b] });
        Id(self.nodes.len() as u32 - 1)
    }

    #[inline]
    pub fn leaf(&mut self, kind: Kind) -> Id {
        self.add(kind, UNIFORM, UNIFORM)
    }

    #[inline]
    pub fn join(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (UNIFORM, only) | (only, UNIFORM) => only,
            _ if a == b => a,
            _ => self.add(Kind::Join, a, b),
        }
    }

    /// A node for the top of a loop, whose second edge [`Graph::close_loop`] sets.
    pub fn open_loop(&mut self, entry: Id) -> Id {
        self.add(Kind::Join, entry, UNIFORM)
    }

    pub fn close_loop(&mut self, top: Id, back: Id) {
        self.nodes[top.0 as usize].edges[1] = back;
    }

    pub fn kind(&self, id: Id) -> Kind {
        self.nodes[id.0 as usize].kind
    }

    /// Forgets which nodes have been visited.
    pub fn new_round(&mut self) {
        self.visits.resize(self.nodes.len(), (0, UNIFORM));
        self.round += 1;
    }

    /// Returns the first source and all the inputs that `start` leads to, apart from those that
    /// this round has already seen. That keeps a round linear, and reports each cause once.
    pub fn search(&mut self, start: Id) -> (Option<Id>, Vec<Input>) {
        let (mut source, mut inputs) = (None, Vec::new());
        let mut queue = std::collections::VecDeque::from([(start, UNIFORM)]);
        while let Some((id, from)) = queue.pop_front() {
            let visit = &mut self.visits[id.0 as usize];
            if visit.0 == self.round {
                continue;
            }
            *visit = (self.round, from);
            let node = self.nodes[id.0 as usize];
            match node.kind {
                Kind::Source(..) => source = source.or(Some(id)),
                Kind::Input(input) => inputs.push(input),
                _ => queue.extend(
                    node.edges.into_iter().filter(|&it| it != UNIFORM).map(|next| (next, id)),
                ),
            }
        }
        (source, inputs)
    }

    /// The way back from a node that the last search found to where it started.
    pub fn path(&self, found: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(found), |id| {
            Some(self.visits[id.0 as usize].1).filter(|&it| it != UNIFORM)
        })
    }
}
