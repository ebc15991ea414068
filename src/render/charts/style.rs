//! Colours, markers and dashes. Whatever differs by colour differs by one of the others too.

use crate::render::picture::{Anchor, Colour, Pen, Picture, Spot};

/// From the palettes of Okabe and Ito and of Tol, which colour-blind readers can tell apart.
pub const COLOURS: [Colour; 8] = [
    Colour([0, 114, 178]),
    Colour([213, 94, 0]),
    Colour([0, 158, 115]),
    Colour([204, 121, 167]),
    Colour([230, 159, 0]),
    Colour([86, 180, 233]),
    Colour([51, 34, 136]),
    Colour([136, 34, 85]),
];
pub const GUIDE: Pen = Pen { colour: Colour::GREY, width: 1.0, dashes: &[2.0, 3.0] };
pub const BAR: Pen = Pen::solid(Colour::INK, 1.7);
pub const GRID: Pen = Pen::solid(Colour::FAINT, 1.0);
/// What a hollow marker means, and a bar.
pub const NO_INTERVAL: &str = "hollow: no interval";

const DASHES: [&[f64]; 4] = [&[], &[7.0, 4.0], &[2.0, 2.5], &[9.0, 3.0, 2.0, 3.0]];
const SERIES_FORMS: [Form; 5] = [Form::Disc, Form::Square, Form::Up, Form::Down, Form::Hourglass];

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Disc,
    Square,
    Up,
    Down,
    Hourglass,
    /// Only for published values.
    Diamond,
}

#[derive(Clone, Copy)]
pub struct Marker {
    pub form: Form,
    pub colour: Colour,
    pub radius: f64,
    pub is_hollow: bool,
}

impl Marker {
    pub const PLAIN: Self =
        Self { form: Form::Disc, colour: Colour::INK, radius: 3.6, is_hollow: false };
    pub const HOLLOW: Self = Self { is_hollow: true, radius: 4.2, ..Self::PLAIN };
    pub const PUBLISHED: Self = Self { form: Form::Diamond, radius: 6.0, ..Self::HOLLOW };

    pub fn of_series(index: usize) -> Self {
        let form = SERIES_FORMS[index % SERIES_FORMS.len()];
        Self { form, colour: COLOURS[index % COLOURS.len()], ..Self::PLAIN }
    }

    pub fn draw(self, picture: &mut Picture, (x, y): Spot) {
        let Self { form, colour, radius, is_hollow } = self;
        let corners: &[Spot] = match form {
            Form::Disc => {
                picture.disc((x, y), radius + 0.3, colour);
                return if is_hollow {
                    picture.disc((x, y), radius - 0.9, Colour::WHITE)
                };
            }
            Form::Square => &[(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
            Form::Up => &[(0.0, -1.2), (1.1, 0.8), (-1.1, 0.8)],
            Form::Down => &[(0.0, 1.2), (1.1, -0.8), (-1.1, -0.8)],
            Form::Hourglass => &[(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)],
            Form::Diamond => &[(-1.2, 0.0), (0.0, -1.2), (1.2, 0.0), (0.0, 1.2)],
        };
        let corners = corners.iter().map(|(across, down)| (x + radius * across, y + radius * down));
        picture.polygon(corners.clone(), if is_hollow { Colour::WHITE } else { colour });
        picture.line(corners.clone().chain(corners.take(2)), Pen::solid(colour, 1.2));
    }
}

pub fn pen_of_series(index: usize) -> Pen {
    Pen { colour: COLOURS[index % COLOURS.len()], width: 1.7, dashes: DASHES[index % DASHES.len()] }
}

/// What stands beside a name in the legend.
#[derive(Clone, Copy)]
pub enum Symbol {
    Marker(Marker),
    Line(Pen, Option<Marker>),
    /// A marker on an upright bar.
    Bar(Marker),
    Patch(Colour, Option<Marker>),
    /// A threshold, with an arrow to the side that must be reached: 1 for above and -1 for below.
    Threshold(f64),
    Letters(&'static str),
}

impl Symbol {
    pub const WIDTH: f64 = 28.0;

    pub fn draw(self, picture: &mut Picture, (x, y): Spot) {
        let reach = Self::WIDTH / 2.0;
        let marker = match self {
            Self::Marker(marker) => Some(marker),
            Self::Line(pen, marker) => {
                picture.line([(x - reach, y), (x + reach, y)], pen);
                marker
            }
            Self::Bar(marker) => {
                picture.line([(x, y - 8.0), (x, y + 8.0)], Pen::solid(marker.colour, 1.2));
                Some(marker)
            }
            Self::Patch(colour, marker) => {
                picture.rectangle((x - reach, y - 7.0), (x + reach, y + 7.0), colour);
                marker
            }
            Self::Letters(letters) => {
                picture.write(letters, (x + reach, y), Anchor::End);
                None
            }
            Self::Threshold(side) => {
                let pen = Pen::solid(COLOURS[1], 1.6);
                picture.line([(x, y - 8.0), (x, y + 8.0)], pen);
                let (barbs, tip) = (x + 5.0 * side, x + 9.0 * side);
                picture.line([(x, y), (tip, y)], pen);
                picture.line([(barbs, y - 3.5), (tip, y), (barbs, y + 3.5)], pen);
                None
            }
        };
        marker.into_iter().for_each(|marker| marker.draw(picture, (x, y)));
    }
}
