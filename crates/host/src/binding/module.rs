//! The program and its shared libraries, as ELF lays them out in memory.

use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::ptr::{with_exposed_provenance as at, with_exposed_provenance_mut};
use std::sync::atomic::{AtomicUsize, Ordering::Release};

use libc::{Elf64_Phdr, Elf64_Sym, dl_phdr_info};

const DT_PLTRELSZ: usize = 2;
const DT_HASH: usize = 4;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_RELA: usize = 7;
const DT_RELASZ: usize = 8;
const DT_JMPREL: usize = 23;
const DT_GNU_HASH: usize = 0x6fff_fef5;
const STT_FUNC: u8 = 2;
const SHN_UNDEF: u16 = 0;

/// The relocations that put a symbol's address in a slot: in data, in the GOT, and in the PLT's part of it.
const ADDRESS_RELOCATIONS: [u32; 3] =
    if cfg!(target_arch = "x86_64") { [1, 6, 7] } else { [257, 1025, 1026] };

#[repr(C)]
struct Relocation {
    offset: usize,
    kind: u32,
    symbol: u32,
    addend: isize,
}

/// It is valid only within [`with_list_locked`].
pub struct Module {
    base: usize,
    segments: &'static [Elf64_Phdr],
}

/// A function in a module's table of symbols.
pub struct Definition {
    pub address: usize,
    /// The address of a C string.
    pub name: usize,
    symbol: *const Elf64_Sym,
}

/// While `work` runs, no module is added or removed. It is told how many have ever been loaded.
pub fn with_list_locked(mut work: impl FnMut(u64)) {
    visit_modules(&mut |module| {
        work(module.dlpi_adds);
        false
    });
}

/// Goes on while `visitor` returns true. The loader holds a recursive lock meanwhile.
fn visit_modules(mut visitor: &mut dyn FnMut(&dl_phdr_info) -> bool) {
    unsafe extern "C" fn call(module: *mut dl_phdr_info, _: usize, visitor: *mut c_void) -> c_int {
        // SAFETY: the loader describes a module, and `visitor` is the one below.
        let visit = || unsafe { (*visitor.cast::<&mut dyn FnMut(&dl_phdr_info) -> bool>())(&*module) };
        c_int::from(!std::panic::catch_unwind(visit).unwrap_or(false))
    }
    // SAFETY: `call` takes `visitor` for what it is.
    unsafe { libc::dl_iterate_phdr(Some(call), (&raw mut visitor).cast()) };
}

impl Module {
    /// In the order of loading.
    pub fn all() -> Vec<Self> {
        let mut modules = Vec::new();
        visit_modules(&mut |module| {
            // SAFETY: the loader keeps a module's headers for as long as the module.
            let segments = unsafe { std::slice::from_raw_parts(module.dlpi_phdr, module.dlpi_phnum.into()) };
            modules.push(Self { base: module.dlpi_addr as usize, segments });
            true
        });
        modules
    }

    pub fn contains(&self, address: usize) -> bool {
        self.segments(libc::PT_LOAD).any(|(range, _)| range.contains(&address))
    }

    /// The one that the module defines under the name that has these parts.
    pub fn function(&self, name: [&str; 4]) -> Option<Definition> {
        let name = name.into_iter().flat_map(str::bytes);
        let (symbols, strings) = (self.table(DT_SYMTAB)?, self.table(DT_STRTAB)?);
        self.candidates(name.clone())?.find_map(|index| {
            let place = at::<Elf64_Sym>(symbols).wrapping_add(index);
            // SAFETY: the index is from the module's hash table, and a symbol's name is a C string.
            let (symbol, found) =
                unsafe { (*place, CStr::from_ptr(at(strings + (*place).st_name as usize))) };
            let is_function = symbol.st_info & 0xf == STT_FUNC && symbol.st_shndx != SHN_UNDEF;
            (is_function && name.clone().eq(found.to_bytes().iter().copied())).then_some(Definition {
                address: self.base.wrapping_add(symbol.st_value as usize),
                name: found.as_ptr().expose_provenance(),
                symbol: place,
            })
        })
    }

    /// The indices of the symbols that may have this name: one bucket of GNU's hash table, or without that all.
    fn candidates(&self, name: impl Iterator<Item = u8>) -> Option<Range<usize>> {
        // SAFETY: each use below follows the layout of its table.
        let word = |table, index| unsafe { *at::<u32>(table).add(index) } as usize;
        let Some(table) = self.table(DT_GNU_HASH) else { return Some(0..word(self.table(DT_HASH)?, 1)) };
        let [bucket_count, first_hashed, filter_words] = [0, 1, 2].map(|index| word(table, index));
        let buckets = table + 16 + 8 * filter_words;
        let hash = name.fold(5381_u32, |hash, byte| hash.wrapping_mul(33).wrapping_add(byte.into()));
        let first = word(buckets, (hash as usize).checked_rem(bucket_count)?);
        (first >= first_hashed.max(1)).then_some(())?;
        let last = (first..).find(|index| word(buckets, bucket_count + index - first_hashed) & 1 == 1)?;
        Some(first..last + 1)
    }

