//! Letters to lines. A wide gap ends a line, so each cell of a table has its own.

use kurbo::Rect;

use super::glyphs::{Drawn, Glyph};
use crate::{lexicon::text::patterns, sorting::Sorting};

patterns! {
    BULLET = r"^(?:[•◦▪▫■●○‣⁃∙·➢➤►] ?|[-–*+] )";
    NUMBER = r"^(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)] ";
    LONE_MARKER = r"^(?:[•◦▪▫■●○‣⁃∙·➢➤►☐☑☒□o§*+–-]|(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)]) ?$";
    SECTION_NUMBER = r"^\d(?:\.\d)* ?$";
}

/// Gaps, in ems.
const WORD_GAP: f64 = 0.13;
const NARROW_CELL_GAP: f64 = 0.75;
const CELL_GAP: f64 = 1.8;
const MARKER_GAP: f64 = 4.0;

pub struct Page {
    pub height: f64,
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    /// Without its bullet.
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub y: f64,
    pub size: f64,
    /// The stroke thickness of its typical letter, and of its thinnest word. Zero if unknown.
    pub weight: f64,
    pub least_weight: f64,
    /// `None` if it has too few kinds of letter to tell.
    pub is_monospace: Option<bool>,
    pub is_italic: bool,
    pub is_item: bool,
    /// It starts with a list's number, which is kept in case it is a heading's.
    pub is_numbered: bool,
}

impl Page {
    pub fn of(drawn: Drawn) -> Self {
        let Drawn { height, glyphs, mut rules, mut dots, .. } = drawn;
        for shapes in [&mut rules, &mut dots] {
            shapes.order_by(|one, other| one.center().y.total_cmp(&other.center().y));
        }
        let mut lines = Vec::new();
        let mut open = OpenLine::default();
        for mut glyph in glyphs {
            let middle = glyph.x + glyph.width / 2.0;
            if beside(&rules, &glyph, 0.18, 0.45).any(|rule| (rule.x0..rule.x1).contains(&middle)) {
                glyph.text = " ".to_owned();
            }
            if !open.takes(&glyph) {
                lines.extend(std::mem::take(&mut open).close(&dots));
            }
            open.push(glyph);
        }
        lines.extend(open.close(&dots));
        Self { height, lines }
    }
}

/// The shapes whose middle is between `low` and `high` ems above a glyph's baseline.
fn beside<'a>(
    shapes: &'a [Rect],
    glyph: &Glyph,
    low: f64,
    high: f64,
) -> impl Iterator<Item = &'a Rect> {
    let (top, bottom) = (glyph.y - high * glyph.size, glyph.y - low * glyph.size);
    let first = shapes.partition_point(|shape| shape.center().y < top);
    shapes.iter().skip(first).take(16).take_while(move |shape| shape.center().y <= bottom)
}

#[derive(Default)]
struct OpenLine {
    glyphs: Vec<Glyph>,
    text: String,
    /// Where the last glyph ends, a space included.
    pen: f64,
}

impl OpenLine {
    fn takes(&self, next: &Glyph) -> bool {
        let Some(last) = self.glyphs.last() else { return true };
        let em = last.size.max(next.size);
        let gap = (next.x - self.pen) / em;
        if (next.y - last.y).abs() > em * 0.55 || next.x < last.x - em {
            return false;
        }
        // Justified text has wide gaps too, but far along the line and mostly before a small letter.
        let is_prose =
            self.text.len() > 45 && gap < 1.2 || next.text.starts_with(char::is_lowercase);
        gap < NARROW_CELL_GAP
            || next.text == " "
            || gap < CELL_GAP && (is_prose || SECTION_NUMBER.is_match(&self.text))
            || gap < MARKER_GAP && LONE_MARKER.is_match(&self.text)
    }

