//! Dates, as loosely as the C library takes them for jq: any field may be missing or out of range.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::{Offset, TimeZone};

use super::{Error, Outcome, Value};

/// The year, the month from 0, the day from 1, the hour, the minute and the second.
type Fields = [i64; 6];

fn timestamp([year, month, day, hour, minute, second]: Fields) -> Option<Timestamp> {
    let year = (year + month.div_euclid(12)).try_into().ok()?;
    let first = Date::new(year, month.rem_euclid(12) as i8 + 1, 1).ok()?;
    let start = Offset::UTC.to_timestamp(first.into()).ok()?.as_second();
    Timestamp::from_second(start + (((day - 1) * 24 + hour) * 60 + minute) * 60 + second).ok()
}

fn of_array(time: &Value) -> Outcome<Timestamp> {
    let complaint = "is not a time as gmtime and strptime give it";
    let mut fields = Fields::default();
    for (field, item) in fields.iter_mut().zip(time.elements(complaint)?) {
        *field = (item.as_number().ok_or_else(|| time.error(complaint))? as i32).into();
    }
    timestamp(fields).ok_or_else(|| time.error("is past the year 9999"))
}

pub fn mktime(time: &Value) -> Outcome {
    Ok((of_array(time)?.as_second() as f64).into())
}

pub fn strftime(time: Value, format: Value) -> Outcome {
    let time = match time.as_number() {
        Some(seconds) => Timestamp::from_second(seconds.floor() as i64)
            .map_err(|_| time.error("is past the year 9999; divide milliseconds by 1000"))?,
        None => of_array(&time)?,
    };
    let config = Config::new().custom(PosixCustom::new()).lenient(true);
    let time = BrokenDownTime::from(&time.to_zoned(TimeZone::UTC));
    Ok(time.to_string_with_config(&config, format.text()?).map_err(Error::str)?.into())
}

pub fn strptime(date: Value, format: Value) -> Outcome {
    let mismatch = || date.error(&format!("does not match the format {format}"));
    let (fields, rest) = read(date.text()?, format.text()?).ok_or_else(mismatch)?;
    let day = Offset::UTC.to_datetime(timestamp(fields).ok_or_else(mismatch)?);
    let days = [day.weekday().to_sunday_zero_offset().into(), i64::from(day.day_of_year()) - 1];
    let numbers = fields.into_iter().chain(days).map(|field| Value::Number(field as f64));
    Ok(numbers.chain((!rest.is_empty()).then(|| rest.into())).collect())
}

/// The fields in `text`, and the words after them. A zone is passed over, since jq ignores it too.
fn read<'t>(mut text: &'t str, mut format: &str) -> Option<(Fields, &'t str)> {
    let mut fields = [1900, 0, 0, 0, 0, 0];
    loop {
        let zone = ["%z", "%Z"].into_iter().filter_map(|zone| format.find(zone)).min();
        let (before, after) = format.split_at(zone.unwrap_or(format.len()));
        let (parsed, len) = BrokenDownTime::parse_prefix(before, text).ok()?;
        for (field, found) in fields.iter_mut().zip(found(parsed)) {
            *field = found.unwrap_or(*field);
        }
        text = text.get(len..)?;
        if after.is_empty() {
            return text.chars().next().is_none_or(char::is_whitespace).then_some((fields, text));
        }
        text = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+-:".contains(c));
        format = &after[2..];
    }
}

fn found(mut parsed: BrokenDownTime) -> [Option<i64>; 6] {
    if let Some(timestamp) = parsed.timestamp() {
        parsed = Offset::UTC.to_datetime(timestamp).into();
    }
    // The date may have been given as a day of the year.
    let date = parsed.to_date().ok();
    let month = date.map(Date::month).or(parsed.month()).map(|month| month - 1);
    let day = date.map(Date::day).or(parsed.day());
    let [month, day, hour, minute, second] =
        [month, day, parsed.hour(), parsed.minute(), parsed.second()].map(|n| n.map(i64::from));
    [parsed.year().map(i64::from), month, day, hour, minute, second]
}
