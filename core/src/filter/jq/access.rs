//! Reading and changing the parts of a value, as jq does.

use std::ops::Range;

use jaq_core::path::Opt;
use jaq_core::{ValT, ValX, val};

use super::{Error, Outcome, Value, number};

/// jq's own limit on how far an assignment may extend an array.
const MAX_INDEX: usize = 1 << 29;

impl ValT for Value {
    fn from_num(text: &str) -> Outcome {
        number::parse(text).ok_or_else(|| Error::str(format_args!("{text} is not a number")))
    }

    fn from_map<I: IntoIterator<Item = (Self, Self)>>(members: I) -> Outcome {
        let checked = members.into_iter().map(|(key, value)| match key {
            Self::String(key) => Ok((key, value)),
            _ => Err(Error::str(format_args!("Cannot use {key} as object key"))),
        });
        Ok(Self::object(checked.collect::<Outcome<Vec<_>>>()?))
    }

    fn key_values(self) -> Box<dyn Iterator<Item = Outcome<(Self, Self)>>> {
        match self {
            Self::Array(array) => {
                Box::new(array.into_items().enumerate().map(|(i, v)| Ok((i.into(), v))))
            }
            Self::Object(object) => {
                Box::new(object.into_members().into_iter().map(|(k, v)| Ok((Self::String(k), v))))
            }
            _ => Box::new(std::iter::once(Err(self.cannot_iterate()))),
        }
    }

    fn values(self) -> Box<dyn Iterator<Item = Outcome>> {
        match self {
            Self::Array(array) => Box::new(array.into_items().map(Ok)),
            Self::Object(object) => {
                Box::new(object.into_members().into_iter().map(|(_, value)| Ok(value)))
            }
            _ => Box::new(std::iter::once(Err(self.cannot_iterate()))),
        }
    }

    fn index(self, index: &Self) -> Outcome {
        match (&self, index) {
            (Self::Object(object), Self::String(key)) => Ok(object.get(key).unwrap_or_default()),
            (Self::Array(array), Self::Number(_) | Self::Literal(_)) => {
                let at = position(index, array.len()).filter(|&at| at < array.len());
                Ok(at.and_then(|at| array.slice(at..at + 1).pop()).unwrap_or_default())
            }
            (
                Self::Null,
                Self::String(_) | Self::Number(_) | Self::Literal(_) | Self::Object(_),
            ) => Ok(Self::Null),
            (Self::Array(_) | Self::String(_), Self::Object(ends)) if ends.get("end").is_some() => {
                self.range(ends.get("start").as_ref()..ends.get("end").as_ref())
            }
            (Self::Array(array), Self::Array(run)) => {
                let windows = array.items().windows(run.len().max(1)).enumerate();
                Ok(windows
                    .filter(|(_, window)| window == run.items())
                    .map(|(at, _)| at.into())
                    .collect())
            }
            _ => Err(self.cannot_index(index)),
        }
    }

