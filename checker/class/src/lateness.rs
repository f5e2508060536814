//! Deadlines, and what missing one costs.
//!
//! Submission times come only from the instructor: a student can set a file's or a commit's.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::names;

const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

#[derive(Clone)]
pub struct Deadlines {
    pub deadline: Timestamp,
    /// Students, each with a deadline of their own.
    pub extensions: Vec<(String, Timestamp)>,
    pub policy: LatePolicy,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LatePolicy {
    pub grace_minutes: u32,
    pub percent_per_day: f64,
    /// Work that is later still earns nothing.
    pub max_days: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lateness {
    /// A day that has begun counts.
    pub days: u64,
    pub penalty_percent: f64,
}

impl Deadlines {
    pub fn lateness(&self, at: Timestamp, extension: Option<Timestamp>) -> Option<Lateness> {
        let due = extension.map_or(self.deadline, |until| self.deadline.max(until));
        let grace = SignedDuration::from_mins(self.policy.grace_minutes.into());
        let seconds = u64::try_from((at.duration_since(due) - grace).as_secs()).ok()?;
        let days = seconds.div_ceil(SECONDS_PER_DAY);
        let penalty_percent = match self.policy.max_days {
            Some(max_days) if days > max_days => 100.0,
            _ => (days as f64 * self.policy.percent_per_day).min(100.0),
        };
        (days > 0).then_some(Lateness { days, penalty_percent })
    }
}

/// Reads ISO 8601, or a time as Moodle writes it in English or German. A time without seconds
/// stands for that minute's first second, so a deadline and a worksheet compare alike.
pub fn read_time(text: &str, zone: Option<&TimeZone>) -> Result<Timestamp, String> {
    let text = text.trim();
    if let Ok(timestamp) = text.parse() {
        return Ok(timestamp);
    }
    let local =
        text.parse::<DateTime>().ok().filter(|_| text.contains(':')).or_else(|| in_words(text));
    let local = local.ok_or_else(|| format!("`{text}` is not a time such as 2030-03-01 23:59"))?;
    let zone =
        zone.ok_or_else(|| format!("`{text}` needs an offset, or a `timezone` in the course"))?;
    zone.to_timestamp(local).map_err(|error| format!("`{text}`: {error}"))
}

/// `Friday, 1 March 2030, 11:59 PM`, `Friday, March 1, 2030, 23:59` or `Freitag, 1. März 2030, 23:59`.
fn in_words(text: &str) -> Option<DateTime> {
    const MONTHS: [&str; 12] = [
        "january januar",
        "february februar",
        "march märz",
        "april",
        "may mai",
        "june juni",
        "july juli",
        "august",
        "september",
        "october oktober",
        "november",
        "december dezember",
    ];
    let text = names::key(text);
    let words: Vec<&str> = text.split([' ', ',', '.']).filter(|word| !word.is_empty()).collect();
    let month =
        MONTHS.iter().position(|names| names.split(' ').any(|name| words.contains(&name)))?;
    let mut numbers = words.iter().filter_map(|word| word.parse::<i16>().ok());
    let (day, year) = (numbers.next()?, numbers.next().filter(|&year| year >= 2000)?);
    let (hour, minute) = words.iter().find_map(|word| word.split_once(':'))?;
    let hour: i8 = hour.parse().ok()?;
    let hour = match words.last() {
        Some(&"am") => hour % 12,
        Some(&"pm") => hour % 12 + 12,
        _ => hour,
    };
    let date = Date::new(year, month as i8 + 1, day.try_into().ok()?).ok()?;
    Some(date.to_datetime(jiff::civil::Time::new(hour, minute.parse().ok()?, 0, 0).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(text: &str) -> Result<Timestamp, String> {
        read_time(text, Some(&TimeZone::fixed(jiff::tz::offset(1))))
    }

    #[test]
    fn every_spelling_is_the_same_time() {
        for text in [
            "2030-03-01 23:59",
            "2030-03-01T23:59:00",
            "2030-03-01T17:59:00-05:00",
            "Friday, 1 March 2030, 11:59 PM",
            "Friday, March 1, 2030, 11:59\u{202f}pm",
            "Freitag, 1. März 2030, 23:59",
        ] {
            assert_eq!(time(text), Ok("2030-03-01T22:59:00Z".parse().unwrap()), "{text}");
        }
        assert_eq!(time("1 March 2030, 12:05 AM"), time("2030-03-01 00:05"));
    }

    #[test]
    fn an_unclear_time_is_refused() {
        for text in ["01/03/2030 23:59", "2030-03-01", "31 February 2030, 10:00", "-"] {
            assert!(time(text).is_err(), "{text}");
        }
        assert!(read_time("2030-03-01 23:59", None).unwrap_err().contains("timezone"));
    }

    #[test]
    fn each_day_begun_after_the_grace_costs_its_share() {
        let deadlines = Deadlines {
            deadline: time("2030-03-01 12:00").unwrap(),
            extensions: Vec::new(),
            policy: LatePolicy { grace_minutes: 15, percent_per_day: 10.0, max_days: Some(3) },
        };
        let penalty = |at, extension: Option<&str>| {
            let late = deadlines.lateness(time(at).unwrap(), extension.map(|it| time(it).unwrap()));
            late.map(|late| late.penalty_percent)
        };
        assert_eq!(penalty("2030-02-01 12:00", None), None);
        assert_eq!(penalty("2030-03-01 12:15", None), None);
        assert_eq!(penalty("2030-03-01 12:16", None), Some(10.0));
        assert_eq!(penalty("2030-03-04 12:15", None), Some(30.0));
        assert_eq!(penalty("2030-03-04 12:16", None), Some(100.0));
        assert_eq!(penalty("2030-03-08 12:00", Some("2030-03-08 12:00")), None);
        assert_eq!(penalty("2030-03-01 12:00", Some("2029-03-08 12:00")), None);
    }
}
