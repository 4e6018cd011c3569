//! The samples that are published with each problem.

use super::rules::{Case, drawn};
use crate::Problem;

pub fn cases(problem: Problem) -> Vec<Case> {
    let pictures: &[&str] = match problem {
        Problem::Boj14500 => {
            &["12345 54321 23456 65432 12121", "12345 12345 12345 12345", "1212121212 2121212121 1212121212 2121212121"]
        }
        Problem::Boj1780 => {
            &["000111--- 000111--- 000111--- 111000000 111000000 111000000 01-01-01- 0-101-01- 01-10-01-"]
        }
        Problem::Boj1941 => &["YYYYY SYSYS YYYYY YSYYS YYYYY"],
        Problem::Leetcode130 => &["XXXX XOOX XXOX XOXX", "X"],
        Problem::Boj2630 => &["11000011 11000011 00001100 00001100 10001111 01001111 00111111 00111111"],
        Problem::Boj1992 => &["11110000 11110000 00011100 00011100 11110000 11110000 11110011 11110011"],
    };
    let case = |(number, picture): (u32, &&str)| Case { origin: format!("sample {number}"), cells: drawn(picture) };
    (1..).zip(pictures).map(case).collect()
}
