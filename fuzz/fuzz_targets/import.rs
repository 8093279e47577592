#![no_main]

// Without libFuzzer's hook, which would abort at a panic that Sutler catches. Any other still ends the run.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |input: &[u8]| {
    sutler_fuzz::import(input);
});
