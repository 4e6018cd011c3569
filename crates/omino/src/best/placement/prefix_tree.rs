//! Shapes of one size as a tree of their cells, in which shapes that begin alike share a path.

use crate::best::model::perimeter;

/// Cells as rows down and columns across from an anchor, which is the first of them and is in their top row.
pub type Offsets = Vec<[isize; 2]>;

pub struct Node {
    pub offset: [isize; 2],
    /// Cells before this one.
    pub depth: usize,
    /// The first node after this one's subtree.
    pub subtree_end: usize,
    /// Of the shapes in its subtree.
    pub least_perimeter: i64,
}

pub struct PrefixTree {
    /// In preorder.
    pub nodes: Vec<Node>,
    /// The cells of each shape.
    pub size: usize,
}

impl PrefixTree {
    /// A shape shares only what it has in common with the one before it.
    pub fn new(size: usize, shapes: impl Iterator<Item = Offsets>) -> Self {
        let mut nodes = Vec::<Node>::new();
        let mut path = Vec::<usize>::new();
        for mut shape in shapes {
            let shared = path.iter().zip(&shape).take_while(|&(&node, &offset)| nodes[node].offset == offset).count();
            path.truncate(shared);
            for &offset in &shape[shared..] {
                nodes.push(Node { offset, depth: path.len(), subtree_end: 0, least_perimeter: i64::MAX });
                path.push(nodes.len() - 1);
            }
            shape.sort_unstable();
            let perimeter = perimeter(&shape) as i64;
            let end = nodes.len();
            for &index in &path {
                let node = &mut nodes[index];
                node.subtree_end = end;
                node.least_perimeter = node.least_perimeter.min(perimeter);
            }
        }
        Self { nodes, size }
    }

    /// The cells of the shape that ends at `leaf`, placed at an anchor.
    pub fn place(&self, leaf: usize, [row, col]: [usize; 2]) -> Vec<[usize; 2]> {
        let path = self.nodes[..=leaf].iter().filter(|node| node.subtree_end > leaf);
        path.map(|node| [row.wrapping_add_signed(node.offset[0]), col.wrapping_add_signed(node.offset[1])]).collect()
    }

    /// How far from its anchor a cell can lie along an axis.
    pub fn reach(&self, axis: usize) -> usize {
        self.nodes.iter().map(|node| node.offset[axis].unsigned_abs()).max().unwrap_or(0)
    }
}
