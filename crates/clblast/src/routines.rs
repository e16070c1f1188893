//! The C function of each routine.

#![expect(clashing_extern_declarations, reason = "the lint does not see through associated types")]

use std::ffi::c_int;
use std::ptr::null;

use cl_sys::{cl_command_queue, cl_event, cl_mem, cl_uint};

use crate::argument::*;
use crate::flags::*;
use crate::library::*;
use crate::status::*;

/// Exports `$name`, which adds a queue and an event to its arguments, and then those that it ignores.
/// `$target` takes the same arguments, translated, between the constants `$before` and `$after`.
macro_rules! forward {
    (
        $name:ident($($argument:ident: $type:ty,)*) ignoring($($ignored:ty)?)
        result($($buffer:ident[$offset:ident]: $element:ty)?)
        to $target:ident($($before:ident => $before_type:ty),*; $($after:ident => $after_type:ty)?)
        renaming($($renaming:ident),*)
    ) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            $($argument: $type,)*
            queue: *mut cl_command_queue,
            event: *mut cl_event,
            $(_: $ignored,)?
        ) -> Status {
            unsafe extern "C" {
                fn $target(
                    $(_: $before_type,)* $(_: <$type as Argument>::Translated,)* $(_: $after_type,)?
                    queue_count: cl_uint, queues: *mut cl_command_queue,
                    wait_count: cl_uint, wait_list: *const cl_event, events: *mut cl_event,
                ) -> Status;
            }
            let call = || {
                $(let result_offset = $offset;)?
                $(let $argument = $argument.translate(stringify!($argument))?;)*
                // SAFETY: the caller's promises, which are those that the library asks for.
                unsafe {
                    check_queue(queue)?;
                    $(check_result::<$element>(stringify!($buffer), $buffer, result_offset)?;)?
                    Ok(call_set_up(|| $target($($before,)* $($argument,)* $($after,)? 1, queue, 0, null(), event)))
                }
            };
            match call() {
                Ok(status) => renamed(status, &[$($renaming),*]),
                Err(refusal) => report(stringify!($name), refusal),
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/routines.rs"));
