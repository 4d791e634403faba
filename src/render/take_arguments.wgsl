// Takes an indirect pass's work from the host's buffer: as its arguments, and the bases for the prelude to add.

#resource var<storage, read> given_work: array<u32>;
#resource var<storage, read_write> pass_words: array<u32>;
#resource var<storage, read_write> arguments: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) word: u32) {
    let value = select(0u, given_work[word], word < arrayLength(&given_work));
#if RENDER
    pass_words[word] = value;
    arguments[word] = select(0u, value, word < 2u);
#else
    arguments[word] = value;
#endif
}
