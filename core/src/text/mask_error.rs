//! Hides secrets in an error that quotes a command or data.

use std::borrow::Cow;

use serde_json::Value;

use super::Masker;
use crate::Error;

impl Masker {
    /// Masks the words and the context of `error`. If it held a secret, its recovery command goes,
    /// since that would not work once masked.
    pub fn mask_error(&mut self, mut error: Error) -> Error {
        let (before, fields) = (self.masked(), &mut *error);
        let values = fields.context.values_mut().filter_map(|value| match value {
            Value::String(text) => Some(text),
            _ => None,
        });
        for text in values.chain([&mut fields.message, &mut fields.guidance]) {
            if let Cow::Owned(masked) = self.mask(text) {
                *text = masked;
            }
        }
        if self.masked() > before {
            fields.recovery_command.clear();
        }
        error
    }
}
