//! Settings, the log and the profiler.
