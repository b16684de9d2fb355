#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| press::properties::any_output_is_kept(&String::from_utf8_lossy(input)));
