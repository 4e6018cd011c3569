//! Known answers, inputs beyond the bounds, and malformed inputs.

use omino_io::Place;
use omino_judge::Problem;

#[test]
fn every_known_case_matches_byte_for_byte() {
    let cases: Vec<serde_json::Value> = serde_json::from_str(include_str!("cases.json")).unwrap();
    assert!(Problem::ALL.iter().all(|problem| cases.iter().any(|case| case["problem"] == problem.name())));
    for case in cases {
        let [problem, input, output] = ["problem", "input", "output"].map(|key| case[key].as_str().unwrap());
        for input in [input, &input.replace('\n', "\r\n"), &input.replace('\n', " \n"), input.trim_end()] {
            let answer = problem.parse::<Problem>().unwrap().solve(input.as_bytes()).unwrap();
            assert_eq!((&*answer.output, answer.notes), (output, vec![]), "{problem}: {input}");
        }
    }
}

#[test]
fn input_beyond_the_bounds_is_answered_with_a_note() {
    let huge = format!("1 4\n{0} {0} {0} {0}\n", i64::MAX);
    let cases = [
        (Problem::Boj14500, &*huge, "36893488147419103228\n"),
        (Problem::Boj14500, "2 2\n-1 -2\n-3 -4\n", "-10\n"),
        (Problem::Boj1780, "2\n1 1\n1 -1\n", "1\n0\n3\n"),
        (Problem::Boj2630, "1\n1\n", "0\n1\n"),
        (Problem::Boj1992, "3\n110\n111\n001\n", "(1(01)01)\n"),
        (Problem::Boj1941, "SSSSYYYY\n", "1\n"),
        (Problem::Boj1941, "YYYYYYYY\n", "0\n"),
    ];
    for (problem, input, output) in cases {
        let answer = problem.solve(input.as_bytes()).unwrap();
        assert_eq!((&*answer.output, answer.notes.is_empty()), (output, false), "{problem}: {input}");
    }
}

#[test]
fn malformed_input_gives_its_cause_and_place() {
    let cases = [
        (Problem::Boj14500, "2 2\n1 2\n3\n", 3, 2, "1 cell"),
        (Problem::Boj14500, "2 2\n1 2\n3 4.5\n", 3, 3, "integer"),
        (Problem::Boj14500, "2 2\n1 NA\n3 4\n", 2, 3, "no value"),
        (Problem::Boj14500, "2\n1 2\n3 4\n", 1, 1, "N and M"),
        (Problem::Boj1780, "3\n0 0 0\n0 2 0\n0 0 0\n", 3, 3, "got \"2\""),
        (Problem::Boj1780, "3\n0 0 0\n", 2, 6, "ends after 1"),
        (Problem::Boj2630, "x\n0\n", 1, 1, "header"),
        (Problem::Boj1992, "2\n01\n12\n", 3, 2, "0 or 1"),
        (Problem::Boj1941, "SY\nYs\n", 2, 2, "S or Y"),
        (Problem::Leetcode130, "[[\"X\",\"0\"],[\"X\",\"X\"]]", 1, 7, "X or O"),
        (Problem::Leetcode130, "XO\nOX\n", 1, 1, "JSON"),
    ];
    for (problem, input, line, column, cause) in cases {
        let error = problem.solve(input.as_bytes()).unwrap_err();
        assert!(error.place == Some(Place { line, column }) && error.cause.contains(cause), "{input}: {error}");
    }
    assert!(Problem::ALL.iter().all(|problem| problem.solve(b"").is_err()));
}

#[test]
fn a_board_may_have_a_name_and_only_one_symbol() {
    let answer = Problem::Leetcode130.solve(br#"board = [["O", "O"], ["O", "O"]]"#).unwrap();
    assert_eq!(answer.output, "[[\"O\",\"O\"],[\"O\",\"O\"]]\n");
}

fn recursive_quadtree(cells: &[Vec<char>], row: usize, col: usize, side: usize) -> String {
    if cells[row..row + side].iter().all(|line| line[col..col + side].iter().all(|&cell| cell == cells[row][col])) {
        return cells[row][col].into();
    }
    let half = side / 2;
    let quarters = [0, 1, 2, 3].map(|at| recursive_quadtree(cells, row + at / 2 * half, col + at % 2 * half, half));
    format!("({})", quarters.concat())
}

#[test]
fn quadtrees_match_the_recursive_definition() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let side = 1 << rng.usize(..6);
        let density = rng.choice([0.01, 0.1, 0.5, 0.97]).unwrap();
        let mut cell = || if rng.f64() < density { '1' } else { '0' };
        let cells: Vec<Vec<char>> = (0..side).map(|_| (0..side).map(|_| cell()).collect()).collect();
        let rows: Vec<String> = cells.iter().map(String::from_iter).collect();
        let answer = Problem::Boj1992.solve(format!("{side}\n{}\n", rows.join("\n")).as_bytes()).unwrap();
        assert_eq!(answer.output, recursive_quadtree(&cells, 0, 0, side) + "\n");
    }
}
