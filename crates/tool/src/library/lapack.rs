//! How peers spell the solvers: OpenBLAS as Fortran's LAPACK, cuSOLVER, and cuBLAS for some batches. They differ too
//! much from our signatures to follow from them, so each is written out.

use anyhow::{Context, Result, ensure};
use libffi::middle::Type;

use super::dialect::Dialect;
use super::foreign::{Arguments, Invocation};
use super::memory::HostMemory;
use super::{Buffer, Library, cuda};
use crate::array::{Array, Elements};
use crate::call::{Batching, Call, Codes, Data, Family, Job, Operand, Order, Placement, Storage};

/// The parameters of a peer's function, and of the one that says how long `work` must be. M, N, K and L are the
/// call's sizes. A matrix is followed by its leading dimension, and `A[]` is an array of addresses. Only the complex
/// functions take what is in brackets.
#[rustfmt::skip]
fn signature(dialect: Dialect, call: &Call) -> Option<(&'static str, Option<&'static str>)> {
    use Family::*;
    let plain = |parameters| (parameters, None);
    let asking = |parameters| (parameters, Some(parameters));
    let is_square = call.sizes[0] == call.sizes[1];
    Some(match (dialect, call.routine.batching) {
        (Dialect::Cblas, Batching::None) => match call.family() {
            Potrf | Potri => plain("uplo N A info"),
            Potrs | Posv => plain("uplo N K A B info"),
            Trtri => plain("uplo diag N A info"),
            Getrf => plain("M N A ipiv info"),
            Getrs => plain("trans N K A ipiv B info"),
            Gesv => plain("N K A ipiv B info"),
            Getri => asking("N A ipiv work lwork info"),
            Laswp => plain("N A K L ipiv"),
            Geqrf => asking("M N A tau work lwork info"),
            Orgqr => asking("M N K A tau work lwork info"),
            Ormqr => asking("side trans M N K A tau C work lwork info"),
            Gels => asking("trans M N K A B work lwork info"),
            Syevd => asking("jobz uplo N A W work lwork (rwork) (lrwork) iwork liwork info"),
            Gesvd if divides(call) => asking("jobu M N A S U VT work lwork (rwork) iwork info"),
            Gesvd => asking("jobu jobvt M N A S U VT work lwork (rwork) info"),
            Gelsd => asking("M N K A B S alpha rank work lwork (rwork) iwork info"),
            _ => return None,
        },
        (Dialect::Cusolver, Batching::None) => match call.family() {
            Potrf | Potri => ("uplo N A work lwork info", Some("uplo N A work")),
            Potrs => plain("uplo N K A B info"),
            Getrf => ("M N A work ipiv info", Some("M N A work")),
            Getrs => plain("trans N K A ipiv B info"),
            Laswp => plain("N A K L ipiv"),
            Geqrf => ("M N A tau work lwork info", Some("M N A work")),
            Orgqr => ("M N K A tau work lwork info", Some("M N K A tau work")),
            Ormqr => ("side trans M N K A tau C work lwork info", Some("side trans M N K A tau C work")),
            Syevd => ("jobz uplo N A W work lwork info", Some("jobz uplo N A W work")),
            Gesvd if call.sizes[0] >= call.sizes[1] => ("jobu jobvt M N A S U VT work lwork rwork info", Some("M N work")),
            _ => return None,
        },
        (Dialect::Cusolver, Batching::Strided) => match call.family() {
            Potrf => plain("uplo N A[] info batch"),
            Potrs if call.sizes[2] == 1 => plain("uplo N K A[] B[] info batch"),
            Syevd => ("jobz uplo N A W work lwork info jacobi batch", Some("jobz uplo N A W work jacobi batch")),
            _ => return None,
        },
        (Dialect::Cublas, Batching::Strided) => match call.family() {
            Trsm => plain("side uplo trans diag M N alpha A[] B[] batch"),
            Getrf if is_square => plain("N A[] ipiv info batch"),
            Getrs => plain("trans N K A[] ipiv B[] hostInfo batch"),
            Geqrf => plain("M N A[] tau[] hostInfo batch"),
            _ => return None,
        },
        _ => return None,
    })
}

/// Whether LAPACK can use gesdd, which is its faster SVD.
fn divides(call: &Call) -> bool {
    call.jobs[0] == call.jobs[1]
}

/// Whether this module spells `call`, if anything can.
pub fn spells(dialect: Dialect, call: &Call) -> bool {
    dialect == Dialect::Cusolver
        || (!dialect.uses_opencl() && call.family().is_solver())
        || signature(dialect, call).is_some()
}

