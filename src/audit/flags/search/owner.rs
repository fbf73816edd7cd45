//! Whose setting it is. The first step that finds a name decides.

use super::lines::Lines;
use super::names::Named;
use super::notation::{Notation, Spelled, is_label_key};

const PARENTS_ASKED: usize = 3;

/// How many lines of a command, or of a container, are asked.
const REACH: usize = 200;

/// What looked like a setting stands where no argument does.
pub(super) struct NoArgument;

pub(super) fn of(
    lines: &Lines,
    place: usize,
    setting: &Spelled,
    by_file_name: Option<Named>,
) -> Result<Option<Named>, NoArgument> {
    if let Some(named) = on_its_line(lines, place, setting).or_else(|| in_its_command(lines, place))
    {
        return Ok(Some(named));
    }
    let parents = parents(lines, place);
    if setting.spelling == Notation::Undashed && !is_among_arguments(lines, place, &parents) {
        return Err(NoArgument);
    }
    // Whatever stands above a container says nothing of the program in it.
    let mut holders = [place].into_iter().chain(lines[place].parent);
    if let Some(list) = holders.find(|&holder| ["args", "command"].contains(&lines[holder].key())) {
        let by_container = *lines[list].container.get_or_init(|| of_container(lines, list));
        return Ok(by_container);
    }
    Ok(parents.into_iter().find_map(|parent| lines.last_name_on(parent)).or(by_file_name))
}

/// The last name before it, or else one after it that is not in its value.
fn on_its_line(lines: &Lines, place: usize, setting: &Spelled) -> Option<Named> {
    let names = lines.names_on(place);
    let (before, after) = names.split_at(names.partition_point(|name| name.at < setting.at));
    let is_its_own_key = lines[place].key() == &*setting.term.name || lines[place].key() == "value";
    before.last().or(after.first().filter(|_| !is_its_own_key)).map(|name| name.named)
}

fn in_its_command(lines: &Lines, place: usize) -> Option<Named> {
    let above =
        std::iter::successors(lines[place].goes_on_from, |&above| lines[above].goes_on_from);
    above.take(REACH).find_map(|above| lines.last_name_on(above))
}

/// The nearest first. The `value` of a JSON patch is told by its `path`.
fn parents(lines: &Lines, place: usize) -> Vec<usize> {
    let path_of = |value: usize| {
        let is_path =
            |above: &usize| lines[value].key() == "value" && lines[*above].key() == "path";
        (value.saturating_sub(2)..value).rfind(is_path)
    };
    let parents =
        lines.parents_of(place).take(PARENTS_ASKED).map(|parent| path_of(parent).unwrap_or(parent));
    path_of(place).into_iter().chain(parents).collect()
}

/// Its own key, its parent's or its grandparent's must be one that holds arguments.
fn is_among_arguments(lines: &Lines, place: usize, parents: &[usize]) -> bool {
    let holds_arguments = |&holder: &usize| match lines[holder].key() {
        "path" => lines.vocabulary.is_argument_key(
            lines[holder].content.trim_end_matches(['/', '-', '0', '"', '\'', ',', ' ']),
        ),
        key => lines.vocabulary.is_argument_key(key),
    };
    let is_label =
        parents.first().is_some_and(|&parent| is_label_key(lines.vocabulary, lines[parent].key()));
    !is_label && [place].iter().chain(parents.iter().take(2)).any(holds_arguments)
}

/// What the `image`, `name` and `command` beside a container's list name: the nearest above first,
/// then below. Another program outweighs a component, as a CCM's container may have any name.
fn of_container(lines: &Lines, list: usize) -> Option<Named> {
    let column = lines[list].column();
    let is_structure = |place: &usize| !lines[*place].is_passed_over;
    let first = (0..=list)
        .rev()
        .take(REACH)
        .filter(is_structure)
        .take_while(|&above| lines[above].column() >= column);
    let mut above = Vec::new();
    for place in first {
        above.push(place);
        if lines[place].is_item && lines[place].depth() < 2 * column {
            break;
        }
    }
    let below = (list + 1..lines.len()).take(REACH).filter(is_structure);
    let below = below
        .take_while(|&below| lines[below].depth() >= 2 * column && lines[below].content != "---");

    let is_field = |place: usize| {
        lines[place].column() == column
            && ["image", "name", "command"].contains(&lines[place].key())
    };
    let is_asked = |&place: &usize| {
        is_field(place)
            || lines[place]
                .parent
                .is_some_and(|parent| is_field(parent) && lines[parent].key() != "name")
    };
    let named: Vec<_> = above
        .into_iter()
        .chain(below)
        .filter(is_asked)
        .filter_map(|place| lines.last_name_on(place))
        .collect();
    named.iter().find(|named| **named == Named::OtherProgram).or(named.first()).copied()
}
