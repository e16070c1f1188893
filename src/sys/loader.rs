//! The dynamic loader's lock, which a thread holds while it runs a library's constructors or destructors.

use std::sync::mpsc::sync_channel;
use std::thread;
use std::time::Duration;

use super::prepare_thread_for_exceptions as pass_the_lock;

/// Even on a busy machine, a thread that is not blocked ends sooner.
const PATIENCE: Duration = Duration::from_secs(2);

/// No system tells, but the holder gets through the lock and a new thread does not. It is slow to say yes, and it
/// waits while another thread is the holder.
pub fn holds_loader_lock() -> bool {
    pass_the_lock();
    let (tell, told) = sync_channel(1);
    let probe = thread::Builder::new().name("clblas probe".into()).spawn(move || {
        pass_the_lock();
        let _ = tell.send(());
    });
    probe.is_ok() && told.recv_timeout(PATIENCE).is_err()
}
