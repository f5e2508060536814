//! Bar charts of the saved run of `./x bench`. Each is a table, so it needs no picture to be read.

use std::time::Duration;

use anyhow::{Context, bail};
use phasebook_draw::escape;
use serde::Deserialize;

#[derive(Deserialize)]
struct Run {
    machine: String,
    command: String,
    measurements: Vec<Measurement>,
}

#[derive(Deserialize)]
struct Measurement {
    program: String,
    engine: String,
    compile_seconds: f64,
    run_seconds: f64,
    speed_up: f64,
    break_even_seconds: Option<f64>,
}

/// Which figure of a measurement is drawn, if it has one.
type Figure = fn(&Measurement) -> Option<f64>;

pub fn render(name: &str) -> anyhow::Result<String> {
    let time = |seconds| format!("{:.1?}", Duration::from_secs_f64(seconds));
    let (title, figure, label): (_, Figure, fn(f64) -> String) = match name {
        "run" => ("Time to run", |it| Some(it.run_seconds), time),
        "compile" => ("Time to compile", |it| Some(it.compile_seconds), time),
        "break-even" => {
            ("Interpreting time at which compiling pays off", |it| it.break_even_seconds, time)
        }
        "speed-up" => (
            "Speed-up over the tree interpreter",
            |it| Some(it.speed_up),
            |ratio| format!("{ratio:.1}×"),
        ),
        _ => bail!("there is no chart `{name}`"),
    };
    let saved =
        phasebook_book::file("measurements.json").context("measurements.json is missing")?;
    let Run { machine, command, measurements } =
        serde_json::from_str(saved).context("measurements.json")?;
    let mut rows = String::new();
    for group in measurements.chunk_by(|a, b| a.program == b.program) {
        let bars: Vec<_> = group.iter().filter_map(|it| Some((&it.engine, figure(it)?))).collect();
        let longest = bars.iter().map(|&(_, value)| value).fold(f64::MIN_POSITIVE, f64::max);
        let mut heading = format!(
            r#"<th rowspan="{}" scope="rowgroup">{}</th>"#,
            bars.len(),
            escape::html(&group[0].program)
        );
        rows += "<tbody>";
        for (engine, value) in bars {
            let (heading, engine, percent) =
                (std::mem::take(&mut heading), escape::html(engine), 100.0 * value / longest);
            rows += &format!(
                r#"<tr>{heading}<td>{engine}</td><td class="value">{}</td><td><div class="bar" style="width:{percent:.1}%"></div></td></tr>"#,
                label(value)
            );
        }
        rows += "</tbody>";
    }
    let [machine, command] = [machine, command].map(|text| escape::html(&text));
    Ok(format!(
        r#"<figure class="chart"><table><caption>{title}</caption>{rows}</table><figcaption>Each program has a scale of its own. Measured by <code>{command}</code> on {machine}.</figcaption></figure>"#
    ))
}
