//! Output for people and for programs. Colour appears only on a terminal, and not under `NO_COLOR`.

use std::{
    fmt::Display,
    io::{self, Write},
    process,
};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

pub(super) use crate::terminal::inform;
use crate::{
    input::yaml,
    terminal::{escaped, is_stray_control, printable},
};

pub(super) const PLAIN: Style = Style::new();
pub(super) const HEADING: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();
pub(super) const WARNING: Style = AnsiColor::Yellow.on_default();

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Json,
    Yaml,
}

/// A command's result, kept until it is whole.
#[derive(Default)]
pub(super) struct Screen {
    text: String,
    /// Whether it is for a program, and must reach stdout byte for byte.
    is_data: bool,
}

fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(text))
}

pub(super) fn error(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{} {}", styled(BAD.bold(), "error:"), printable(message));
}

pub(super) fn warn(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{} {}", styled(WARNING.bold(), "warning:"), printable(message));
}

/// Prints what the parser of flags has to say, and exits. It quotes arguments and variables as they are.
pub(super) fn exit_with(message: &clap::Error) -> ! {
    let text = message.render().to_string();
    let mut quoted = message.context().map(|(_, value)| value.to_string());
    if !text.contains(is_stray_control) && !quoted.any(|value| value.contains(is_stray_control)) {
        message.exit();
    }
    let mut stream: Box<dyn Write> = if message.use_stderr() { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    let _ = stream.write_all(escaped(&text).as_bytes()).and_then(|()| stream.flush());
    process::exit(message.exit_code())
}

impl Screen {
    pub fn line(&mut self, style: Style, text: impl Display) {
        self.text += &styled(style, text);
        self.text.push('\n');
    }

    /// Starts a section, with a blank line before all but the first.
    pub fn heading(&mut self, text: impl Display) {
        self.paragraph(HEADING, text);
    }

    pub fn paragraph(&mut self, style: Style, text: impl Display) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.line(style, text);
    }

    /// An indented label, with its values one below the other.
    pub fn field(&mut self, label: &str, style: Style, values: impl IntoIterator<Item = impl Display>) {
        for (position, value) in values.into_iter().enumerate() {
            self.text += &format!("  {:<14}{}\n", if position == 0 { label } else { "" }, styled(style, value));
        }
    }

    /// Aligned columns, of which the first row is the head.
    pub fn table(&mut self, indent: usize, rows: &[Vec<String>]) {
        let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(printable).collect()).collect();
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let width = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..columns).map(width).collect();
        for (position, row) in rows.iter().enumerate() {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.chars().count())));
            let line = " ".repeat(indent) + &cells.collect::<String>();
            self.line(if position == 0 { DIM } else { PLAIN }, line.trim_end());
        }
    }

    /// The changed lines, with a few around them.
    pub fn diff(&mut self, before: &str, after: &str) {
        let diff = TextDiff::from_lines(before, after);
        for (position, hunk) in diff.grouped_ops(3).iter().enumerate() {
            if position > 0 {
                self.line(DIM, "  ...");
            }
            for change in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
                let style = match change.tag() {
                    ChangeTag::Delete => BAD,
                    ChangeTag::Insert => GOOD,
                    ChangeTag::Equal => PLAIN,
                };
                self.line(style, format_args!("{} {}", change.tag(), change.value().trim_end_matches('\n')));
            }
        }
    }

    /// Text for a program. Only its stray controls are changed.
    pub fn verbatim(&mut self, text: &str) {
        self.is_data = true;
        self.text += &escaped(text);
    }

    /// One more YAML document, already written.
    pub fn document(&mut self, text: &str) {
        if !self.text.is_empty() {
            self.verbatim("---\n");
        }
        self.verbatim(&yaml::quote_controls(text));
    }

    pub fn data(&mut self, format: Format, value: &impl Serialize) -> io::Result<()> {
        match format {
            Format::Json => self.verbatim(&(serde_json::to_string_pretty(value)? + "\n")),
            Format::Yaml => self.document(&yaml::to_string(value).map_err(io::Error::other)?),
        }
        Ok(())
    }

    /// A reader that has seen enough, as `head` does, is no failure.
    pub fn flush(self) -> io::Result<()> {
        let mut stdout: Box<dyn Write> =
            if self.is_data { Box::new(io::stdout()) } else { Box::new(anstream::stdout()) };
        match stdout.write_all(self.text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other,
        }
    }
}

pub(super) fn list_not_interpreted(objects: &[String], screen: &mut Screen) {
    if !objects.is_empty() {
        screen.heading("Not interpreted");
        objects.iter().for_each(|object| screen.line(PLAIN, format_args!("  {object}")));
    }
}