    /// From now on the loader gives `address` to whoever asks for this definition.
    pub fn redefine(&self, definition: &Definition, address: usize) {
        let value = definition.symbol.expose_provenance() + std::mem::offset_of!(Elf64_Sym, st_value);
        self.overwrite(value, address.wrapping_sub(self.base));
    }

    /// Each place where the loader puts the address of a symbol, with what it holds now.
    pub fn bound_slots(&self) -> impl Iterator<Item = (usize, usize)> {
        let relocations = |(table, bytes)| {
            let count = self.entry(bytes)? / size_of::<Relocation>();
            // SAFETY: the dynamic section gives the table's place and size.
            Some(unsafe { std::slice::from_raw_parts(at::<Relocation>(self.table(table)?), count) })
        };
        let all =
            [(DT_RELA, DT_RELASZ), (DT_JMPREL, DT_PLTRELSZ)].into_iter().filter_map(relocations).flatten();
        all.filter(|relocation| ADDRESS_RELOCATIONS.contains(&relocation.kind) && relocation.addend == 0)
            .map(|relocation| self.base.wrapping_add(relocation.offset))
            .filter(|slot| slot % size_of::<usize>() == 0)
            // SAFETY: the slot is an aligned word of the module's.
            .map(|slot| (slot, unsafe { at::<usize>(slot).read_volatile() }))
    }

    /// Changes a word of the module, unless the system forbids it. Other threads see the old value or the new.
    pub fn overwrite(&self, place: usize, value: usize) {
        // SAFETY: this only asks.
        let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let page = place / page_bytes * page_bytes;
        let Some(access) = self.access_to(page..page + page_bytes) else { return };
        let is_locked = access & libc::PROT_WRITE == 0;
        // SAFETY: the page keeps all the access that it had, and the word is aligned.
        unsafe {
            if is_locked && libc::mprotect(page as _, page_bytes, access | libc::PROT_WRITE) != 0 {
                return;
            }
            AtomicUsize::from_ptr(with_exposed_provenance_mut(place)).store(value, Release);
            if is_locked {
                libc::mprotect(page as _, page_bytes, access);
            }
        }
    }

    /// As the loader left it: that of the last segment on the page, unless it made the page read-only after binding.
    fn access_to(&self, page: Range<usize>) -> Option<c_int> {
        if self.segments(libc::PT_GNU_RELRO).any(|(range, _)| range.start < page.end && page.end <= range.end)
        {
            return Some(libc::PROT_READ);
        }
        let on_page = |(range, _): &(Range<usize>, u32)| range.start < page.end && page.start < range.end;
        let (_, flags) = self.segments(libc::PT_LOAD).filter(on_page).last()?;
        let rights =
            [(libc::PF_R, libc::PROT_READ), (libc::PF_W, libc::PROT_WRITE), (libc::PF_X, libc::PROT_EXEC)];
        Some(rights.into_iter().filter(|(flag, _)| flags & flag != 0).map(|(_, right)| right).sum())
    }

    /// The addresses and flags of those of one kind.
    fn segments(&self, kind: u32) -> impl Iterator<Item = (Range<usize>, u32)> {
        self.segments.iter().filter(move |segment| segment.p_type == kind).map(|segment| {
            let start = self.base.wrapping_add(segment.p_vaddr as usize);
            (start..start + segment.p_memsz as usize, segment.p_flags)
        })
    }

    /// A value in the dynamic section.
    fn entry(&self, tag: usize) -> Option<usize> {
        let (section, _) = self.segments(libc::PT_DYNAMIC).next()?;
        // SAFETY: the section is pairs of a tag and a value.
        let entries = section.step_by(16).map(|entry| unsafe { *at::<[usize; 2]>(entry) });
        entries.take_while(|entry| entry[0] != 0).find(|entry| entry[0] == tag).map(|entry| entry[1])
    }

    /// The loader has added the base to such entries, unless the section is read-only.
    fn table(&self, tag: usize) -> Option<usize> {
        let value = self.entry(tag)?;
        [value, self.base.wrapping_add(value)].into_iter().find(|&address| self.contains(address))
    }
}
