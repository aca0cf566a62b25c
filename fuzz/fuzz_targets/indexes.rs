#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| dragoman::fuzzing::indexes(input));