pub fn symbol(dialect: Dialect, call: &Call) -> Option<String> {
    let (parameters, _) = signature(dialect, call)?;
    // Only an array of addresses can say where the items of a batch are.
    let is_spread = |operand: &Operand| {
        let Placement { leading_dimension, stride, .. } = call.placement(operand.name);
        !parameters.contains(&format!("{}[]", operand.word)) && leading_dimension.or(stride).is_some()
    };
    // Its inverses meet its own tests only on its own kinds of matrix, which these are not.
    let is_harder = matches!(call.family(), Family::Trtri | Family::Potri)
        && matches!(call.data, Data::IllLu | Data::IllCholesky);
    // LAPACK promises nothing for data that is not finite, not even to return.
    let is_beyond = call.order == Order::Row
        || is_harder
        || (call.family().is_solver() && matches!(call.data, Data::NaN | Data::Infinite))
        || (call.routine.batching != Batching::None && call.operands().iter().any(is_spread));
    let stem = call.function.stem().replace("evdStrided", "evj").replace("Strided", "");
    (!is_beyond).then(|| match dialect {
        Dialect::Cusolver => format!("cusolverDn{stem}"),
        Dialect::Cublas => format!("cublas{stem}"),
        _ if divides(call) => stem.to_lowercase().replace("svd", "sdd") + "_",
        _ => stem.to_lowercase() + "_",
    })
}

/// The arguments, and the workspace and arrays that they point to. `operands` come with their buffers' addresses.
pub fn arguments<'a>(
    library: &'a Library,
    call: &Call,
    operands: &[(&Operand, usize)],
) -> Result<(Arguments, Vec<Buffer<'a>>)> {
    let (parameters, query) = signature(library.dialect, call).context("the peer has no such routine")?;
    let mut speller = Speller { library, call, operands, buffers: Vec::new() };
    let lengths = query.map_or(Ok([1; 3]), |query| speller.ask(query))?;
    let mut workspace = [0; 3];
    for (address, length) in workspace.iter_mut().zip(lengths) {
        *address = speller.allocate(length * call.precision().element_bytes())?.handle();
    }
    let [work, rwork, iwork] = lengths.map(i32::try_from);
    let arguments = speller.spell(parameters, workspace, [work?, rwork?, iwork?])?;
    Ok((arguments, speller.buffers))
}

struct Speller<'a, 'b> {
    library: &'a Library,
    call: &'b Call,
    operands: &'b [(&'b Operand, usize)],
    buffers: Vec<Buffer<'a>>,
}

