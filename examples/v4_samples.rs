//! The first step of `scripts/train_v4.sh`: samples and an opening book from solved tables.

fn main() -> anyhow::Result<()> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [tables, exam, out, count] = &words[..] else {
        anyhow::bail!("usage: v4_samples TABLES EXAM OUT SAMPLES_A_STAGE")
    };
    millstat::cli::Interrupt::listen()?;
    Ok(millstat::write_training_data(tables.as_ref(), exam.as_ref(), out.as_ref(), count.parse()?)?)
}
