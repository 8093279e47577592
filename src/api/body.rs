//! From the bytes of a body to a value that is bounded in size and depth, and that Postgres can store.

use axum::{
    body::Body,
    http::{HeaderMap, StatusCode, header},
};
use futures::StreamExt;
use serde_json::Value;

use super::{
    extract::header_text,
    problem::{ApiError, Result},
};
use crate::{
    model::{
        document::{self, MAX_DEPTH},
        pointer_to,
    },
    service::ServiceError,
};

/// Twice ARM's own limit on a template, which may come escaped inside a string.
const MAX_BYTES: usize = 8 << 20;
/// Many clients see no answer until they have sent everything, so this much is read and thrown away.
const MAX_DISCARDED: usize = 64 << 20;

pub async fn read(headers: &HeaderMap, body: Body) -> Result<Vec<u8>> {
    let too_large = || {
        let detail = format!("the body may have at most {} MiB", MAX_BYTES >> 20);
        ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, "BodyTooLarge", detail)
    };
    let declared =
        header_text(headers, header::CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok());
    let worth_reading = if headers.contains_key(header::EXPECT) { MAX_BYTES } else { MAX_DISCARDED };
    if declared.is_some_and(|length| length > worth_reading) {
        return Err(too_large());
    }
    let (mut bytes, mut length, mut chunks) = (Vec::new(), 0, body.into_data_stream());
    while length <= MAX_DISCARDED
        && let Some(chunk) = chunks.next().await
    {
        let chunk = chunk.map_err(|_| malformed("the body was cut short"))?;
        length += chunk.len();
        if length <= MAX_BYTES {
            bytes.extend_from_slice(&chunk);
        }
    }
    if length > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// None if the body is blank. Unless the content type says JSON or YAML, the first character does,
/// since `curl -d` calls everything a form.
pub async fn parse(headers: &HeaderMap, bytes: Vec<u8>) -> Result<Option<Value>> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let Some(first) = text.trim_ascii_start().first() else { return Ok(None) };
    let content_type = header_text(headers, header::CONTENT_TYPE).unwrap_or_default().to_ascii_lowercase();
    if content_type.contains("json") || (matches!(first, b'{' | b'[') && !content_type.contains("yaml")) {
        return parse_json(text).map(Some);
    }
    match tokio::task::spawn_blocking(move || document::read(&bytes)).await {
        Ok(Ok(document)) => Ok(Some(document.value)),
        Ok(Err(error)) => Err(malformed(format!("the body is neither JSON nor YAML: {error}"))),
        Err(error) => Err(ServiceError::Internal(error.to_string()).into()),
    }
}

pub fn malformed(detail: impl Into<String>) -> ApiError {
    ApiError::new(StatusCode::BAD_REQUEST, "MalformedBody", detail)
}

fn parse_json(text: &[u8]) -> Result<Value> {
    let (pointer, detail) = match document::from_json(text) {
        Ok(value) => match find_unstorable(&value, 0) {
            None => return Ok(value),
            Some(fault) => fault,
        },
        Err(error) if error.to_string().starts_with("recursion limit") => (String::new(), too_deep()),
        Err(error) => return Err(malformed(format!("the body is not valid JSON: {error}"))),
    };
    Err(ServiceError::invalid(pointer, detail).into())
}

fn too_deep() -> String {
    format!("nests more than {MAX_DEPTH} levels deep")
}

/// The pointer to the first value that holds NUL or lies too deep, and which it is.
fn find_unstorable(value: &Value, depth: usize) -> Option<(String, String)> {
    let nul = || Some((String::new(), "must not hold a NUL character".to_owned()));
    let under = |key: &dyn std::fmt::Display, found: Option<(String, String)>| {
        found.map(|(pointer, detail)| (pointer_to("", key) + &pointer, detail))
    };
    match value {
        _ if depth > MAX_DEPTH => Some((String::new(), too_deep())),
        Value::String(text) if text.contains('\0') => nul(),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| under(&index, find_unstorable(item, depth + 1)))
        }
        Value::Object(fields) => fields.iter().find_map(|(key, field)| {
            under(key, if key.contains('\0') { nul() } else { find_unstorable(field, depth + 1) })
        }),
        _ => None,
    }
}
