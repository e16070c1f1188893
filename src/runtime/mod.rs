//! What the library keeps for each device, and the launches of one call.
