//! The library's settings as command-line options.

use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};
use relight::{Options, Setting, Takes};

use crate::{Failure, Status};

/// Those that were given, in order, so that the last of two that disagree wins.
pub struct Settings(Vec<(&'static Setting, String)>);

fn argument(setting: &Setting) -> Arg {
    let argument =
        Arg::new(setting.name).long(setting.name).short(setting.letter).help(setting.help);
    match setting.takes {
        Takes::One(value) => argument.value_name(value),
        Takes::Many(value) => argument.value_name(value).action(ArgAction::Append),
        Takes::Folders => {
            argument.value_name("DIR").value_hint(ValueHint::DirPath).action(ArgAction::Append)
        }
        // `SetTrue` would have clap fill in a default for each flag on every run.
        _ => argument.action(ArgAction::Set).num_args(0).default_missing_value("true"),
    }
}

impl Args for Settings {
    fn augment_args(command: Command) -> Command {
        Setting::GROUPS.iter().fold(command, |command, &(heading, settings)| {
            command.args(settings.iter().map(|it| argument(it).help_heading(heading)))
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Settings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given: Vec<_> = Setting::all()
            .filter(|it| matches.value_source(it.name) == Some(ValueSource::CommandLine))
            .collect();
        given.sort_by_key(|it| matches.index_of(it.name));
        let values = given.into_iter().flat_map(|setting| {
            matches
                .get_many::<String>(setting.name)
                .into_iter()
                .flatten()
                .map(move |it| (setting, it.clone()))
        });
        Ok(Self(values.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|it| *self = it)
    }
}

impl Settings {
    /// Applies them on top of `options`, with folders taken as relative to `base`.
    pub fn apply(&self, options: Options, base: &Path) -> Result<Options, Failure> {
        self.0.iter().try_fold(options, |options, (setting, value)| {
            let folder = (setting.takes == Takes::Folders).then(|| base.join(value));
            let text = folder.as_ref().map_or(value.into(), |it| it.to_string_lossy());
            setting.apply(options, &text).map_err(|expected| {
                Failure::Message(
                    // An override's value is part of the shader.
                    if setting.name == "override" && value.contains('=') {
                        Status::Shader
                    } else {
                        Status::UsageOrIo
                    },
                    format!("`{value}` is not a value of `--{}`: {expected}", setting.name),
                )
            })
        })
    }
}
