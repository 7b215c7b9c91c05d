//! What a page draws: letters, and the few shapes that change their meaning.

use std::{
    collections::{HashMap, HashSet},
    f64::consts::FRAC_PI_2,
};

use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, RenderContent, SoftMask,
    font::{self, GlyphIdentifier, GlyphRun, OutlineGlyph},
    hayro_cmap::BfString,
    hayro_syntax::{
        object::{self, Dict, Name},
        page::Page,
    },
    interpret_page,
    util::TransformExt,
};
use kurbo::{Affine, BezPath, Rect, Shape};
use unicode_normalization::UnicodeNormalization;

use crate::ingest::limits;

/// Glyphs are drawn on a grid of this many units to the em.
const EM: f64 = 1000.0;
const MOST_SHAPES: usize = 20_000;

/// In points, from the top left corner. `y` is the baseline.
#[derive(Debug, Clone)]
pub struct Glyph {
    pub text: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub size: f64,
    /// How thick a letter's strokes are, in ems. Bold fonts often do not say that they are.
    pub weight: Option<f64>,
    pub is_italic: bool,
}

#[derive(Clone, Copy, Default)]
struct Look {
    weight: Option<f64>,
    is_italic: bool,
}

#[derive(Default)]
pub struct Drawn {
    pub height: f64,
    /// In the order of drawing, which nearly always is the order of reading.
    pub glyphs: Vec<Glyph>,
    /// Thin horizontal lines, which may strike text out.
    pub rules: Vec<Rect>,
    /// Small round or square shapes: browsers draw their bullets.
    pub dots: Vec<Rect>,
    pub bytes: usize,
    /// Glyphs whose font does not say what they stand for.
    pub unknown: usize,
    /// How many glyphs were left out for running at each number of quarter turns.
    turned: [usize; 4],
    pub has_large_image: bool,
    pub is_broken: bool,
}

#[derive(Default)]
pub struct Reader<'a> {
    cache: InterpreterCache<'a>,
    looks: HashMap<GlyphIdentifier, Look>,
}

impl<'a> Reader<'a> {
    /// A page that lies on its side, or upside down, is turned until most of its text is level.
    pub fn read(&mut self, page: &'a Page<'a>) -> Drawn {
        let drawn = self.read_turned(page, 0);
        match (0..).zip(drawn.turned).max_by_key(|(_, count)| *count) {
            Some((quarters, count)) if count > drawn.glyphs.len() => {
                self.read_turned(page, quarters)
            }
            _ => drawn,
        }
    }

    fn read_turned(&mut self, page: &'a Page<'a>, quarters: u8) -> Drawn {
        let (width, height) = page.render_dimensions();
        let turn = Affine::rotate(-f64::from(quarters) * FRAC_PI_2);
        let turned = turn.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
        let area = turned.with_origin((0.0, 0.0));
        let settings =
            InterpreterSettings { render_content: RenderContent::all(), ..Default::default() };
        let upright = (turn * page.initial_transform(true).to_kurbo())
            .then_translate(-turned.origin().to_vec2());
        let mut context = Context::new(upright, area, &self.cache, page.xref(), settings);
        let is_broken = page.raw().contains_key("Contents") && page.page_stream().is_none();
        let mut canvas = Canvas {
            area,
            drawn: Drawn { height: area.y1, is_broken, ..Drawn::default() },
            looks: &mut self.looks,
            seen: HashSet::new(),
            marks: Vec::new(),
        };
        interpret_page(page, &mut context, &mut canvas);
        canvas.drawn
    }
}

struct Canvas<'a> {
    area: Rect,
    drawn: Drawn,
    looks: &'a mut HashMap<GlyphIdentifier, Look>,
    /// Text is drawn twice to outline or thicken it.
    seen: HashSet<(i64, i64, u32)>,
    marks: Vec<Mark>,
}

/// A marked stretch of the page.
enum Mark {
    Plain,
    /// A running header or footer that says it is one.
    Pagination,
    /// Its glyphs stand for this text. The first takes it.
    Replaced(String),
}

