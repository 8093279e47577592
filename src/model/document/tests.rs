use serde_json::json;

use super::*;

fn value(text: &str) -> Value {
    read(text.as_bytes()).unwrap().value
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    read(text.as_ref()).unwrap_err().to_string()
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let text = "\u{feff}# note\r\na: |\r\n  é\r\n  y\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(value(text), json!({ "a": "é\ny\n" }));
    assert_eq!(read(&utf16).unwrap().value, value(text));
    assert_eq!(refusal(b"a: 1\nb: caf\xe9"), "line 2: the text is not valid UTF-8: save the file as UTF-8");
}

#[test]
fn unquoted_values_lose_nothing() {
    assert_eq!(
        value("a: [no, on, 1.10, 010, 1.0, 1.5, -3, true, ~, 2024-03-01, !!str 5, 123456789012345678901234]")
            ["a"],
        json!([
            "no",
            "on",
            "1.10",
            "010",
            1.0,
            1.5,
            -3,
            true,
            null,
            "2024-03-01",
            "5",
            "123456789012345678901234"
        ])
    );
}

#[test]
fn json_means_what_it_means_to_a_json_parser() {
    let text = "{\n\t\"a\":1.10,\n\t\"b\"\n:[\"\\ud83d\\ude00\\/\", 1e3, \"\u{2028}\"]\n}";
    assert_eq!(value(text), serde_json::from_str::<Value>(text).unwrap());
    assert!(refusal("{\n // why\n \"a\": 1 }").contains("JSON has no comments"));
}

#[test]
fn json_that_is_not_yaml_is_read_within_the_same_bounds() {
    for odd in [json!({ "k".repeat(2000): 1 }), json!(["\u{7f}\u{80}\u{ffff}"])] {
        assert_eq!(value(&odd.to_string()), odd);
        let too_deep = (0..MAX_DEPTH).fold(odd.clone(), |inner, _| json!([inner]));
        assert!(read(too_deep.to_string().as_bytes()).is_err());
        assert!(read(json!([odd, "\0"]).to_string().as_bytes()).is_err());
    }
}

#[test]
fn both_readers_of_json_refuse_a_repeated_key_at_any_depth_and_in_any_spelling() {
    let fine = r#"{"a": [{"a": 1, "A": -1.5}, {"a": null}], "b": {"a": ["é", true, -2]}}"#;
    assert_eq!(from_json(fine.as_bytes()).unwrap(), serde_json::from_str::<Value>(fine).unwrap());
    for twice in [r#"{"a": 1, "a": 1}"#, r#"[{"b": {"a": 1, "\u0061": 2}}]"#] {
        assert!(
            from_json(twice.as_bytes()).unwrap_err().to_string().starts_with(r#"the key "a" appears twice"#)
        );
        assert_eq!(refusal(twice), r#"line 1: the key "a" appears twice"#);
    }
    assert!(from_json("[".repeat(10_000).as_bytes()).unwrap_err().to_string().starts_with("recursion limit"));
}

#[test]
fn anchors_and_merge_keys_are_expanded() {
    assert_eq!(value("a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}\nc: *x")["b"], json!({ "q": 3, "p": 1 }));
}

#[test]
fn size_and_depth_are_bounded() {
    let aliases = (1..30).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}, *a{m}]\n", m = n - 1));
    assert!(refusal(format!("a0: &a0 x\n{}", aliases.collect::<String>())).contains("aliases expand"));
    let chain = (1..200).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1));
    assert!(refusal(format!("a0: &a0 x\n{}", chain.collect::<String>())).contains("nest more than"));
    assert!(refusal("- ".repeat(10_000)).contains("nest more than"));
    assert!(refusal("a: &a [*a]").contains("the value that holds it"));
}

#[test]
fn what_would_be_misread_is_refused() {
    assert_eq!(refusal("a: 1\na: 2"), "line 2: the key \"a\" appears twice");
    assert!(refusal("a: \"x\\0\"").contains("NUL"));
    assert!(refusal("a: !Ref b").contains("tags"));
    assert!(refusal("a: { b: ${c} }").contains("put quotes around"));
    assert!(refusal("a:\n\u{a0}\u{a0}b: 1").contains("no-break space"));
    assert!(refusal("a:\u{a0}1\nb: 2").contains("no-break space"));
    assert!(refusal("# nothing").contains("empty"));
    assert!(refusal("a: 1\n---\nb: 2").starts_with("line 3: a second document"));
    assert_eq!(read_all(b"---\na: 1\n---\n---\nb: 2\n---\n").unwrap().len(), 2);
}

#[test]
fn a_pointer_finds_its_line_or_its_parents() {
    let document = read(b"a: 1\nb/c:\n  - x\n  - y: 1\n    z: 2\n").unwrap();
    let lines =
        ["/a", "/b~1c", "/b~1c/1/z", "/b~1c/1/missing"].map(|pointer| document.line_of(pointer).unwrap());
    assert_eq!(lines, [1, 2, 5, 4]);
}

#[test]
fn decoding_points_at_the_field_and_quotes_no_value() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Server {
        port: u16,
    }
    let refusal = |server| decode::<Vec<Server>>(json!([server])).unwrap_err().to_string();
    assert_eq!(refusal(json!({ "port": "hunter2" })), "/0/port: expected a whole number, but found a string");
    assert_eq!(refusal(json!({})), "/0/port: missing field `port`");
    assert_eq!(
        refusal(json!({ "prot": 1 })),
        "/0/prot: unknown field `prot`, expected `port`; did you mean `port`?"
    );
}
