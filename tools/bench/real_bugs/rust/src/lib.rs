//! The library for Gram. gram.rs and build.sh are those of `gram init rust`.
mod adapters;
mod gram;

fn give(side: usize, source: &str, output: &gram::Output) {
    match adapters::lex(side, source) {
        Some(tokens) => tokens.into_iter().for_each(|(kind, span, value)| output.literal(kind, span, &value)),
        None => output.error("rejected", 0..0),
    }
}

fn reference(source: &str, output: &gram::Output) {
    give(0, source, output);
}

fn candidate(source: &str, output: &gram::Output) {
    give(1, source, output);
}