impl Canvas<'_> {
    fn add(&mut self, glyph: &font::Glyph, transform: Affine) {
        let [across, rise, slant, up, x, y] = transform.as_coeffs();
        let size = up.abs() * EM;
        // Slanted text is a watermark or the label of an axis.
        let is_level = across > 0.0 && rise.abs() < across * 0.1;
        let quarters = rise.atan2(across) / FRAC_PI_2;
        if !is_level
            && (quarters - quarters.round()).abs() < 0.05
            && let Some(count) = self.drawn.turned.get_mut((quarters.round() + 4.0) as usize % 4)
        {
            *count += 1;
        }
        let is_on_page = self.area.inflate(size, 0.0).contains((x, y)) && size > 0.5;
        let place = ((x / size * 20.0) as i64, (y / size * 20.0) as i64, glyph.char_code());
        if !is_level || !is_on_page || !self.seen.insert(place) {
            return;
        }
        let text = match (self.marks.last_mut(), glyph.as_unicode()) {
            (Some(Mark::Replaced(text)), _) => std::mem::take(text),
            (_, Some(BfString::Char(letter))) if letter != '\u{fffd}' => letter.into(),
            (_, Some(BfString::String(text))) => text,
            _ => {
                self.drawn.unknown += 1;
                String::new()
            }
        };
        let (advance, look) = match glyph {
            font::Glyph::Outline(outline) => (outline.advance_width(), self.look_of(outline)),
            font::Glyph::Type3(drawn) => (drawn.advance_width(), Look::default()),
        };
        let width = advance.map_or(EM / 2.0, f64::from) * across;
        let text = readable(&text);
        self.drawn.bytes += text.len().max(1);
        let weight = look.weight.filter(|_| text.starts_with(char::is_alphabetic));
        let is_italic = look.is_italic || slant.abs() > across * 0.15;
        self.drawn.glyphs.push(Glyph { text, x, y, width, size, weight, is_italic });
    }

    /// A stroke's area is its thickness times its length, and its outline is twice that length.
    fn look_of(&mut self, glyph: &OutlineGlyph) -> Look {
        *self.looks.entry(glyph.identifier()).or_insert_with(|| {
            let outline = glyph.outline();
            let weight = 2.0 * outline.area().abs() / outline.perimeter(5.0) / EM;
            Look {
                weight: weight.is_normal().then_some(weight),
                is_italic: glyph.font_data().is_some_and(|font| font.is_italic),
            }
        })
    }
}

/// Ligatures are spelled out. Word's bullets are symbols in the private range.
fn readable(text: &str) -> String {
    let mut readable = String::new();
    for letter in text.chars() {
        match letter {
            '\u{fb00}'..='\u{fb06}' => readable.extend(std::iter::once(letter).nfkc()),
            '\u{f020}'..='\u{f0ff}' | '\u{7f}' => readable.push('•'),
            '\u{2010}' | '\u{2011}' => readable.push('-'),
            '\u{200b}' | '\u{feff}' => {}
            _ if letter.is_whitespace() => readable.push(' '),
            _ if letter.is_control() => {}
            _ => readable.push(letter),
        }
    }
    readable
}

impl<'a> Device<'a> for Canvas<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let is_running = self.marks.iter().rev().take(8).any(|m| matches!(m, Mark::Pagination));
        if !is_running && self.drawn.bytes <= limits::DOCUMENT_BYTES {
            for glyph in run.glyphs() {
                self.add(glyph, props.transform * glyph.transform());
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        let bounds = props.transform.transform_rect_bbox(path.control_box());
        let (width, height) = (bounds.width(), bounds.height());
        let Drawn { rules, dots, .. } = &mut self.drawn;
        if height < 1.6 && width > 4.0 && rules.len() < MOST_SHAPES {
            rules.push(bounds);
        } else if (1.6..7.0).contains(&height)
            && (width - height).abs() < 1.0
            && dots.len() < MOST_SHAPES
        {
            dots.push(bounds);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let covered = props.transform.transform_rect_bbox(pixels).area();
        self.drawn.has_large_image |= covered * 2.0 > self.area.area();
    }

    fn begin_marked_content(&mut self, tag: &[u8], properties: Option<&Dict<'_>>) {
        let kind = properties.and_then(|all| all.get::<Name>("Type"));
        let actual = properties.and_then(|all| all.get::<object::String>("ActualText"));
        self.marks.push(match actual {
            _ if tag == b"Artifact" && kind.is_some_and(|kind| &*kind == b"Pagination") => {
                Mark::Pagination
            }
            // It heeds the mark with which UTF-16 starts.
            Some(text) => {
                Mark::Replaced(encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into())
            }
            None => Mark::Plain,
        });
    }

    fn end_marked_content(&mut self) {
        self.marks.pop();
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }

    fn pop_transparency_group(&mut self) {}
}
