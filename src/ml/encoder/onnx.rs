//! A BERT-type ONNX model that runs in process, on the CPU.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, anyhow, bail};
use ndarray::Array3;
use rten::{ModelOptions, RunOptions, ThreadPool, Value};
use tokenizers::{EncodeOptions, Tokenizer};

use super::folder::{TOKENIZER_FILE, fingerprint, weight_files};
use super::{EncoderSource, Pooling, cache};
use crate::ml::{ByteVectors, quantise};
use crate::progress::Progress;

/// Longer phrases are cut to this many word pieces.
const MAX_PIECES: usize = 48;
/// Word pieces in one run of the model. More would fall out of the processor's cache.
const PIECES_A_BATCH: usize = 512;

/// A vector in bytes. Fresh vectors are rounded just as kept ones are, so results do not depend on what was kept.
pub(super) type Rounded = Box<[i8]>;

pub struct OnnxEncoder {
    model: rten::Model,
    tokenizer: Tokenizer,
    pooling: Pooling,
    dimensions: usize,
    pub fingerprint: u64,
    vector_folder: PathBuf,
}

impl OnnxEncoder {
    pub(super) fn load(
        source: &EncoderSource,
        folder: &Path,
        pooling: Option<Pooling>,
        cache: &Path,
    ) -> anyhow::Result<OnnxEncoder> {
        let files = weight_files(folder)?;
        let vocabulary = std::fs::read(folder.join(TOKENIZER_FILE)).context("cannot read tokenizer.json")?;
        let pooling = pooling.map_or_else(|| Pooling::of_model(source, folder), Ok)?;
        let fingerprint = fingerprint(folder, pooling)?;
        let mut encoder = OnnxEncoder {
            model: ModelOptions::with_all_ops().prepack_weights(true).load_file(folder.join(&files[0]))?,
            tokenizer: tokenizers::from_bytes(&vocabulary).map_err(|error| anyhow!("tokenizer.json: {error}"))?,
            pooling,
            dimensions: 0,
            fingerprint,
            vector_folder: cache.join(format!("vectors/{fingerprint:016x}")),
        };
        encoder.dimensions =
            encoder.run(&[&encoder.pieces("pain")?], &Arc::new(ThreadPool::with_num_threads(1)))?[0].len();
        Ok(encoder)
    }

    pub fn encode(&self, phrases: &[impl AsRef<str>], progress: &Progress) -> anyhow::Result<ByteVectors> {
        Ok(self.joined(&self.encode_rounded(phrases, &|_| Ok(progress.check()?))?))
    }

    /// The vectors are kept on disk, and made only once.
    pub fn encode_and_keep(&self, strings: &[impl AsRef<str>], progress: &Progress) -> anyhow::Result<ByteVectors> {
        /// Vectors are saved in parts of this size, so that little is lost to an interruption.
        const PART: usize = 2_000;
        let mut vectors = cache::read(&self.vector_folder, strings, self.dimensions)?;
        let missing: Vec<usize> = (0..strings.len()).filter(|&at| vectors[at].is_empty()).collect();
        for (number, part) in missing.chunks(PART).enumerate() {
            let texts: Vec<&str> = part.iter().map(|&at| strings[at].as_ref()).collect();
            let made =
                self.encode_rounded(&texts, &|done| Ok(progress.advance(number * PART + done, missing.len())?))?;
            cache::write(&self.vector_folder, &texts, &made)?;
            part.iter().zip(made).for_each(|(&at, vector)| vectors[at] = vector);
        }
        Ok(self.joined(&vectors))
    }

    fn joined(&self, vectors: &[Rounded]) -> ByteVectors {
        ByteVectors::new(self.dimensions, vectors.concat())
    }

    fn pieces(&self, phrase: &str) -> anyhow::Result<Vec<i32>> {
        let phrase = &phrase[..phrase.floor_char_boundary(16 * MAX_PIECES)];
        let encoded = self.tokenizer.encode(phrase, &EncodeOptions::default().without_padding()).wait();
        let mut pieces: Vec<i32> =
            encoded.map_err(|error| anyhow!(error))?[0].ids().iter().map(|&id| id as i32).collect();
        if pieces.len() > MAX_PIECES {
            pieces.drain(MAX_PIECES - 1..pieces.len() - 1);
        }
        Ok(pieces)
    }

    /// Phrases of one length run together, so there is no padding. Each thread takes whole batches.
    fn encode_rounded(
        &self,
        phrases: &[impl AsRef<str>],
        report: &(dyn Fn(usize) -> anyhow::Result<()> + Sync),
    ) -> anyhow::Result<Vec<Rounded>> {
        let pieces = phrases.iter().map(|phrase| self.pieces(phrase.as_ref())).collect::<anyhow::Result<Vec<_>>>()?;
        let mut order: Vec<usize> = (0..pieces.len()).collect();
        order.sort_by_key(|&at| pieces[at].len());
        let lengths = order.chunk_by(|&a, &b| pieces[a].len() == pieces[b].len());
        let batches: Vec<&[usize]> =
            lengths.flat_map(|same| same.chunks(PIECES_A_BATCH / pieces[same[0]].len().max(1))).collect();
        let next = AtomicUsize::new(0);
        let done = AtomicUsize::new(0);
        let vectors = Mutex::new(vec![Rounded::default(); pieces.len()]);
        let work = || {
            let thread = Arc::new(ThreadPool::with_num_threads(1));
            while let Some(batch) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
                report(done.fetch_add(batch.len(), Ordering::Relaxed))?;
                let made = self.run(&batch.iter().map(|&at| &pieces[at][..]).collect::<Vec<_>>(), &thread)?;
                let mut vectors = vectors.lock().expect("no thread panics while it holds the vectors");
                batch.iter().zip(made).for_each(|(&at, vector)| vectors[at] = vector);
            }
            anyhow::Ok(())
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> =
                (0..rayon::current_num_threads().min(batches.len())).map(|_| scope.spawn(work)).collect();
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        Ok(vectors.into_inner().expect("no thread panicked"))
    }

    fn run(&self, batch: &[&[i32]], thread: &Arc<ThreadPool>) -> anyhow::Result<Vec<Rounded>> {
        let (shape, ids) = ([batch.len(), batch[0].len()], batch.concat());
        let mut inputs = Vec::new();
        for (name, values) in
            [("attention_mask", vec![1; ids.len()]), ("token_type_ids", vec![0; ids.len()]), ("input_ids", ids)]
        {
            if let Some(node) = self.model.find_node(name) {
                inputs.push((node, Value::from_shape(shape, values)?.into()));
            }
        }
        let Some(&states) = self.model.output_ids().first() else { bail!("the model has no output") };
        let [states] =
            self.model.run_n(inputs, [states], Some(RunOptions::default().with_thread_pool(Some(thread.clone()))))?;
        let (shape @ [_, _, width], states) = states
            .into_shape_vec::<f32, 3>()
            .context("the model's first output is not a vector for each word piece")?;
        let pool = |pieces| {
            let mut rounded = vec![0; width];
            quantise(&self.pooling.apply(pieces).to_vec(), i8::MAX, &mut rounded);
            rounded.into()
        };
        let states = Array3::from_shape_vec(shape, states)?;
        Ok(states.outer_iter().map(pool).collect())
    }
}