    fn range(self, range: val::Range<&Self>) -> Outcome {
        match &self {
            Self::Null => Ok(Self::Null),
            Self::Array(array) => {
                Ok(array.slice(bounds(range, array.len())?).into_iter().collect())
            }
            Self::String(text) => {
                let range = bounds(range, text.chars().count())?;
                Ok(String::from_iter(text.chars().skip(range.start).take(range.len())).into())
            }
            _ => Err(self.cannot_index(&(None..None).into())),
        }
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        opt: Opt,
        change: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        match self {
            Self::Array(array) => {
                array.into_items().filter_map(|item| change(item).next()).collect()
            }
            Self::Object(object) => {
                let members = object.into_members().into_iter();
                let changed = members.filter_map(|(k, v)| Some(change(v).next()?.map(|v| (k, v))));
                Ok(Self::object(changed.collect::<Result<Vec<_>, _>>()?))
            }
            _ => opt.fail(self, |value| value.cannot_iterate().into()),
        }
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a, Self>>>(
        mut self,
        index: &Self,
        opt: Opt,
        change: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        match (&mut self, index) {
            (Self::Null, Self::String(_) | Self::Number(_) | Self::Literal(_)) => {
                let Some(new) = change(Self::Null).next().transpose()? else { return Ok(self) };
                let empty = match index {
                    Self::String(_) => Self::Object(Default::default()),
                    _ => Self::from_iter([]),
                };
                return Ok(empty.with(std::slice::from_ref(index), &new)?);
            }
            (Self::Null | Self::Array(_), Self::Object(ends)) => {
                return self.map_range(
                    ends.get("start").as_ref()..ends.get("end").as_ref(),
                    opt,
                    change,
                );
            }
            (Self::Object(object), Self::String(key)) => {
                let members = object.members_mut();
                let value = members.entry(key.clone());
                match change(std::mem::take(value)).next().transpose()? {
                    Some(new) => *value = new,
                    None => members.retain(|other| *other != **key),
                }
            }
            (Self::Array(array), Self::Number(_) | Self::Literal(_)) => {
                let items = array.items_mut();
                let at = position(index, items.len()).filter(|&at| at < MAX_INDEX);
                let at = at.ok_or_else(|| Error::str("Out of bounds array index"))?;
                let old = items.get_mut(at).map(std::mem::take).unwrap_or_default();
                match change(old).next().transpose()? {
                    Some(new) => {
                        items.resize(items.len().max(at + 1), Self::Null);
                        items[at] = new;
                    }
                    None if at < items.len() => drop(items.remove(at)),
                    None => {}
                }
            }
            _ => return opt.fail(self, |value| value.cannot_index(index).into()),
        }
        Ok(self)
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a, Self>>>(
        mut self,
        range: val::Range<&Self>,
        opt: Opt,
        change: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        let items = match &mut self {
            Self::Null => return Self::from_iter([]).map_range(range, opt, change),
            Self::Array(array) => array.items_mut(),
            _ => return opt.fail(self, |value| value.error("has no slice to update").into()),
        };
        let range = bounds(range, items.len())?;
        let new = change(items[range.clone()].iter().cloned().collect()).next().transpose()?;
        let new = new.as_ref().map_or(Ok(&[][..]), |new| new.elements("cannot replace a slice"))?;
        items.splice(range, new.iter().cloned());
        Ok(self)
    }

    fn as_bool(&self) -> bool {
        !matches!(self, Self::Null | Self::Bool(false))
    }

    fn into_string(self) -> Self {
        if let Self::String(_) = self { self } else { super::print::canonical(&self).into() }
    }
}

impl Value {
    fn cannot_iterate(&self) -> Error {
        Error::str(format_args!("Cannot iterate over {self}"))
    }

    fn cannot_index(&self, index: &Self) -> Error {
        Error::str(format_args!("Cannot index {} with {index}", self.kind()))
    }

    /// The value at `path`.
    pub fn at(self, path: &[Self]) -> Outcome {
        path.iter().try_fold(self, Self::index)
    }

    /// Puts `new` at `path`, making the containers that are missing.
    pub fn with(self, path: &[Self], new: &Self) -> Outcome {
        let Some((index, rest)) = path.split_first() else { return Ok(new.clone()) };
        let change = |part: Self| std::iter::once(part.with(rest, new).map_err(Into::into));
        let changed = self.map_index(index, Opt::Essential, change);
        changed.map_err(|error| error.get_err().ok().expect("setting a part raises only errors"))
    }

    /// Removes what is at each of `paths`, all of which speak of the value as it is now.
    pub fn without(mut self, paths: &[&[Self]]) -> Outcome {
        if paths.iter().any(|path| path.is_empty()) {
            return Ok(Self::Null);
        }
        let (here, mut deeper): (Vec<&[Self]>, Vec<_>) =
            paths.iter().partition(|path| path.len() == 1);
        deeper.sort_by(|a, b| a[0].cmp(&b[0]));
        for group in deeper.chunk_by(|a, b| a[0] == b[0]) {
            let (index, rests) =
                (&group[0][..1], Vec::from_iter(group.iter().map(|path| &path[1..])));
            match self.clone().at(index)? {
                Self::Null => {}
                part => self = self.with(index, &part.without(&rests)?)?,
            }
        }
        let mut indexes = here.iter().map(|path| &path[0]);
        let refuse = |index: &Self| index.error("cannot be deleted from this value");
        match &mut self {
            Self::Object(object) => {
                let keys = indexes.map(|key| key.as_str().ok_or_else(|| refuse(key)));
                let keys: std::collections::BTreeSet<&str> = keys.collect::<Outcome<_>>()?;
                object.members_mut().retain(|key| !keys.contains(key));
            }
            Self::Array(array) => {
                let mut kept = vec![true; array.len()];
                for index in indexes {
                    let len = kept.len();
                    let range = match index {
                        Self::Number(_) | Self::Literal(_) => {
                            position(index, len).map_or(0..0, |at| at..at.saturating_add(1))
                        }
                        Self::Object(o) => {
                            bounds(o.get("start").as_ref()..o.get("end").as_ref(), len)?
                        }
                        _ => return Err(refuse(index)),
                    };
                    kept.get_mut(range).unwrap_or_default().fill(false);
                }
                let mut kept = kept.into_iter();
                array.items_mut().retain(|_| kept.next() == Some(true));
            }
            Self::Null => {}
            _ => return indexes.next().map_or(Ok(self), |index| Err(refuse(index))),
        }
        Ok(self)
    }
}

/// Where an index points, counting from the end if it is negative.
fn position(index: &Value, len: usize) -> Option<usize> {
    let at = index.as_number()?.trunc();
    let at = if at < 0.0 { at + len as f64 } else { at };
    (at >= 0.0).then_some(at as usize)
}

fn bounds(range: val::Range<&Value>, len: usize) -> Outcome<Range<usize>> {
    let end = |end: Option<&Value>, default: usize| match end {
        None | Some(Value::Null) => Ok(default as f64),
        Some(end) => {
            let at = end.as_number().ok_or_else(|| end.error("cannot be the end of a slice"))?;
            Ok::<_, Error>(if at < 0.0 { at + len as f64 } else { at }.clamp(0.0, len as f64))
        }
    };
    let start = end(range.start, 0)? as usize;
    Ok(start..start.max(end(range.end, len)?.ceil() as usize))
}
