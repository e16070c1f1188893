use std::fmt;

/// The numbers that a kernel is compiled with.
///
/// A group has `group_rows x group_columns` work-items. Each holds `item_rows x item_columns` vectors of
/// `width` reals. In gemm, `depth` is how many values of k a group multiplies in one step. Any other kernel says at the top
/// of its source what it counts with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub group_rows: usize,
    pub group_columns: usize,
    pub item_rows: usize,
    pub item_columns: usize,
    pub depth: usize,
    pub width: usize,
}

/// Values for a field that are worth a tuner's try.
pub mod choices {
    pub const FIXED: &[usize] = &[];
    pub const WIDTHS: &[usize] = &[1, 2, 4];
    pub const FEW: &[usize] = &[1, 2, 4, 8, 16];
    pub const SIDE: &[usize] = &[1, 2, 4, 8, 16, 32, 64, 128, 256];
    pub const LINE: &[usize] = &[1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024];
    pub const DEPTHS: &[usize] = &[16, 32, 64, 96, 128, 192, 256, 384, 512];
}

impl Shape {
    /// The fields' names in tuning files.
    pub const FIELDS: [&str; 6] =
        ["group_rows", "group_columns", "item_rows", "item_columns", "depth", "width"];

    pub const fn from_values(values: [usize; 6]) -> Self {
        let [group_rows, group_columns, item_rows, item_columns, depth, width] = values;
        Self { group_rows, group_columns, item_rows, item_columns, depth, width }
    }

    pub fn values(self) -> [usize; 6] {
        [self.group_rows, self.group_columns, self.item_rows, self.item_columns, self.depth, self.width]
    }

    pub fn group_size(self) -> usize {
        self.group_rows * self.group_columns
    }

    pub fn held_reals(self) -> usize {
        self.item_rows * self.item_columns * self.width
    }

    /// Reals along the rows of a group's tile.
    pub fn tile_rows(self) -> usize {
        self.group_rows * self.item_rows * self.width
    }

    pub fn tile_columns(self) -> usize {
        self.group_columns * self.item_columns
    }

    /// For a kernel whose callers count on its depth.
    pub fn with_half_the_items(self) -> Option<Self> {
        self.halved().filter(|_| self.group_size() > 1)
    }

    /// With half the work-items, or for a lone one half of a long depth.
    pub fn halved(self) -> Option<Self> {
        match self.group_size() {
            1 => (self.depth >= 16).then_some(Self { depth: self.depth / 2, ..self }),
            _ if self.group_rows > self.group_columns => {
                Some(Self { group_rows: self.group_rows / 2, ..self })
            }
            _ => Some(Self { group_columns: self.group_columns / 2, ..self }),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { group_rows, group_columns, item_rows, item_columns, depth, width } = self;
        write!(
            formatter,
            "group {group_rows}x{group_columns}, item {item_rows}x{item_columns}, depth {depth}, width {width}"
        )
    }
}
