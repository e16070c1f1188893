use super::text::decode;
use super::*;

const SAMPLE: &str = include_str!("version-1.toml");
const GPU: (&str, Style) = ("Big GPU (80 GB)", Style::Gpu);
const CPU: (&str, Style) = ("Small CPU", Style::Cpu);
const SINGLE: (char, [usize; 6]) = ('s', [64, 4, 1, 2, 8, 4]);
const COMPLEX: (char, [usize; 6]) = ('z', [32, 8, 1, 1, 4, 2]);

fn read(text: &str, (device, style): (&str, Style)) -> (Vec<(char, [usize; 6])>, String) {
    let Contents { entries, faults, .. } = parse("file", text, device, style);
    assert!(entries.iter().all(|entry| entry.kernel == "matvec"));
    (
        entries.iter().map(|entry| (entry.precision.letter(), entry.shape.values())).collect(),
        faults.join("\n"),
    )
}

#[test]
fn version_1_stays_readable() {
    assert_eq!(read(SAMPLE, GPU), (vec![SINGLE, COMPLEX], String::new()));
    assert_eq!(read(SAMPLE, CPU), (vec![('d', [1, 1, 4, 6, 2, 8])], String::new()));
    assert_eq!(read(SAMPLE, (GPU.0, Style::Cpu)), (vec![], String::new()));
}

#[test]
fn editors_do_no_harm() {
    let windows = format!("\u{FEFF}{}", SAMPLE.replace('\n', "\r\n"));
    for bytes in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        SAMPLE.replace('\n', "\r").into_bytes(),
        [b"# caf\xE9\n", SAMPLE.as_bytes()].concat(),
    ] {
        assert_eq!(read(&decode(&bytes), GPU), read(SAMPLE, GPU));
    }
}

#[test]
fn case_and_spaces_do_not_count() {
    for (clean, typed) in [
        ("(80 GB)\"", "(80 GB) \""),
        ("Big GPU", "big gpu"),
        ("Big GPU", "Big  GPU"),
        ("depth", "Depth"),
        ("gpu.matvec.s", "GPU.Matvec.S"),
        ("device.", "Device."),
        ("version", "Version"),
    ] {
        assert_eq!(
            read(&SAMPLE.replace(clean, typed), GPU),
            (vec![SINGLE, COMPLEX], String::new()),
            "{typed}"
        );
    }
}

#[test]
fn joined_files_keep_every_entry() {
    let (first, rest) = SAMPLE.split_at(SAMPLE.find("# Found").unwrap());
    let second = format!("version = 1\n{rest}");
    assert_eq!(read(&[first, &second].concat(), GPU), (vec![SINGLE, COMPLEX], String::new()));
    assert_eq!(read(&[&second, first].concat(), GPU), (vec![COMPLEX, SINGLE], String::new()));
    assert_eq!(read(&[&second, first].concat(), CPU), read(SAMPLE, CPU));

    let (entries, faults) = read(&SAMPLE.repeat(2), GPU);
    assert!(entries == [SINGLE, COMPLEX] && faults.matches("stands twice").count() == 2, "{faults}");
    let (entries, faults) = read(&[first.trim_end(), &second].concat(), GPU);
    assert!(entries == [COMPLEX] && faults.contains("file:10: ") && faults.contains("joined"), "{faults}");
    let (entries, faults) = read(&[first, &second.replace("version = 1", "version = 2")].concat(), GPU);
    assert!(entries == [SINGLE] && faults.contains("file:12: version 2 is newer"), "{faults}");
}

#[test]
fn a_wrong_entry_is_named_and_the_others_load() {
    for (right, wrong, named) in [
        ("depth = 8\n", "", "file:4: device.\"Big GPU (80 GB)\".gpu.matvec.s: depth is missing"),
        ("depth = 8", "detph = 8", "detph is not one of"),
        ("depth = 8", "depth = 8\nDepth = 4", "depth stands twice"),
        ("depth = 8", "depth = 0", "depth is not a whole number"),
        ("depth = 8", "depth = 8.5", "depth is not a whole number"),
        ("depth = 8", "depth = 9223372036854775807", "depth is not a whole number"),
        ("depth = 8", "depth 8", "file:9: "),
        ("matvec.s]", "matvec.s", "file:4: "),
        ("matvec.s]", "matvec.q]", "the precision is not"),
        ("gpu.matvec.s]", "gup.matvec.s]", "the style is not"),
    ] {
        let (entries, faults) = read(&SAMPLE.replace(right, wrong), GPU);
        assert_eq!(entries, [COMPLEX], "{wrong}");
        assert!(faults.contains(named) && faults.lines().count() == 1, "{faults}");
    }
}

#[test]
fn the_first_of_two_equal_tables_counts() {
    let (entries, faults) = read(&SAMPLE.replace("matvec.z", "matvec.s"), GPU);
    assert_eq!(entries, [SINGLE]);
    assert!(faults.contains("file:13: ") && faults.contains("twice"), "{faults}");
}

#[test]
fn a_newer_version_is_not_read() {
    let newer = SAMPLE.replace("version = 1", "version = 2");
    let (entries, faults) = read(&newer, GPU);
    assert!(entries.is_empty() && faults.contains("version 2 is newer"));
}
