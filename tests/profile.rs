//! The profiler, as a program sees it. It reports at exit, so each test runs again as a child process.

use std::collections::HashMap;
use std::process::Command;
use std::ptr::{null, null_mut};
use std::time::Duration;

use cl_sys::*;
use clBLAS::capi::{clblasSaxpy, clblasSetup, clblasTeardown};

const LENGTH: usize = 1000;
const IS_CHILD: &str = "PROFILE_TEST_CHILD";

/// Runs `program` in a child with this `CLBLAS_PROFILE`, and returns its standard error.
fn profiled(setting: &str, program: impl FnOnce()) -> String {
    if std::env::var_os(IS_CHILD).is_some() {
        // A deadlock then fails the test in place of hanging it.
        std::thread::spawn(|| {
            std::thread::sleep(Duration::from_secs(60));
            std::process::abort()
        });
        clblasSetup();
        program();
        std::process::exit(0);
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "--nocapture", std::thread::current().name().unwrap()])
        .envs([(IS_CHILD, "1"), ("CLBLAS_PROFILE", setting)])
        .output()
        .unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{}: {report}", output.status);
    report
}

/// The calls and device milliseconds in each row that has this name.
fn rows(report: &str, name: &str) -> Vec<(usize, f64)> {
    let cells = report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let named = cells.filter(|cells| cells.first() == Some(&name));
    named.map(|cells| (cells[1].parse().unwrap(), cells[2].parse().unwrap_or(0.0))).collect()
}

/// A queue with a vector of ones. What it makes lasts as long as the process.
struct Rig {
    context: cl_context,
    queue: cl_command_queue,
    ones: cl_mem,
}

impl Rig {
    fn new(properties: cl_command_queue_properties) -> Self {
        let (mut platform, mut device) = (null_mut(), null_mut());
        // SAFETY: each call gets room for the one handle that it is asked for.
        let (context, queue) = unsafe {
            assert_eq!(clGetPlatformIDs(1, &mut platform, null_mut()), 0);
            assert_eq!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()), 0);
            let context = clCreateContext(null(), 1, &device, None, null_mut(), null_mut());
            (context, clCreateCommandQueue(context, device, properties, null_mut()))
        };
        let rig = Self { context, queue, ones: null_mut() };
        Self { ones: rig.vector(1.0), ..rig }
    }

    fn vector(&self, value: f32) -> cl_mem {
        let mut values = [value; LENGTH];
        let host = values.as_mut_ptr().cast();
        // SAFETY: the array is copied during the call.
        unsafe { clCreateBuffer(self.context, CL_MEM_COPY_HOST_PTR, 4 * LENGTH, host, null_mut()) }
    }

    fn gate(&self) -> cl_event {
        // SAFETY: the context is live.
        unsafe { clCreateUserEvent(self.context, null_mut()) }
    }

    fn open(&self, gate: cl_event) {
        // SAFETY: the event is live.
        assert_eq!(unsafe { clSetUserEventStatus(gate, CL_COMPLETE) }, 0);
    }

    /// Enqueues `y = 5` once `gate` opens.
    fn overwrite(&self, y: cl_mem, gate: cl_event) {
        let (queue, fives) = (self.queue, self.vector(5.0));
        // SAFETY: the handles are live.
        let status = unsafe { clEnqueueCopyBuffer(queue, fives, y, 0, 0, 4 * LENGTH, 1, &gate, null_mut()) };
        assert_eq!(status, 0);
    }

    /// Enqueues `y += 1`.
    fn increment(&self, y: cl_mem, after: &[cl_event]) -> cl_event {
        let (mut queue, mut event, count) = (self.queue, null_mut(), after.len() as u32);
        // SAFETY: one queue, `count` events, and room for one more.
        let status = unsafe {
            clblasSaxpy(
                LENGTH,
                1.0,
                self.ones,
                0,
                1,
                y,
                0,
                1,
                1,
                &mut queue,
                count,
                after.as_ptr(),
                &mut event,
            )
        };
        assert_eq!(status, 0);
        event
    }

    fn expect(&self, y: cl_mem, after: cl_event, value: f32) {
        let mut values = [0f32; LENGTH];
        let host = values.as_mut_ptr().cast();
        let (queue, mut read) = (self.queue, null_mut());
        // SAFETY: the array outlives the wait. On PoCL a blocking read would wait for the whole queue.
        let status = unsafe {
            clEnqueueReadBuffer(queue, y, CL_FALSE, 0, 4 * LENGTH, host, 1, &after, &mut read);
            clWaitForEvents(1, &read)
        };
        assert_eq!((status, values), (0, [value; LENGTH]));
    }

    fn count_to(&self, count: usize) {
        let y = self.vector(0.0);
        let last = (1..count).fold(self.increment(y, &[]), |last, _| self.increment(y, &[last]));
        self.expect(y, last, count as f32);
    }

    fn context_references(&self) -> u32 {
        let mut count = 0u32;
        // SAFETY: `count` has the four bytes.
        unsafe {
            clGetContextInfo(self.context, CL_CONTEXT_REFERENCE_COUNT, 4, (&raw mut count).cast(), null_mut())
        };
        count
    }
}

