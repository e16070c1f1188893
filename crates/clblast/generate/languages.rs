//! A routine in each language.

use crate::parameter::{Parameter, Type};
use crate::precision::Precision;
use crate::routines::{Routine, Target};

const LINE: usize = 110;

fn arguments(routine: &Routine, precision: Precision) -> impl Iterator<Item = (String, Type)> {
    routine.parameters().flat_map(move |parameter| parameter.arguments(precision))
}

/// The parameters in C or C++, up to the queue. `scalar` and `real` are the types of scalars.
fn declared(routine: &Routine, prefix: &str, [scalar, real]: [&str; 2]) -> Vec<String> {
    let declare = |(argument, kind)| match kind {
        Type::Enum { name, .. } => format!("{prefix}{name} {argument}"),
        Type::Size(_) => format!("size_t {argument}"),
        Type::Buffer => format!("cl_mem {argument}"),
        Type::Offsets => format!("const size_t *{argument}"),
        Type::Scalar => format!("{scalar} {argument}"),
        Type::RealScalar => format!("{real} {argument}"),
        Type::Scalars => format!("const {scalar} *{argument}"),
    };
    let own = arguments(routine, Precision::of('S')).map(declare);
    own.chain(["cl_command_queue *queue".into()]).collect()
}

/// `head(parameters);` in lines that fit a page.
fn prototype(head: &str, parameters: &[String]) -> String {
    let mut text = format!("{head}(");
    for (index, parameter) in parameters.iter().enumerate() {
        let used = text.len() - text.rfind('\n').unwrap_or(0);
        if index > 0 {
            text += if used + parameter.len() + ", );".len() > LINE { ",\n    " } else { ", " };
        }
        text += parameter;
    }
    text + ");\n"
}

pub fn c(routine: &Routine) -> String {
    let declare = |precision: Precision, suffix: &str, last: &str| {
        let mut parameters = declared(routine, "CLBlast", [precision.c, precision.real().c]);
        parameters.push(format!("cl_event *event{last}"));
        prototype(&format!("CLBlastStatusCode {}{suffix}", routine.c_name(precision)), &parameters)
    };
    let group = |summary: &str, suffix, last| {
        let functions: String =
            routine.precisions().map(|precision| declare(precision, suffix, last)).collect();
        format!("/* {summary} */\n{functions}\n")
    };
    let mut text = group(routine.summary, "", "");
    if takes_temp_buffer(routine) {
        text += &group("As gemm. temp_buffer is not used.", "WithTempBuffer", ", cl_mem temp_buffer");
    }
    text
}

fn takes_temp_buffer(routine: &Routine) -> bool {
    routine.name == "Gemm"
}

/// The arguments of the template: the type of complex scalars, then that of real ones, of those that
/// the routine has. Without scalars it is the type of the elements.
fn template_arguments<'a>(routine: &Routine, [scalar, real]: [&'a str; 2]) -> Vec<&'a str> {
    let has_real = routine.parameters().any(|parameter| matches!(parameter, Parameter::RealScalar(_)));
    let has_whole = routine.parameters().any(|parameter| matches!(parameter, Parameter::Scalar(_)));
    match (has_whole, has_real) {
        (true, true) => vec![scalar, real],
        (false, true) => vec![real],
        (_, false) => vec![scalar],
    }
}

fn cxx_types(precision: Precision) -> [&'static str; 2] {
    [precision.cxx, precision.real().cxx]
}

pub fn cxx(routine: &Routine) -> String {
    let names = &["T", "U"][..template_arguments(routine, ["", ""]).len()];
    let mut parameters = declared(routine, "", [names[0], names[names.len() - 1]]);
    parameters.push("cl_event *event = nullptr".into());
    if takes_temp_buffer(routine) {
        parameters.push("cl_mem temp_buffer = nullptr".into());
    }
    let instance = |precision| format!("<{}>", template_arguments(routine, cxx_types(precision)).join(", "));
    format!(
        "// {}\n// For {}.\ntemplate <typename {}>\n{}\n",
        routine.summary,
        routine.precisions().map(instance).collect::<Vec<_>>().join(", "),
        names.join(", typename "),
        prototype(&format!("StatusCode {}", routine.name), &parameters)
    )
}

pub fn cxx_instances(routine: &Routine) -> String {
    let instance = |precision| {
        format!(
            "template <> StatusCode {}<{}>({}, cl_event *event{}) {{ return call({}, {}queue, event); }}\n",
            routine.name,
            template_arguments(routine, cxx_types(precision)).join(", "),
            declared(routine, "", cxx_types(precision)).join(", "),
            if takes_temp_buffer(routine) { ", cl_mem" } else { "" },
            routine.c_name(precision),
            arguments(routine, precision).map(|(name, _)| name + ", ").collect::<String>(),
        )
    };
    routine.precisions().map(instance).collect()
}

/// An invocation of `forward!` for each C function.
pub fn rust(routine: &Routine) -> String {
    let forward = |precision: Precision, suffix: &str, ignored: &str| {
        let declare = |(name, kind)| match kind {
            Type::Enum { rust, .. } => format!("{name}: {rust}, "),
            Type::Size(rust) => format!("{name}: {rust}, "),
            Type::Buffer => format!("{name}: cl_mem, "),
            Type::Offsets => format!("{name}: *const usize, "),
            Type::Scalar => format!("{name}: {}, ", precision.rust),
            Type::RealScalar => format!("{name}: {}, ", precision.real().rust),
            Type::Scalars => format!("{name}: *const {}, ", precision.rust),
        };
        let (before, after) = match routine.target {
            Target::Extreme(extreme) => (format!("{extreme} => c_int, FIRST_INDEX => cl_uint"), ""),
            Target::WithScratch if precision.letter != 'H' => (String::new(), "NO_SCRATCH => cl_mem"),
            Target::WithScratch | Target::Namesake => (String::new(), ""),
        };
        let result = routine.parameters().find_map(|parameter| parameter.result(precision));
        let renamings = [
            precision.is_double().then_some("IN_DOUBLE"),
            routine.parameters().any(|parameter| parameter == Parameter::Vector("z")).then_some("WITH_Z"),
        ];
        format!(
            "forward!({}{suffix}({}) ignoring({ignored}) result({}) to {}({before}; {after}) renaming({}));\n",
            routine.c_name(precision),
            arguments(routine, precision).map(declare).collect::<String>(),
            result.map(|(name, kind)| format!("{name}_buffer[{name}_offset]: {kind}")).unwrap_or_default(),
            routine.target_name(precision),
            renamings.into_iter().flatten().collect::<Vec<_>>().join(", "),
        )
    };
    let all =
        |suffix, ignored| routine.precisions().map(move |precision| forward(precision, suffix, ignored));
    all("", "").chain(all("WithTempBuffer", "cl_mem").filter(|_| takes_temp_buffer(routine))).collect()
}
