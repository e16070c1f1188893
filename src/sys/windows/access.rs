//! Access control lists, in place of Unix's owner and mode.

use std::ffi::{CStr, OsStr, c_void};
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{GENERIC_ALL, GENERIC_WRITE, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidA, ConvertStringSecurityDescriptorToSecurityDescriptorW, GetSecurityInfo,
    SDDL_REVISION_1, SE_FILE_OBJECT,
};
use windows_sys::Win32::Security::{
    ACCESS_ALLOWED_ACE, ACE_HEADER, ACL, DACL_SECURITY_INFORMATION, GetAce, GetTokenInformation,
    OWNER_SECURITY_INFORMATION, PSID, SECURITY_ATTRIBUTES, SECURITY_MAX_SID_SIZE, TOKEN_QUERY, TOKEN_USER,
    TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    CreateDirectoryW, DELETE, FILE_APPEND_DATA, FILE_DELETE_CHILD, FILE_WRITE_DATA, WRITE_DAC, WRITE_OWNER,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows_sys::core::BOOL;

// Accounts, by their security identifiers. The first two stand where Unix has root.
const SYSTEM: &str = "S-1-5-18";
const ADMINISTRATORS: &str = "S-1-5-32-544";
const WHOEVER_CREATES: &str = "S-1-3-0";
const WHOEVER_OWNS: &str = "S-1-3-4";

// The types of a list's entries.
const ALLOWS: u8 = 0;
const DENIES: u8 = 1;

const RIGHTS_TO_CHANGE: u32 = GENERIC_ALL
    | GENERIC_WRITE
    | FILE_WRITE_DATA
    | FILE_APPEND_DATA
    | FILE_DELETE_CHILD
    | DELETE
    | WRITE_DAC
    | WRITE_OWNER;

/// It inherits nothing from its parent, and what is made in it inherits its list.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let grants = [&this_user()?, SYSTEM, ADMINISTRATORS].map(|account| format!("(A;OICI;FA;;;{account})"));
    let text = wide(format!("D:P{}", grants.concat()).as_ref());
    let mut descriptor = Allocated(null_mut());
    // SAFETY: both strings are terminated, and the descriptor outlives its use.
    unsafe {
        check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            text.as_ptr(),
            SDDL_REVISION_1,
            &mut descriptor.0,
            null_mut(),
        ))?;
        let attributes = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor.0,
            bInheritHandle: 0,
        };
        check(CreateDirectoryW(wide(path.as_os_str()).as_ptr(), &attributes))
    }
}

/// Fails unless only this user, the system or an administrator can have written it.
pub fn require_trusted_file(file: &File) -> io::Result<()> {
    let user = this_user()?;
    let trusted = [&user, SYSTEM, ADMINISTRATORS, WHOEVER_CREATES, WHOEVER_OWNS];
    let (owner, writers) = owner_and_writers(file)?;
    if !trusted.contains(&owner.as_str()) {
        return Err(io::Error::other("it belongs to another user"));
    }
    match writers.iter().find(|writer| !trusted.contains(&writer.as_str())) {
        Some(writer) => Err(io::Error::other(format!("other users can write to it (the account {writer})"))),
        None => Ok(()),
    }
}

fn owner_and_writers(file: &File) -> io::Result<(String, Vec<String>)> {
    let (mut owner, mut list, mut descriptor) = (null_mut(), null_mut(), Allocated(null_mut()));
    // SAFETY: the handle is open. `owner` and `list` point into `descriptor`, which outlives their use.
    unsafe {
        let status = GetSecurityInfo(
            file.as_raw_handle(),
            SE_FILE_OBJECT,
            OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
            &mut owner,
            null_mut(),
            &mut list,
            null_mut(),
            &mut descriptor.0,
        );
        if status != 0 {
            return Err(io::Error::from_raw_os_error(status.cast_signed()));
        }
        if owner.is_null() || list.is_null() {
            return Err(io::Error::other("it has no access control list, so anyone can write to it"));
        }
        Ok((account(owner)?, writers(list)?))
    }
}

/// Entries that are only handed down count too, since they reach the files in a folder.
///
/// # Safety
/// `list` is valid.
unsafe fn writers(list: *const ACL) -> io::Result<Vec<String>> {
    let mut writers = Vec::new();
    // SAFETY: every entry starts with a header, whose type says what follows.
    unsafe {
        for index in 0..(*list).AceCount {
            let mut entry = null_mut();
            check(GetAce(list, index.into(), &mut entry))?;
            let grant = entry.cast::<ACCESS_ALLOWED_ACE>();
            match (*entry.cast::<ACE_HEADER>()).AceType {
                DENIES => {}
                ALLOWS if (*grant).Mask & RIGHTS_TO_CHANGE == 0 => {}
                ALLOWS => writers.push(account((&raw mut (*grant).SidStart).cast())?),
                _ => return Err(io::Error::other("its access control list has conditional entries")),
            }
        }
    }
    Ok(writers)
}

fn this_user() -> io::Result<String> {
    #[repr(C)]
    struct Answer(TOKEN_USER, [u8; SECURITY_MAX_SID_SIZE as usize]);
    let mut answer = Answer(TOKEN_USER::default(), [0; SECURITY_MAX_SID_SIZE as usize]);
    let (mut token, place, room) = (null_mut(), (&raw mut answer).cast(), size_of::<Answer>() as u32);
    // SAFETY: the token is ours to close, and the answer has room for the identifier that it points to.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        check(GetTokenInformation(token.as_raw_handle(), TokenUser, place, room, &mut 0))?;
        account(answer.0.User.Sid)
    }
}

/// # Safety
/// `identifier` is valid.
unsafe fn account(identifier: PSID) -> io::Result<String> {
    let mut text = Allocated(null_mut());
    // SAFETY: the caller's promise. On success `text` is a C string.
    unsafe {
        check(ConvertSidToStringSidA(identifier, (&raw mut text.0).cast()))?;
        Ok(CStr::from_ptr(text.0.cast()).to_string_lossy().into_owned())
    }
}

/// Memory that Windows hands over, or null.
struct Allocated(*mut c_void);

impl Drop for Allocated {
    fn drop(&mut self) {
        // SAFETY: each function that fills one of these asks for `LocalFree`, which ignores null.
        unsafe { LocalFree(self.0) };
    }
}

fn wide(text: &OsStr) -> Vec<u16> {
    text.encode_wide().chain([0]).collect()
}

fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
