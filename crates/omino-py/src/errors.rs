//! The core's errors, as exceptions.

use omino::Error;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::{PyErr, import_exception};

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
