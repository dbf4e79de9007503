//! Changes values in a tree, for `--set KEY=VALUE` and for the factors of an experiment.

use std::rc::Rc;

use tourmeet_core::{find_member, names};

use crate::limits::DEEPEST_NESTING;
use crate::problem::Problem;
use crate::tree::{Entry, Location, Node, Value};

impl Node {
    /// Applies an `assignment` such as `settings.turn_rule=inviting`. In its path, an item of a
    /// list is named by its position from 0, by its `name`, or by `*` for every item. An empty
    /// value unsets the key.
    pub fn set(&mut self, assignment: &str) -> Result<(), Problem> {
        let flag: Rc<str> = format!("--set {assignment}").into();
        let how = "must look like settings.turn_rule=inviting";
        let (path, value) = assignment.split_once('=').ok_or_else(|| Problem::of(&flag, how))?;
        let steps: Vec<&str> = steps(path).collect();
        if !(1..=DEEPEST_NESTING).contains(&steps.len()) {
            return Err(Problem::of(&flag, how));
        }
        let value = flag_value(value.trim(), &Location::Flag(flag.clone()));
        self.set_at(&steps, &value).map_err(|why| Problem::of(&flag, why))
    }

    /// Puts `value` at the path `steps`, and creates any tables that are missing on the way.
    pub fn set_at(&mut self, steps: &[&str], value: &Node) -> Result<(), String> {
        let Some((step, rest)) = steps.split_first() else {
            *self = value.clone();
            return Ok(());
        };
        match &mut self.value {
            Value::List(items) if *step == "*" => {
                Rc::make_mut(items).iter_mut().try_for_each(|item| item.set_at(rest, value))
            }
            Value::List(items) => {
                let position = position_in(items, step)?;
                Rc::make_mut(items)[position].set_at(rest, value)
            }
            Value::Map(entries) => {
                let entries = Rc::make_mut(entries);
                let wanted = names::squash(step);
                let found = entries.iter().position(|entry| names::squash(&entry.key) == wanted);
                // A key may have several names. The entry moves to the end, because the reader
                // takes the last of them.
                let mut entry = found.map(|at| entries.remove(at)).unwrap_or_else(|| {
                    let node = Node { value: Value::Null, location: value.location.clone() };
                    Entry { key: (*step).into(), key_location: value.location.clone(), node }
                });
                if wanted == "constraints" && !rest.is_empty() {
                    entry.node.nest_under("unchecked");
                }
                let result = entry.node.set_at(rest, value);
                entries.push(entry);
                result
            }
            Value::Text(_) => {
                // A rule's bare name becomes the `name` of a table, beside the new option.
                self.nest_under("name");
                self.set_at(steps, value)
            }
            Value::Null => {
                self.value = Value::Map(Rc::default());
                self.set_at(steps, value)
            }
        }
    }

    /// Turns text or a list into a table that has it under `key`, so that it can take more keys.
    fn nest_under(&mut self, key: &str) {
        if matches!(self.value, Value::Text(_) | Value::List(_)) {
            let entry =
                Entry { key: key.into(), key_location: self.location.clone(), node: self.clone() };
            self.value = Value::Map(Rc::new(vec![entry]));
        }
    }

    fn name(&self) -> &str {
        let Value::Map(entries) = &self.value else { return "" };
        match entries.iter().find(|e| names::squash(&e.key) == "name").map(|e| &e.node.value) {
            Some(Value::Text(name)) => name,
            Some(Value::Null | Value::List(_) | Value::Map(_)) | None => "",
        }
    }

    /// Gives this node, and everything below it, the one `location`.
    pub fn placed_at(mut self, location: &Location) -> Self {
        self.location = location.clone();
        self.value = match self.value {
            Value::List(items) => {
                let items = Rc::unwrap_or_clone(items).into_iter();
                Value::List(Rc::new(items.map(|item| item.placed_at(location)).collect()))
            }
            Value::Map(entries) => {
                let placed = |Entry { key, node, .. }| Entry {
                    key,
                    key_location: location.clone(),
                    node: node.placed_at(location),
                };
                Value::Map(Rc::new(Rc::unwrap_or_clone(entries).into_iter().map(placed).collect()))
            }
            scalar @ (Value::Null | Value::Text(_)) => scalar,
        };
        self
    }
}

/// Splits a path such as `participants[0].name` into its keys and positions.
pub fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).map(str::trim).filter(|step| !step.is_empty())
}

fn position_in(items: &[Node], step: &str) -> Result<usize, String> {
    match step.parse::<usize>() {
        Ok(position) if position < items.len() => Ok(position),
        Ok(_) => Err(format!("the list has {}, counted from 0", names::count(items.len(), "item"))),
        Err(_) => {
            find_member(step, items.iter().map(Node::name)).map(|s| s.index()).map_err(|e| e.0)
        }
    }
}

/// Reads a flag's value. It is plain text, unless it is a quoted string, a list or a table as TOML
/// or YAML would write it.
fn flag_value(text: &str, location: &Location) -> Node {
    let as_toml = || match crate::toml::parse(&format!("value = {text}")).ok()?.value {
        Value::Map(entries) => entries.last().map(|entry| entry.node.clone()),
        Value::Null | Value::Text(_) | Value::List(_) => None,
    };
    let structured = text.starts_with(['[', '{', '"']);
    let parsed = structured.then(|| as_toml().or_else(|| crate::yaml::parse(text).ok())).flatten();
    let value = if matches!(text, "" | "null") { Value::Null } else { Value::Text(text.into()) };
    parsed.unwrap_or(Node { value, location: location.clone() }).placed_at(location)
}
