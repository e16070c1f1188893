/// The two forms that every kernel comes in. Either runs on any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// Groups of one work-item, explicit vectors, no local memory.
    Cpu,
    /// Large groups that read neighbouring elements and share local memory.
    Gpu,
}

impl Style {
    pub const ALL: [Self; 2] = [Self::Cpu, Self::Gpu];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        }
    }
}
