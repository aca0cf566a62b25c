#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| dragoman::fuzzing::envelope(input));
