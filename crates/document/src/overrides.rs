//! `--set KEY=VALUE`.

use std::rc::Rc;

use tourmeet_core::{find_member, names};

use crate::Problem;
use crate::{DEEPEST_NESTING, Entry, Location, Node, Value};

impl Node {
    /// A step into a list is a position from 0, an item's name, or `*`. An empty value unsets.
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
                // The entry moves to the end, where it wins over one under another of its names.
                let mut entry = found.map(|at| entries.remove(at)).unwrap_or_else(|| {
                    let node = Node { value: Value::Null, spot: value.spot.clone() };
                    Entry { key: (*step).into(), key_spot: value.spot.clone(), node }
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
            let entry = Entry { key: key.into(), key_spot: self.spot.clone(), node: self.clone() };
            self.value = Value::Map(Rc::new(vec![entry]));
        }
    }

    fn name(&self) -> &str {
        let Value::Map(entries) = &self.value else { return "" };
        match entries.iter().find(|e| names::squash(&e.key) == "name").map(|e| &e.node.value) {
            Some(Value::Text(name)) => name,
            _ => "",
        }
    }

    pub fn placed_at(mut self, spot: &Location) -> Self {
        self.spot = spot.clone();
        self.value = match self.value {
            Value::List(items) => {
                let items = Rc::unwrap_or_clone(items).into_iter();
                Value::List(Rc::new(items.map(|item| item.placed_at(spot)).collect()))
            }
            Value::Map(entries) => {
                let placed = |Entry { key, node, .. }| Entry {
                    key,
                    key_spot: spot.clone(),
                    node: node.placed_at(spot),
                };
                Value::Map(Rc::new(Rc::unwrap_or_clone(entries).into_iter().map(placed).collect()))
            }
            scalar => scalar,
        };
        self
    }
}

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

/// Plain text, unless it is a quoted string, a list or a table as TOML or YAML would write it.
fn flag_value(text: &str, spot: &Location) -> Node {
    let as_toml = || match super::toml::parse(&format!("value = {text}")).ok()?.value {
        Value::Map(entries) => entries.last().map(|entry| entry.node.clone()),
        _ => None,
    };
    let structured = text.starts_with(['[', '{', '"']);
    let parsed = structured.then(|| as_toml().or_else(|| super::yaml::parse(text).ok())).flatten();
    let value = if matches!(text, "" | "null") { Value::Null } else { Value::Text(text.into()) };
    parsed.unwrap_or(Node { value, spot: spot.clone() }).placed_at(spot)
}
