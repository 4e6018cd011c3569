//! The errors of the core and of files, as exceptions.

use std::io;
use std::path::Path;

use omino::Error;
use omino_io::ErrorKind;
use pyo3::exceptions::{PyFileNotFoundError, PyKeyboardInterrupt, PyValueError};
use pyo3::{PyErr, import_exception};

use crate::hints;

import_exception!(omino._errors, NoRegionError);
import_exception!(omino._errors, LimitError);

/// The `errno` of a file that does not exist, on every system.
const ENOENT: i32 = 2;

pub fn to_python(error: Error) -> PyErr {
    match error {
        Error::NoRegion | Error::Infeasible(_) => NoRegionError::new_err(error.to_string()),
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

/// As [`from_io`], for the file at `path`, which may not be there.
pub fn from_reading(error: omino_io::Error, path: &Path) -> PyErr {
    if error.kind == ErrorKind::Missing && !path.exists() { not_found(path) } else { from_io(error) }
}

pub fn not_found(path: &Path) -> PyErr {
    PyFileNotFoundError::new_err((ENOENT, "No such file or directory", path.as_os_str().to_owned()))
}
