use std::fmt;

/// The numbers that a kernel is compiled with. Each kernel's source says what they mean to it.
///
/// A group has `group_rows x group_columns` work-items. Each holds `item_rows x item_columns`
/// vectors of `width` reals, and takes `depth` steps along the summed dimension at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub group_rows: usize,
    pub group_columns: usize,
    pub item_rows: usize,
    pub item_columns: usize,
    pub depth: usize,
    pub width: usize,
}

impl Shape {
    /// The fields' names in tuning files and, in capitals, in kernels.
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

    /// Reals along the rows of a group's tile.
    pub fn tile_rows(self) -> usize {
        self.group_rows * self.item_rows * self.width
    }

    pub fn tile_columns(self) -> usize {
        self.group_columns * self.item_columns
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
