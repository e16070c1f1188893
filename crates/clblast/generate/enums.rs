//! The enums of both headers.

type Enum = (&'static str, &'static [(&'static str, i32)]);

#[rustfmt::skip]
const STATUSES: Enum = ("StatusCode", &[
    ("Success", 0), ("OpenCLCompilerNotAvailable", -3), ("TempBufferAllocFailure", -4),
    ("OpenCLOutOfResources", -5), ("OpenCLOutOfHostMemory", -6), ("OpenCLBuildProgramFailure", -11),
    ("InvalidValue", -30), ("InvalidCommandQueue", -36), ("InvalidMemObject", -38), ("InvalidBinary", -42),
    ("InvalidBuildOptions", -43), ("InvalidProgram", -44), ("InvalidProgramExecutable", -45),
    ("InvalidKernelName", -46), ("InvalidKernelDefinition", -47), ("InvalidKernel", -48),
    ("InvalidArgIndex", -49), ("InvalidArgValue", -50), ("InvalidArgSize", -51), ("InvalidKernelArgs", -52),
    ("InvalidLocalNumDimensions", -53), ("InvalidLocalThreadsTotal", -54), ("InvalidLocalThreadsDim", -55),
    ("InvalidGlobalOffset", -56), ("InvalidEventWaitList", -57), ("InvalidEvent", -58),
    ("InvalidOperation", -59), ("InvalidBufferSize", -61), ("InvalidGlobalWorkSize", -63),

    ("NotImplemented", -1024), ("InvalidMatrixA", -1022), ("InvalidMatrixB", -1021), ("InvalidMatrixC", -1020),
    ("InvalidVectorX", -1019), ("InvalidVectorY", -1018), ("InvalidDimension", -1017),
    ("InvalidLeadDimA", -1016), ("InvalidLeadDimB", -1015), ("InvalidLeadDimC", -1014),
    ("InvalidIncrementX", -1013), ("InvalidIncrementY", -1012), ("InsufficientMemoryA", -1011),
    ("InsufficientMemoryB", -1010), ("InsufficientMemoryC", -1009), ("InsufficientMemoryX", -1008),
    ("InsufficientMemoryY", -1007),

    ("InsufficientMemoryTemp", -2050), ("InvalidBatchCount", -2049), ("InvalidOverrideKernel", -2048),
    ("MissingOverrideParameter", -2047), ("InvalidLocalMemUsage", -2046), ("NoHalfPrecision", -2045),
    ("NoDoublePrecision", -2044), ("InvalidVectorScalar", -2043), ("InsufficientMemoryScalar", -2042),
    ("DatabaseError", -2041), ("UnknownError", -2040), ("UnexpectedError", -2039), ("InvalidVectorZ", -2038),
    ("InvalidIncrementZ", -2037), ("InsufficientMemoryZ", -2036),
]);

const FLAGS: [Enum; 6] = [
    ("Layout", &[("RowMajor", 101), ("ColMajor", 102)]),
    ("Transpose", &[("No", 111), ("Yes", 112), ("Conjugate", 113)]),
    ("Triangle", &[("Upper", 121), ("Lower", 122)]),
    ("Diagonal", &[("NonUnit", 131), ("Unit", 132)]),
    ("Side", &[("Left", 141), ("Right", 142)]),
    ("KernelMode", &[("CrossCorrelation", 151), ("Convolution", 152)]),
];

const PRECISIONS: &[(&str, i32)] =
    &[("Half", 16), ("Single", 32), ("Double", 64), ("ComplexSingle", 3232), ("ComplexDouble", 6464)];

fn body(prefix: &str, values: &[(&str, i32)]) -> String {
    let lines: Vec<_> = values.iter().map(|(name, value)| format!("    {prefix}{name} = {value}")).collect();
    format!("{{\n{}\n}}", lines.join(",\n"))
}

pub fn in_c() -> String {
    let declare = |(name, values): Enum| {
        let prefix = format!("CLBlast{}", if name == STATUSES.0 { "" } else { name });
        format!("typedef enum CLBlast{name}_ {} CLBlast{name};\n\n", body(&prefix, values))
    };
    [STATUSES].into_iter().chain(FLAGS).chain([("Precision", PRECISIONS)]).map(declare).collect()
}

pub fn in_cxx() -> String {
    let precisions = [PRECISIONS, &[("Any", -1)]].concat();
    let declare = |(name, values)| format!("enum class {name} {};\n\n", body("k", values));
    let shared: String = [STATUSES].into_iter().chain(FLAGS).map(declare).collect();
    shared + &declare(("Precision", &precisions))
}
