//! The drawing of one puzzle. Its unit is the side of a cell.

use crate::cli::outline::Groups;
use crate::cli::terminal::escape_controls;
use crate::schema::Cell;

pub const INK: &str = "black";
/// The colour of what an answer adds.
pub const ANSWER_INK: &str = "#1a56b0";
pub const THIN: f64 = 0.02;
pub const THICK: f64 = 0.07;

/// Text is laid out at this multiple of its size and scaled down, because browsers round tiny fonts.
const FONT_SCALE: f64 = 100.0;

/// An x and a y.
pub type Point = (f64, f64);

pub struct Figure {
    pub width: f64,
    pub height: f64,
    pub elements: String,
}

pub fn centre(cell: &Cell) -> Point {
    (f64::from(cell.column) + 0.5, f64::from(cell.row) + 0.5)
}

/// The centre of the cell at `index`, counted row by row.
pub fn centre_of_index(index: usize, columns: usize) -> Point {
    ((index % columns) as f64 + 0.5, (index / columns) as f64 + 0.5)
}

impl Figure {
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { width: columns as f64, height: rows as f64, elements: String::new() }
    }

    /// Text that is centred on a point.
    pub fn label(&mut self, (x, y): Point, size: f64, colour: &str, text: &str) {
        self.text((x, y), size, &format!("text-anchor=\"middle\" fill=\"{colour}\""), text);
    }

    /// Text that starts at a point.
    pub fn caption(&mut self, start: Point, size: f64, text: &str) {
        self.text(start, size, &format!("fill=\"{INK}\""), text);
    }

    fn text(&mut self, (x, y): Point, size: f64, attributes: &str, text: &str) {
        let [x, y, size] = [x, y + 0.35 * size, size].map(|length| length * FONT_SCALE);
        // XML allows neither control characters nor these two.
        let text = escape_controls(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
        self.elements += &format!(
            "<text transform=\"scale({})\" x=\"{x:.0}\" y=\"{y:.0}\" font-size=\"{size:.0}\" \
             {attributes}>{}</text>\n",
            1.0 / FONT_SCALE,
            html_escape::encode_text(&text)
        );
    }

    pub fn fill_cell(&mut self, (x, y): Point, colour: &str) {
        let (x, y) = (x - 0.5, y - 0.5);
        self.elements +=
            &format!("<rect x=\"{x}\" y=\"{y}\" width=\"1\" height=\"1\" fill=\"{colour}\"/>\n");
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, fill: &str, stroke: &str) {
        self.elements += &format!(
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\" stroke=\"{stroke}\" \
             stroke-width=\"{THIN}\"/>\n"
        );
    }

    /// A line through the points.
    pub fn polyline(&mut self, points: impl IntoIterator<Item = Point>, width: f64, colour: &str) {
        let points: Vec<_> = points.into_iter().collect();
        // A line of one point is drawn only if it has a segment.
        let points = points.first().into_iter().chain(&points);
        let data: Vec<_> = points.map(|(x, y)| format!("{x:.2} {y:.2}")).collect();
        self.path(&format!("M{}", data.join("L")), width, &format!("stroke=\"{colour}\""));
    }

    /// Separate straight lines in black.
    pub fn segments(&mut self, segments: impl IntoIterator<Item = [Point; 2]>, width: f64) {
        self.path(&segment_data(segments), width, &format!("stroke=\"{INK}\""));
    }

    pub fn dashed_segments(&mut self, segments: impl IntoIterator<Item = [Point; 2]>) {
        let style = format!("stroke=\"{INK}\" stroke-dasharray=\"0.06 0.06\"");
        self.path(&segment_data(segments), THIN, &style);
    }

    fn path(&mut self, data: &str, width: f64, style: &str) {
        self.elements += &format!(
            "<path d=\"{data}\" fill=\"none\" {style} stroke-width=\"{width}\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\"/>\n"
        );
    }

    /// Thin lines between all cells, and thick ones around the groups.
    pub fn rule(&mut self, groups: &Groups) {
        let (mut thin, mut thick) = (Vec::new(), Vec::new());
        for (line, along) in (0..=groups.side).flat_map(|a| (0..groups.side).map(move |b| (a, b))) {
            let (at, from, to) = (line as f64, along as f64, along as f64 + 1.0);
            let across = (groups.has_border_above(line, along), [(from, at), (to, at)]);
            let down = (groups.has_border_left(along, line), [(at, from), (at, to)]);
            for (is_border, segment) in [across, down] {
                if is_border { &mut thick } else { &mut thin }.push(segment);
            }
        }
        self.segments(thin, THIN);
        self.segments(thick, THICK);
    }
}

fn segment_data(segments: impl IntoIterator<Item = [Point; 2]>) -> String {
    let round = |length: f64| (length * 100.0).round() / 100.0;
    let point = |(x, y)| format!("{} {}", round(x), round(y));
    segments.into_iter().map(|[from, to]| format!("M{}L{}", point(from), point(to))).collect()
}