impl<'a> Speller<'a, '_> {
    fn is_fortran(&self) -> bool {
        self.library.dialect == Dialect::Cblas
    }

    fn allocate(&mut self, bytes: usize) -> Result<&Buffer<'a>> {
        self.buffers.push(Buffer::new(&*self.library.memory, bytes)?);
        Ok(&self.buffers[self.buffers.len() - 1])
    }

    /// The lengths of work, rwork and iwork.
    fn ask(&mut self, parameters: &str) -> Result<[usize; 3]> {
        const ROOM: usize = 16;
        let (call, answers) = (self.call, Buffer::new(&HostMemory, 3 * ROOM)?);
        answers.fill(&[0])?;
        let name = symbol(self.library.dialect, call).unwrap_or_default();
        let name = if self.is_fortran() { name } else { name + "_bufferSize" };
        let function = self.library.shared.as_ref().and_then(|shared| shared.address(&name));
        let arguments =
            self.spell(parameters, [0, 1, 2].map(|index| answers.handle() + index * ROOM), [-1; 3])?;
        let query =
            Invocation::new(function.with_context(|| format!("there is no {name}"))?, arguments, Type::i32());
        // SAFETY: these are the function's parameters, and with them it only writes lengths. Fortran's result is ignored.
        let status = i32::from_ne_bytes(unsafe { query.call() }.as_chunks().0[0]);
        ensure!(self.is_fortran() || status == 0, "{name} returned {status}");

        let answers = Array { precision: call.real_precision(), bytes: answers.read(0, usize::MAX)? };
        let integer =
            |index: usize| u32::from_ne_bytes(answers.bytes.as_chunks().0[index * ROOM / 4]) as usize;
        // A float may have rounded a length down.
        let real = |index: usize| {
            (answers.get(index * ROOM / answers.precision.element_bytes()).re * 1.001) as usize
        };
        let [work, rwork, iwork] =
            if self.is_fortran() { [real(0), real(1), integer(2)] } else { [integer(0), 0, 0] };
        // The SVDs do not say how long the other two must be.
        let (shorter, longer) = (call.steps(), call.sizes[0].max(call.sizes[1]));
        let is_complex_gesdd =
            self.is_fortran() && call.family() == Family::Gesvd && call.precision().is_complex();
        let least_rwork = shorter * if is_complex_gesdd { 5 * shorter + 2 * longer + 7 } else { 1 };
        Ok([work.max(1), rwork.max(least_rwork), iwork.max(8 * shorter)])
    }

    fn spell(&mut self, parameters: &str, workspace: [usize; 3], lengths: [i32; 3]) -> Result<Arguments> {
        let (call, is_fortran, mut arguments) = (self.call, self.is_fortran(), Arguments::default());
        let integer = |arguments: &mut Arguments, value: i32| match is_fortran {
            true => arguments.pointer_to(&value.to_ne_bytes()),
            false => arguments.int(value),
        };
        if !is_fortran {
            arguments.word(self.library.handle);
        }
        let mut letters = 0;
        for word in
            parameters.split(' ').filter(|word| call.precision().is_complex() || !word.starts_with('('))
        {
            let word = word.trim_matches(['(', ')']);
            let among = |words: &[&str]| words.iter().position(|&it| it == word);
            let operand =
                self.operands.iter().find(|(operand, _)| operand.word == word.trim_end_matches("[]"));
            if let Some((letter, code)) = flag(call, word) {
                letters += 1;
                if is_fortran { arguments.pointer_to(&[letter]) } else { arguments.int(code) }
            } else if let Some(index) = among(&["M", "N", "K", "L"]) {
                integer(&mut arguments, call.sizes[index].try_into()?);
            } else if let Some(index) = among(&["work", "rwork", "iwork"]) {
                arguments.word(workspace[index]);
            } else if let Some(index) = among(&["lwork", "lrwork", "liwork"]) {
                integer(&mut arguments, lengths[index]);
            } else if let Some(&(operand, buffer)) = operand {
                arguments.word(self.address(operand, buffer, word.ends_with("[]"))?);
                match operand.storage {
                    // cuSOLVER checks the leading dimension even of a VT that is not wanted.
                    Storage::Dense(_) if operand.rows == 0 => {
                        integer(&mut arguments, operand.columns.try_into()?)
                    }
                    Storage::Dense(ld) => integer(&mut arguments, ld.try_into()?),
                    Storage::Vector(increment) => integer(&mut arguments, increment),
                    _ => {}
                }
            } else {
                self.spell_other(word, &mut arguments)?;
            }
        }
        // Fortran takes the length of each string at the end.
        (0..letters).filter(|_| is_fortran).for_each(|_| arguments.word(1));
        Ok(arguments)
    }

    fn spell_other(&mut self, word: &str, arguments: &mut Arguments) -> Result<()> {
        let call = self.call;
        match word {
            "alpha" => arguments.pointer_to(&Array::filled(call.scalar_precisions()[0], 1, call.alpha).bytes),
            "batch" => arguments.int(call.batch_count.try_into()?),
            "hostInfo" => arguments.pointer_to(&[0; 4]),
            "info" => arguments.word(self.allocate(4 * call.batch_count)?.handle()),
            _ => arguments.word(cuda::jacobi_settings(self.library.shared.as_ref().context("not a peer")?)?),
        }
        Ok(())
    }

    /// Of the operand, or of an array with the address of each item.
    fn address(&mut self, operand: &Operand, buffer: usize, is_array: bool) -> Result<usize> {
        let of_item = |batch| buffer + operand.start(batch) * operand.precision.element_bytes();
        if !is_array {
            return Ok(of_item(0));
        }
        let bytes: Vec<_> = (0..operand.batch_count).flat_map(|batch| of_item(batch).to_ne_bytes()).collect();
        let array = self.allocate(bytes.len())?;
        array.write(0, &bytes).map(|()| array.handle())
    }
}

/// LAPACK's letter for a flag, and NVIDIA's number.
fn flag(call: &Call, word: &str) -> Option<(u8, i32)> {
    let usual = |word: &str, codes: Codes| (word.as_bytes()[0], codes.cublas);
    let of_svd = |job| match job {
        Job::None => (b'N', b'N'.into()),
        Job::Thin => (b'S', b'S'.into()),
        Job::All => (b'A', b'A'.into()),
    };
    Some(match word {
        "side" => usual(call.side.word(), call.side.codes()),
        "uplo" => usual(call.uplo.word(), call.uplo.codes()),
        "trans" => usual(call.trans_a.word(), call.trans_a.codes()),
        "diag" => usual(call.diag.word(), call.diag.codes()),
        "jobz" if call.jobs[0] == Job::None => (b'N', 0),
        "jobz" => (b'V', 1),
        "jobu" => of_svd(call.jobs[0]),
        "jobvt" => of_svd(call.jobs[1]),
        _ => return None,
    })
}
