//! Memory that the program and its worker share.
//!
//! It is System V's kind, which takes no file descriptor, no name and no room in `/dev/shm`. The kernel also counts
//! who has it, and that tells each side when the other has ended or executed another program.

use std::ffi::c_int;
use std::io::{Error, Result};
use std::ptr::{null, null_mut};

pub struct Segment {
    pub id: c_int,
    pub address: usize,
    pub bytes: usize,
}

/// The processes that have a segment.
#[derive(Clone, Copy)]
pub struct Users(c_int);

impl Segment {
    /// Zeros, for this user alone. They are freed when the last process lets go.
    pub fn create(bytes: usize) -> Result<Self> {
        // SAFETY: neither call touches memory. Linux lets a removed segment be attached while it is in use.
        unsafe {
            let id = libc::shmget(libc::IPC_PRIVATE, bytes, 0o600);
            if id < 0 {
                return Err(Error::last_os_error());
            }
            let segment = Self::attach(id);
            libc::shmctl(id, libc::IPC_RMID, null_mut());
            segment
        }
    }

    pub fn attach(id: c_int) -> Result<Self> {
        let bytes = status(id)?.shm_segsz;
        // SAFETY: the kernel chooses a free place.
        match unsafe { libc::shmat(id, null(), 0) }.expose_provenance() {
            usize::MAX => Err(Error::last_os_error()),
            address => Ok(Self { id, address, bytes }),
        }
    }

    /// Leaves it out of this process's children, which would count as its users, and out of its core dumps.
    pub fn keep_private(&self) {
        for advice in [libc::MADV_DONTFORK, libc::MADV_DONTDUMP] {
            // SAFETY: the range is ours, and its contents stay.
            unsafe { libc::madvise(self.address as _, self.bytes, advice) };
        }
    }

    pub fn users(&self) -> Users {
        Users(self.id)
    }
}

impl Users {
    pub fn are_several(self) -> bool {
        status(self.0).is_ok_and(|status| status.shm_nattch > 1)
    }
}

impl Drop for Segment {
    fn drop(&mut self) {
        // SAFETY: `attach` mapped it there.
        unsafe { libc::shmdt(self.address as _) };
    }
}

fn status(id: c_int) -> Result<libc::shmid_ds> {
    // SAFETY: zeros are such a struct, and the kernel fills it.
    unsafe {
        let mut status = std::mem::zeroed();
        if libc::shmctl(id, libc::IPC_STAT, &mut status) == 0 {
            Ok(status)
        } else {
            Err(Error::last_os_error())
        }
    }
}
