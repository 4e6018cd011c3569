//! The errors of the core and of files, as exceptions.

use std::io;

use omino::Error;
use omino_io::ErrorKind;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::{PyErr, import_exception};

use crate::hints;

import_exception!(omino._errors, NoRegionError);
import_exception!(omino._errors, LimitError);

pub fn to_python(error: Error) -> PyErr {
    match error {
        Error::NoRegion => NoRegionError::new_err(error.to_string()),
        Error::Limit(message) => LimitError::new_err(message),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// A failure of the system is an `OSError` of its kind, and a fault in a file a `ValueError`.
pub fn from_io(mut error: omino_io::Error) -> PyErr {
    error.cause = hints::word(&error.cause, error.hint.as_ref());
    let message = error.to_string();
    match error.kind {
        ErrorKind::Io(kind) => io::Error::new(kind, message).into(),
        ErrorKind::TooLarge => LimitError::new_err(message),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(message),
    }
}
