//! What the library keeps for each device, and the launches of one call.

pub mod disk_cache;
