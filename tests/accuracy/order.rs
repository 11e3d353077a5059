//! How many turns a team needs, if each task takes one.

use crate::corpus::{Project, Scratch, at_line, rows, table};

/// `None` if the list stalls, or a task cannot be ticked.
pub fn turns(text: &str, workers: usize, scratch: &Scratch) -> Option<usize> {
    let (mut record, mut turns) = (scratch.write(text).tasks(&[]), 0);
    while record["OPEN_COUNT"].as_u64()? > 0 {
        let next: Vec<_> = rows(&record["NEXT"]).iter().take(workers).map(at_line).collect();
        let before = scratch.read();
        record = scratch.tasks(&["--done", &next.join(",")]);
        if scratch.read() == before {
            return None;
        }
        turns += 1;
    }
    Some(turns)
}

/// Prints how much sooner four workers finish than one, with and without the `Depends` lines.
pub fn print_gain(projects: &[Project], scratch: &Scratch) {
    let labels: Vec<_> = table(include_str!("phases.tsv")).collect();
    let (mut as_written, mut with_lines) = (vec![], vec![]);
    for of_list in labels.chunk_by(|a, b| a[..2] == b[..2]) {
        let Some(project) = projects.iter().find(|project| project.name == of_list[0][0]) else {
            continue;
        };
        let text = crate::boxes::unticked(
            &std::fs::read_to_string(project.dir.join(of_list[0][1])).unwrap(),
        );
        let with_line = |(line, number): (&str, usize)| match of_list
            .iter()
            .find(|row| row[2] == number.to_string())
        {
            Some(row) => format!("{line}\n\n_Depends: {}_\n", row[3]),
            None => format!("{line}\n"),
        };
        let ordered: String = text.lines().zip(1..).map(with_line).collect();
        let gain =
            |text: &str| Some(turns(text, 1, scratch)? as f64 / turns(text, 4, scratch)? as f64);
        as_written.extend(gain(&text));
        with_lines.extend(gain(&ordered));
    }
    for (what, mut gains) in [("as written", as_written), ("with Depends lines", with_lines)] {
        gains.sort_by(f64::total_cmp);
        if let Some(median) = gains.get(gains.len() / 2) {
            println!("Median gain of four workers on {} lists, {what}: {median:.2}", gains.len());
        }
    }
}
