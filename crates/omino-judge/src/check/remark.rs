//! The likely cause of a fault.

use super::fault::Fault;
use super::run::{End, judged_lines, shortened};
use crate::problem::Site;

/// In an answer of up to so many characters and lines, a difference is easy to find.
const SHORT_ANSWER: usize = 80;
const SHORT_ANSWER_LINES: usize = 12;
/// The characters that are quoted from one that differs.
const CONTEXT: usize = 20;

impl Fault {
    /// The likely cause, where there is one that the input and the answers do not show. It may quote the solution.
    pub fn remark(&self, site: Site) -> Option<String> {
        let run = &self.run;
        let is_left_unchanged =
            matches!(site, Site::LeetCode(method) if method.is_in_place) && run.stdout == self.input;
        match run.end {
            End::Finished if is_left_unchanged => {
                Some("The board is as it was. LeetCode looks only at that, and ignores what is returned.".into())
            }
            End::Finished => difference(&self.expected, &run.stdout),
            End::Crashed(_) if matches!(site, Site::Boj(_)) && run.stderr.contains("RecursionError") => {
                Some("At BOJ too, Python allows 1,000 nested calls unless sys.setrecursionlimit asks for more.".into())
            }
            End::Crashed(_) if !run.stderr.contains("OutOfMemoryError") => None,
            End::Crashed(_) | End::TimedOut | End::TooMuchMemory => self.trap().map(String::from),
            End::EndlessOutput => None,
        }
    }
}

/// Points to a difference that is hard to see.
fn difference(expected: &str, got: &str) -> Option<String> {
    let [expected, got] = [expected, got].map(|text| Vec::from_iter(judged_lines(text)).join("\n"));
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    if visible(&expected) == visible(&got) {
        return Some("Only spaces or line breaks differ. A judge ignores them only at the end of a line.".into());
    }
    if got.strip_suffix(&expected).is_some_and(|before| before.ends_with([' ', '\n'])) {
        return Some("The output ends with the right answer. Print prompts and debugging to standard error.".into());
    }
    if expected.len() <= SHORT_ANSWER && expected.lines().count() <= SHORT_ANSWER_LINES {
        return None;
    }
    if expected.contains('\n') {
        let same = expected.lines().zip(got.lines()).take_while(|(a, b)| a == b).count();
        let [wanted, found] = [&expected, &got].map(|text| match text.lines().nth(same) {
            Some(line) => format!("`{}`", shortened(line)),
            None => "the end".into(),
        });
        return Some(format!("On line {}: expected {wanted}, got {found}.", same + 1));
    }
    let same = expected.chars().zip(got.chars()).take_while(|(a, b)| a == b).count();
    let [wanted, found] =
        [&expected, &got].map(|text| match String::from_iter(text.chars().skip(same).take(CONTEXT)) {
            rest if rest.is_empty() => "the end".into(),
            rest => format!("`{rest}`"),
        });
    Some(format!("From character {}: expected {wanted}, got {found}.", same + 1))
}

#[cfg(test)]
mod tests {
    use super::difference;

    #[test]
    fn only_differences_that_are_hard_to_see_get_a_remark() {
        assert_eq!(difference("19\n", "119\n"), None);
        assert!(difference("9\n7\n", "9 7\n").unwrap().contains("Only spaces"));
        assert!(difference("19\n", "N and M? 19\n").unwrap().contains("prompts"));
        let long = "0".repeat(100);
        assert_eq!(difference(&format!("{long})"), &long).unwrap(), "From character 101: expected `)`, got the end.");
        let many = "1\n".repeat(20);
        assert_eq!(difference(&format!("{many}2"), &format!("{many}3")).unwrap(), "On line 21: expected `2`, got `3`.");
    }
}
