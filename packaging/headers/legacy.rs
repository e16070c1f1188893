//! The `clAmdBlas` twins of what `clBLAS.h` declares.

use crate::Result;

/// Under the old names these routines have no matrix offsets, unless the name ends in `Ex`.
const WITHOUT_OFFSETS: [&str; 7] = ["gemv", "symv", "gemm", "trmm", "trsm", "syrk", "syr2k"];
const MATRIX_OFFSETS: [&str; 3] = ["offA", "offB", "offC"];
const LIBRARY_FUNCTIONS: [&str; 3] = ["GetVersion", "Setup", "Teardown"];
const LINE_LENGTH: usize = 110;

pub fn part(name: &str, header: &str) -> Result<String> {
    match name {
        "enums" => Ok(header.lines().filter_map(enum_twin).collect()),
        "functions" => Ok(prototypes(header).map(|prototype| prototype.twins()).collect()),
        _ => Err(format!("the legacy header has no part {name}").into()),
    }
}

/// The twin for a line that holds an enumerator or ends an enum.
fn enum_twin(line: &str) -> Option<String> {
    if let Some(name) = line.strip_prefix("} clblas").and_then(|rest| rest.strip_suffix(';')) {
        return Some(format!("typedef clblas{name} clAmdBlas{name};\n\n"));
    }
    let (name, _) = line.strip_prefix("    clblas")?.split_once(" = ")?;
    Some(format!("#define clAmdBlas{name} clblas{name}\n"))
}

struct Prototype<'a> {
    result: &'a str,
    /// Without the prefix.
    name: &'a str,
    parameters: Vec<&'a str>,
}

/// A prototype is what follows a comment at the margin, up to its `);`.
fn prototypes(header: &str) -> impl Iterator<Item = Prototype<'_>> {
    header.split("\n */\n").filter_map(|text| {
        let (head, parameters) = text.split_once(");")?.0.split_once('(')?;
        let (result, name) = head.split_once(" clblas")?;
        Some(Prototype { result, name, parameters: parameters.split(',').map(str::trim).collect() })
    })
}

fn name_of(parameter: &str) -> &str {
    parameter.rsplit([' ', '*']).next().unwrap_or(parameter)
}

impl Prototype<'_> {
    fn twins(&self) -> String {
        let is_routine = self.parameters.contains(&"cl_uint numCommandQueues");
        if !is_routine && !LIBRARY_FUNCTIONS.contains(&self.name) {
            String::new()
        } else if WITHOUT_OFFSETS.contains(&&self.name[1..]) {
            self.wrapper("", &MATRIX_OFFSETS) + &self.wrapper("Ex", &[])
        } else {
            self.wrapper("", &[])
        }
    }

    /// A wrapper that passes 0 for the parameters named in `zeros`, and does not take them itself.
    fn wrapper(&self, suffix: &str, zeros: &[&str]) -> String {
        let Self { result, name, parameters } = self;
        let taken = parameters.iter().copied().filter(|parameter| !zeros.contains(&name_of(parameter)));
        let passed = parameters.iter().map(|parameter| match name_of(parameter) {
            "void" => "",
            name if zeros.contains(&name) => "0",
            name => name,
        });
        let head = list(format!("static inline {result} clAmdBlas{name}{suffix}("), taken);
        let call =
            list(format!("    {}clblas{name}(", if *result == "void" { "" } else { "return " }), passed);
        format!("{head} {{\n{call};\n}}\n\n")
    }
}

/// Appends the items and a closing bracket to `text`, in lines of a readable length.
fn list<'a>(mut text: String, items: impl Iterator<Item = &'a str>) -> String {
    for (index, item) in items.enumerate() {
        if index > 0 {
            let column = text.lines().last().map_or(0, str::len);
            text += if column + item.len() + 5 > LINE_LENGTH { ",\n        " } else { ", " };
        }
        text += item;
    }
    text + ")"
}
