//! Knuth's format for exact cover: a line of items, and then a line for each subset, or "option".

use std::collections::HashSet;

use super::source::{SourceLine, check_decoded, unwrap_fences};
use super::{Notes, Origin, Result, Source};
use crate::input::{TextError, quote};
use crate::schema::{ExactCover, Subset};

/// It starts a comment, separates the primary items from the secondary ones, and ends a bound.
const BAR: char = '|';

pub fn read(source: Source, notes: &mut Notes) -> Result<(ExactCover, Origin)> {
    let mut lines = source.into_lines()?;
    unwrap_fences(&mut lines, notes);
    let is_comment = |line: &mut SourceLine| line.text.trim_start().starts_with(BAR);
    lines.extract_if(.., is_comment).for_each(|line| line.skip("a comment", notes));
    lines.retain(|line| !line.is_blank());
    lines.iter().try_for_each(|line| check_decoded(line.number, &line.text))?;
    let (item_line, options) =
        lines.split_first().ok_or_else(|| TextError::new("the file has no line of items"))?;
    let used = options.iter().flat_map(|line| line.text.split_whitespace()).collect();
    let Items { primary, secondary, optional } = Items::read(item_line, &used)?;

    let secondary: Vec<_> = secondary.into_iter().chain(optional.iter().copied()).collect();
    let [is_primary, is_secondary, is_optional] = [&primary, &secondary, &optional]
        .map(|names| names.iter().copied().collect::<HashSet<_>>());
    let (mut subsets, mut row_lines) = (Vec::new(), Vec::new());
    for line in options {
        let items = line.text.split_whitespace();
        let uncoloured =
            |item: &'_ str| item.rsplit_once(':').map_or(item, |(name, _)| name).to_owned();
        let is_only_secondary = |item: &str| {
            !is_primary.contains(item)
                && (is_secondary.contains(item) || is_secondary.contains(&*uncoloured(item)))
        };
        if !items.clone().all(is_only_secondary) {
            subsets.push(Subset { items: items.map(str::to_owned).collect(), name: String::new() });
            row_lines.push(line.number);
        } else if items.clone().any(|item| is_optional.contains(item)) {
            return Err(line
                .error("the bound 0:1 is supported only if each option has an item without one"));
        } else {
            // Knuth's programs ignore it too.
            line.skip("an option with no primary item", notes);
        }
    }
    if !optional.is_empty() {
        notes.assume(item_line.number, "an item with the bound 0:1 is read as a secondary item");
    }
    let names = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
    let cover = ExactCover { primary: names(primary), secondary: names(secondary), subsets };
    Ok((cover, Origin { first_line: item_line.number, row_lines, is_message: false }))
}

#[derive(Default)]
struct Items<'a> {
    primary: Vec<&'a str>,
    secondary: Vec<&'a str>,
    /// The primary items that are covered at most once.
    optional: Vec<&'a str>,
}

impl<'a> Items<'a> {
    /// `used` has the words of the options. It tells the bound in `2|b` from an item named `2`.
    fn read(line: &'a SourceLine, used: &HashSet<&str>) -> Result<Self> {
        let (mut items, mut is_past_bar) = (Self::default(), false);
        for word in line.text.split_whitespace() {
            let bounded = word.split_once(BAR).filter(|(bound, name)| {
                is_bound(bound) && !name.is_empty() && !used.contains(bound) && !is_past_bar
            });
            match bounded {
                Some(("1" | "1:1", name)) => items.primary.push(name),
                Some(("0:1", name)) => items.optional.push(name),
                Some(_) => {
                    let cause = "has a bound that is not supported: only 1 and 0:1 are";
                    return Err(line.error(format!("the item {} {cause}", quote(word))));
                }
                None => {
                    for (index, name) in word.split(BAR).enumerate() {
                        if index > 0 && std::mem::replace(&mut is_past_bar, true) {
                            let cause =
                                "the items have a second \"|\", or a bound on a secondary item";
                            return Err(line.error(cause));
                        }
                        let list =
                            if is_past_bar { &mut items.secondary } else { &mut items.primary };
                        list.extend(Some(name).filter(|name| !name.is_empty()));
                    }
                }
            }
        }
        Ok(items)
    }
}

/// Recognises the `2` or `0:1` of Knuth's DLX3.
fn is_bound(text: &str) -> bool {
    text.splitn(2, ':').all(|number| number.parse::<u64>().is_ok())
}

#[cfg(test)]
mod tests {
    use crate::formats::testing::*;

    #[test]
    fn bounds_and_useless_options_give_the_plain_problem() {
        let plain = read("exact-cover", "a 2 | x\na\n2 x:1").text();
        let files = [
            "a 2|x\na\n2 x:1",
            "1|a 1:1|2 0:1|x\na\n2 x:1",
            "a 2 | x\n| Comment\na\nx\nx:1\n2 x:1",
        ];
        assert_reads("exact-cover", &files.map(|file| (file, &*plain)));
        read("exact-cover", files[2])
            .assert_noted("line 5: skipped as an option with no primary item");
    }

    #[test]
    fn other_bounds_are_refused() {
        read("exact-cover", "a 2|b\na b").assert_refused("line 1: the item \"2|b\" has a bound");
        read("exact-cover", "a | 0:1|b\na b").assert_refused("line 1: the items have a second");
        read("exact-cover", "a 0:1|b\na\nb").assert_refused("line 3: the bound 0:1");
    }
}
