use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::*;

struct Fixture {
    settings: Settings,
    cache: DiskCache,
    _parent: TempDir,
}

impl Fixture {
    fn new(cache_limit: usize) -> Self {
        let parent = TempDir::new().unwrap();
        let settings =
            Settings { cache_path: Some(parent.path().join("a/b")), cache_limit, ..Settings::default() };
        Self { cache: DiskCache::open(&settings).unwrap(), settings, _parent: parent }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.settings.cache_path.as_ref().unwrap().join(name)
    }

    fn entry(&self, source: &str) -> PathBuf {
        self.path(&format!("{}.clblas", key(source)))
    }
}

fn key(source: &str) -> Key {
    Key::new(&Report::default(), source, "")
}

fn backdate(path: &PathBuf, hours: u64) {
    File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(3600 * hours)).unwrap();
}

#[test]
fn the_key_follows_source_options_device_and_driver() {
    let blank = Report::default;
    let keys = [
        Key::new(&blank(), "", ""),
        Key::new(&blank(), "x", ""),
        Key::new(&blank(), "", "x"),
        Key::new(&Report { name: "x".into(), ..blank() }, "", ""),
        Key::new(&Report { version: "x".into(), ..blank() }, "", ""),
        Key::new(&Report { driver_version: "x".into(), ..blank() }, "", ""),
    ];
    for (index, key) in keys.iter().enumerate() {
        assert!(!keys[..index].contains(key));
    }
}

#[test]
fn pocl_stores_only_on_request() {
    let stores = |version: &str, cache_is_requested| {
        let device = Capabilities::new(Report { version: version.into(), ..Report::default() });
        DiskCache::is_worth_filling(&device, &Settings { cache_is_requested, ..Settings::default() })
    };
    assert!(stores("OpenCL 3.0 CUDA", false) && stores("OpenCL 3.0 PoCL", true));
    assert!(!stores("OpenCL 3.0 PoCL", false));
}

#[test]
fn a_damaged_or_foreign_entry_is_refused_and_replaced() {
    let fixture = Fixture::new(1000);
    fixture.cache.store(&key("a"), b"binary a");
    fixture.cache.store(&key("b"), b"binary b");
    let sound = fs::read(fixture.entry("a")).unwrap();
    let mut damaged = vec![fs::read(fixture.entry("b")).unwrap(), [&sound[..], b"\0"].concat()];
    for index in 0..sound.len() {
        let mut flipped = sound.clone();
        flipped[index] ^= 1;
        damaged.extend([flipped, sound[..index].to_vec()]);
    }
    for contents in damaged {
        fs::write(fixture.entry("a"), contents).unwrap();
        assert_eq!(fixture.cache.load(&key("a")), None);
    }
    fixture.cache.store(&key("a"), b"binary a");
    assert_eq!(DiskCache::open(&fixture.settings).unwrap().load(&key("a")).unwrap(), b"binary a");
}

#[test]
fn the_least_recently_used_entry_makes_room() {
    let fixture = Fixture::new(1000);
    for (source, hours) in [("a", 3), ("b", 2), ("c", 1)] {
        fixture.cache.store(&key(source), &[0; 300]);
        backdate(&fixture.entry(source), hours);
    }
    fixture.cache.load(&key("a")).unwrap();
    fixture.cache.store(&key("d"), &[0; 300]);
    fixture.cache.store(&key("huge"), &[0; 1000]);
    let kept = ["a", "b", "c", "d", "huge"].map(|source| fixture.entry(source).exists());
    assert_eq!(kept, [true, false, true, true, false]);
    assert_eq!(fixture.cache.usage().unwrap(), Usage { programs: 3, bytes: 3 * 316 });
}

#[test]
fn clearing_spares_strangers_and_live_writers() {
    let fixture = Fixture::new(1000);
    fixture.cache.store(&key("a"), b"binary");
    let unfinished = |writer| format!("{}.{writer}.clblas-part", key("a"));
    let files =
        [("notes.clblas".to_owned(), 1), (unfinished(1), 0), (unfinished(2), 1)].map(|(name, hours)| {
            let path = fixture.path(&name);
            fs::write(&path, "text").unwrap();
            backdate(&path, hours);
            path
        });
    fixture.cache.clear().unwrap();
    assert_eq!(files.map(|path| path.exists()), [true, true, false]);
    assert_eq!(fixture.cache.usage().unwrap(), Usage::default());
}

#[test]
fn what_others_can_write_is_not_trusted() {
    let fixture = Fixture::new(1000);
    fixture.cache.store(&key("a"), b"binary");
    fs::set_permissions(fixture.entry("a"), Permissions::from_mode(0o666)).unwrap();
    assert_eq!(fixture.cache.load(&key("a")), None);
    for mode in [0o770, 0o707, 0o1777] {
        fs::set_permissions(fixture.path(""), Permissions::from_mode(mode)).unwrap();
        assert!(DiskCache::try_open(&fixture.settings).unwrap_err().to_string().contains("other users"));
    }
}

#[test]
fn a_failed_store_leaves_nothing_behind() {
    let fixture = Fixture::new(1000);
    fs::create_dir(fixture.entry("a")).unwrap();
    fixture.cache.store(&key("a"), b"binary");
    assert_eq!(fixture.cache.load(&key("a")), None);
    assert_eq!(fs::read_dir(fixture.path("")).unwrap().count(), 1);
}

#[test]
fn readers_never_see_half_of_a_write() {
    let fixture = Fixture::new(1 << 20);
    let cache = &fixture.cache;
    std::thread::scope(|scope| {
        for writer in 0..8 {
            scope.spawn(move || {
                for _ in 0..20 {
                    cache.store(&key("a"), &[writer; 50_000]);
                    assert_eq!(cache.load(&key("a")).unwrap().len(), 50_000);
                }
            });
        }
    });
}