#[test]
fn every_kind_of_queue_is_timed_and_reported_at_exit() {
    let report = profiled("1", || {
        for properties in [0, CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE] {
            Rig::new(properties).count_to(100);
        }
    });
    for name in ["clblasSaxpy", "map.s"] {
        assert!(matches!(rows(&report, name)[..], [(300, time)] if time > 0.0), "{report}");
    }
    assert!(report.contains("GB/s") && !report.contains("not timed"), "{report}");
}

#[test]
fn nothing_is_printed_when_off() {
    assert_eq!(profiled("0", || Rig::new(0).count_to(1)), "");
}

#[test]
fn each_teardown_reports_its_own_calls_and_lets_go_of_the_context() {
    let report = profiled("1", || {
        let rig = Rig::new(0);
        let before = rig.context_references();
        let (y, rig) = (rig.vector(0.0), Rig { ones: rig.vector(1.0), ..rig });
        for count in [2, 3] {
            clblasSetup();
            for _ in 0..count {
                // SAFETY: the event and the queue are ours.
                unsafe { (clReleaseEvent(rig.increment(y, &[])), clFinish(rig.queue)) };
            }
            clblasTeardown();
        }
        // SAFETY: the buffers are ours. A driver may hold on to their last commands while they live.
        unsafe { (clReleaseMemObject(y), clReleaseMemObject(rig.ones)) };
        // The driver drops its own references a little after a command's end.
        while rig.context_references() > before {
            std::thread::sleep(Duration::from_millis(10));
        }
    });
    assert!(matches!(rows(&report, "clblasSaxpy")[..], [(2, _), (3, _)]), "{report}");
}

#[test]
fn a_call_keeps_its_place_behind_gated_commands_and_barriers() {
    let report = profiled("1", || {
        for properties in [0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE] {
            let rig = Rig::new(properties);
            rig.count_to(1);
            let (y, gate) = (rig.vector(0.0), rig.gate());
            rig.overwrite(y, gate);
            if properties != 0 {
                // SAFETY: the queue is live.
                unsafe { clEnqueueBarrierWithWaitList(rig.queue, 0, null(), null_mut()) };
            }
            let done = rig.increment(y, &[]);
            std::thread::sleep(Duration::from_millis(50));
            rig.open(gate);
            rig.expect(y, done, 6.0);
        }
    });
    assert!(matches!(rows(&report, "map.s")[..], [(4, _)]), "{report}");
}

#[test]
fn a_gated_call_holds_up_neither_other_calls_nor_teardown() {
    let report = profiled("1", || {
        let rig = Rig::new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let (y, gate) = (rig.vector(0.0), rig.gate());
        let gated = rig.increment(y, &[gate]);
        // PoCL keeps commands in order if they share a buffer.
        Rig { ones: rig.vector(1.0), ..rig }.count_to(2);
        clblasTeardown();
        rig.open(gate);
        rig.expect(y, gated, 1.0);
    });
    assert!(rows(&report, "clblasSaxpy")[0].0 == 3 && report.contains("(1 not timed"), "{report}");
}

#[test]
fn exit_does_not_wait_for_a_gate_that_never_opens() {
    let report = profiled("1", || {
        let rig = Rig::new(0);
        rig.increment(rig.vector(0.0), &[rig.gate()]);
    });
    assert!(report.contains("(1 not timed"), "{report}");
}

#[test]
fn the_timeline_holds_every_call_and_kernel_of_the_process() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("timeline.json");
    profiled(file.to_str().unwrap(), || {
        let rig = Rig::new(0);
        rig.count_to(2);
        clblasTeardown();
        clblasSetup();
        rig.count_to(3);
    });
    let timeline: serde_json::Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let mut starts: HashMap<_, Vec<_>> = HashMap::new();
    for slice in timeline["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X") {
        starts.entry(slice["name"].as_str().unwrap()).or_default().push(slice["ts"].as_f64().unwrap());
    }
    assert_eq!((starts.len(), starts["clblasSaxpy"].len(), starts["map.s"].len()), (2, 5, 5));
    assert!(starts["map.s"].iter().all(|&start| start > starts["clblasSaxpy"][0]));
}