    fn push(&mut self, glyph: Glyph) {
        let gap = (glyph.x - self.pen) / glyph.size;
        let is_space = glyph.text == " ";
        // A space that stands far off is a tab, and does not hide the gap.
        if !is_space || gap < NARROW_CELL_GAP {
            self.pen = glyph.x + glyph.width;
        }
        if (is_space || gap > WORD_GAP) && !self.text.is_empty() && !self.text.ends_with(' ') {
            if self.text == "o" && gap > 0.5 || self.text == "§" {
                self.text = "•".to_owned();
            }
            self.text.push(' ');
            self.glyphs.extend(self.glyphs.last().map(|last| Glyph { text: " ".into(), ..*last }));
        }
        if !is_space {
            self.text += &glyph.text;
            self.glyphs.push(glyph);
        }
    }

    fn close(self, dots: &[Rect]) -> Option<Line> {
        let (first, last) = (self.glyphs.first()?, self.glyphs.last()?);
        let mut by_size: Vec<_> = self.glyphs.iter().collect();
        by_size.order_by(|one, other| one.size.total_cmp(&other.size));
        let typical = by_size.get(by_size.len() / 2)?;
        let has_dot = beside(dots, first, 0.1, 0.7)
            .any(|dot| (0.0..first.size * 2.0).contains(&(first.x - dot.x1)));
        let is_monospace = is_monospace(&self.glyphs);
        let bullet = BULLET
            .find(&self.text)
            .filter(|bullet| is_monospace != Some(true) || !bullet.as_str().is_ascii());
        let text = self.text.get(bullet.map_or(0, |bullet| bullet.end())..)?.trim().to_owned();
        let words = self.glyphs.split(|glyph| glyph.text == " ");
        let word_weights = words.filter_map(|word| mean_weight(word, 2));
        let weight = mean_weight(&self.glyphs, 1).unwrap_or(0.0);
        Some(Line {
            left: first.x,
            right: last.x + last.width,
            y: typical.y,
            size: typical.size,
            weight,
            least_weight: word_weights.reduce(f64::min).unwrap_or(weight),
            is_monospace,
            is_italic: self.glyphs.iter().all(|glyph| glyph.is_italic || glyph.weight.is_none())
                && first.is_italic,
            is_item: has_dot || bullet.is_some(),
            is_numbered: NUMBER.is_match(&text),
            text,
        })
        .filter(|line| !line.text.is_empty() || line.is_item)
    }
}

fn mean_weight(glyphs: &[Glyph], fewest: usize) -> Option<f64> {
    let weights = || glyphs.iter().filter_map(|glyph| glyph.weight);
    let count = weights().count();
    (count >= fewest).then(|| weights().sum::<f64>() / count as f64)
}

fn is_monospace(glyphs: &[Glyph]) -> Option<bool> {
    let is_ascii = |glyph: &&Glyph| glyph.text.len() == 1 && glyph.text != " ";
    let letters = || glyphs.iter().filter(is_ascii);
    let ems = |glyph: &Glyph| glyph.width / glyph.size;
    let usual = ems(letters().next()?);
    if letters().any(|glyph| (ems(glyph) - usual).abs() > 0.01) {
        return Some(false);
    }
    // In any other font, these are narrower or wider than the rest.
    let is_telling = |glyph: &Glyph| "ijltfrmwIMW.,:;/{}[]()-\"'".contains(&glyph.text);
    letters().any(is_telling).then_some((0.48..0.65).contains(&usual))
}

/// Where a list's number ends.
pub fn without_number(text: &str) -> &str {
    text.get(NUMBER.find(text).map_or(0, |number| number.end())..).unwrap_or(text)
}

/// The value that has the most weight behind it, to the nearest `step`.
pub fn commonest(values: impl Iterator<Item = (f64, usize)>, step: f64) -> Option<f64> {
    let mut weights = std::collections::BTreeMap::<i64, usize>::new();
    values.for_each(|(value, by)| *weights.entry((value / step).round() as i64).or_default() += by);
    weights.into_iter().max_by_key(|(_, weight)| *weight).map(|(steps, _)| steps as f64 * step)
}
