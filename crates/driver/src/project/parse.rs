//! Reads `relight.toml`, and reports every mistake in it at its place.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::group::{Group, Scope, Value};
use super::naming::{PLACEHOLDERS, Template};
use super::patterns::{Pattern, or_current, portable};
use super::{Emit, MAX_JOBS, Project, Warnings, mistake, root_of};
use crate::diagnostic::Source;
use crate::{Diagnostic, Error, Options, Setting, Takes};

/// The version of the format. It goes up only if a file that is valid today must change its meaning.
const FORMAT: i64 = 1;

const PROJECT_KEYS: &[&str] = &["format", "output", "shader"];
const GROUP_KEYS: &[&str] = &["files", "exclude", "entries", "permutations", "skip", "name"];
const SCOPE_KEYS: &[&str] = &["emit", "warnings"];

const BACKSLASH_HELP: &str = "write a path with `/`, or in single quotes";

type Item<'a> = Spanned<DeValue<'a>>;

/// A key, where it is, and its value.
type Field<'a> = (&'a str, Range<usize>, &'a Item<'a>);

struct Parser {
    source: Arc<Source>,
    mistakes: Vec<Diagnostic>,
}

pub(super) fn project(source: Arc<Source>) -> Result<Project, Error> {
    let mut parser = Parser { source: source.clone(), mistakes: Vec::new() };
    let project = match DeTable::parse(&source.text) {
        Ok(table) => parser.project(table.get_ref()),
        Err(error) => {
            let span = error.span().unwrap_or_default();
            let is_escape =
                error.message().contains("escape") || error.message().contains("unicode");
            let help = is_escape.then(|| BACKSLASH_HELP.to_owned());
            parser.report(span, error.message()).help = help;
            None
        }
    };
    parser.mistakes.sort_by_key(|it| it.location.as_ref().map(|it| it.range.start));
    project.filter(|_| parser.mistakes.is_empty()).ok_or(Error::project(parser.mistakes))
}

/// In the order in which they were written.
fn fields<'a>(table: &'a DeTable<'a>) -> Vec<Field<'a>> {
    let mut all: Vec<_> =
        table.iter().map(|(key, value)| (&**key.get_ref(), key.span(), value)).collect();
    all.sort_by_key(|it| it.1.start);
    all
}

/// Wherever a list can stand, so can one item.
fn list<'a>(item: &'a Item<'a>) -> &'a [Item<'a>] {
    item.get_ref().as_array().map_or(std::slice::from_ref(item), |items| items)
}

fn integer(item: &Item) -> Option<i64> {
    item.get_ref().as_integer().and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok())
}

fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    let mut scratch = relight_hir::Diagnostic::error(relight_hir::Code::UnknownName, None, "");
    scratch.suggest(name, known.clone());
    // As `target` for `target-env`, and `include-dirs` for `include`.
    let overlaps = |it: &&str| name.len() > 2 && (it.starts_with(name) || name.starts_with(it));
    scratch.help.or_else(|| Some(format!("did you mean `{}`?", known.clone().find(overlaps)?)))
}

impl Parser {
    fn report(&mut self, span: Range<usize>, message: impl Into<String>) -> &mut Diagnostic {
        self.mistakes.push_mut(mistake(&self.source, span, message.into(), None))
    }

    fn expect<T>(&mut self, item: &Item, what: &str, value: Option<T>) -> Option<T> {
        if value.is_none() {
            self.report(
                item.span(),
                format!("expected {what}, found {}", item.get_ref().type_str()),
            );
        }
        value
    }

    fn accept<T>(&mut self, item: &Item, result: Result<T, impl Into<String>>) -> Option<T> {
        result.map_err(|message| _ = self.report(item.span(), message)).ok()
    }

    fn string<'a>(&mut self, item: &'a Item) -> Option<&'a str> {
        self.expect(item, "a string", item.get_ref().as_str())
    }

    /// In double quotes, `bin\test` has a tab.
    fn path<'a>(&mut self, item: &'a Item) -> Option<&'a str> {
        let text = self.string(item)?;
        if text.contains(char::is_control) {
            let message = "this path has a control character";
            self.report(item.span(), message).help = Some(BACKSLASH_HELP.to_owned());
            return None;
        }
        Some(text)
    }

    fn table<'a>(&mut self, item: &'a Item<'a>) -> Option<&'a DeTable<'a>> {
        self.expect(item, "a table", item.get_ref().as_table())
    }

    fn choice<T: FromStr<Err = String>>(&mut self, item: &Item) -> Option<T> {
        let text = self.string(item)?;
        self.accept(item, text.parse())
    }

    /// A float keeps its spelling, so `6.10` is not `6.1`.
    fn value(&mut self, item: &Item) -> Option<Value> {
        let value = match item.get_ref() {
            DeValue::Boolean(value) => Some(Value::Bool(*value)),
            DeValue::String(text) => Some(Value::Text(text.to_string())),
            DeValue::Float(number) => Some(Value::Text(number.as_str().to_owned())),
            _ => integer(item).map(|it| Value::Text(it.to_string())),
        };
        self.expect(item, "a string, a number, `true` or `false`", value)
    }

    fn filled_list<'a>(&mut self, item: &'a Item<'a>) -> &'a [Item<'a>] {
        if list(item).is_empty() {
            self.report(item.span(), "this list cannot be empty");
        }
        list(item)
    }

    fn project<'a>(&mut self, table: &'a DeTable<'a>) -> Option<Project> {
        // The keys of a later format would only give misleading errors.
        if let Some(item) = table.get("format").filter(|it| integer(it) != Some(FORMAT)) {
            let message = format!("this version of relight reads only format {FORMAT}");
            self.report(item.span(), message).help = Some("update relight".to_owned());
            return None;
        }
        let (options, emit) = (Options::default(), vec![Emit::Spv]);
        let start = Scope { options, defines: Vec::new(), emit, warnings: Warnings::Show };
        let defaults = self.scope(start, table, PROJECT_KEYS);
        let output = table.get("output").and_then(|it| self.path(it)).unwrap_or("build");
        let groups = table.get("shader").map(list).unwrap_or_default();
        Some(Project {
            groups: groups.iter().filter_map(|it| self.group(&defaults, it)).collect(),
            output: root_of(&self.source).join(portable(output)),
            source: self.source.clone(),
            defaults,
        })
    }

    /// Applies the options in a table, and rejects every other key but those in `own`.
    fn scope<'a>(
        &mut self,
        mut scope: Scope,
        table: &'a DeTable<'a>,
        own: &[&'static str],
    ) -> Scope {
        for (key, span, item) in fields(table) {
            match (key, Setting::named(key)) {
                _ if own.contains(&key) => {}
                ("emit", _) => {
                    scope.emit =
                        self.filled_list(item).iter().filter_map(|it| self.choice(it)).collect();
                    scope.emit.sort_unstable();
                    scope.emit.dedup();
                }
                ("warnings", _) => scope.warnings = self.choice(item).unwrap_or(scope.warnings),
                ("define", _) => self.defines(&mut scope, item),
                (_, Some(setting)) => self.setting(&mut scope.options, setting, item),
                _ => self.unknown_key(key, span, own),
            }
        }
        scope
    }

    fn unknown_key(&mut self, key: &str, span: Range<usize>, own: &[&'static str]) {
        let help = if PROJECT_KEYS.contains(&key) {
            Some("it belongs at the top of the file, before any table".to_owned())
        } else if GROUP_KEYS.contains(&key) {
            Some("it belongs in a `[[shader]]` table".to_owned())
        } else {
            let settings = Setting::all().map(|it| it.name);
            let known = own.iter().chain(SCOPE_KEYS).copied().chain(settings);
            suggestion(key, known)
        };
        self.report(span, format!("`{key}` is not a key of this table")).help = help;
    }

    fn setting<'a>(&mut self, options: &mut Options, setting: &Setting, item: &'a Item<'a>) {
        let mut values = Vec::new();
        match (setting.takes, item.get_ref()) {
            (Takes::Flag, value) => {
                let value = self.expect(item, "`true` or `false`", value.as_bool());
                values.extend(value.map(|it| (item, it.to_string())));
            }
            (Takes::Folders, _) => {
                for item in list(item) {
                    let folder = self.path(item).map(|it| root_of(&self.source).join(portable(it)));
                    values.extend(folder.map(|it| (item, or_current(&it).display().to_string())));
                }
            }
            (Takes::Many(form), DeValue::Table(table)) if form.contains('=') => {
                for (name, _, item) in fields(table) {
                    values.extend(self.value(item).map(|it| (item, format!("{name}={it}"))));
                }
            }
            (Takes::Many(_), _) => {
                values.extend(
                    list(item).iter().filter_map(|it| Some((it, self.string(it)?.to_owned()))),
                );
            }
            (Takes::One(_), _) => values.extend(self.value(item).map(|it| (item, it.to_string()))),
        }
        for (item, value) in values {
            if let Some(changed) = self.accept(item, setting.apply(options.clone(), &value)) {
                *options = changed;
            }
        }
    }

    fn defines<'a>(&mut self, scope: &mut Scope, item: &'a Item<'a>) {
        if let Some(table) = item.get_ref().as_table() {
            let define = |(name, _, item): Field| Some((name.to_owned(), self.value(item)?));
            return scope.defines.extend(fields(table).into_iter().filter_map(define));
        }
        for text in list(item).iter().filter_map(|it| self.string(it)) {
            let (name, value) = text.split_once('=').unwrap_or((text, "1"));
            scope.defines.push((name.to_owned(), Value::Text(value.to_owned())));
        }
    }

    fn group<'a>(&mut self, defaults: &Scope, item: &'a Item<'a>) -> Option<Group> {
        let table = self.table(item)?;
        let scope = self.scope(defaults.clone(), table, GROUP_KEYS);
        let files = table.get("files").map(|it| self.filled_list(it));
        if files.is_none() {
            let help = "name its shaders, as in `files = [\"shaders/*.wgsl\"]`";
            self.report(item.span(), "this table has no `files`").help = Some(help.to_owned());
        }
        let axes = table.get("permutations").map(|it| self.axes(it)).unwrap_or_default();
        let rules = table.get("skip").map(list).unwrap_or_default();
        let entries = table.get("entries");
        let usual = Template::usual(entries.is_some(), axes.iter().map(|it| &*it.0));
        let group = Group {
            span: item.span(),
            files: self.patterns(files),
            exclude: self.patterns(table.get("exclude").map(list)),
            scopes: entries.map_or_else(|| vec![scope.clone()], |it| self.entries(&scope, it)),
            skip: rules.iter().filter_map(|it| self.skip_rule(&axes, it)).collect(),
            name: table.get("name").and_then(|it| self.name(&axes, it)).unwrap_or(usual),
            axes,
        };
        if group.variants() > MAX_JOBS {
            self.report(
                item.span(),
                format!("this has more than the limit of {MAX_JOBS} permutations"),
            );
        }
        Some(group)
    }

    fn patterns(&mut self, items: Option<&[Item]>) -> Vec<Pattern> {
        let pattern = |item| {
            let text = self.path(item)?;
            self.accept(item, Pattern::new(root_of(&self.source), text, item.span()))
        };
        items.unwrap_or_default().iter().filter_map(pattern).collect()
    }

    /// A list of names, or a table from each name to its stage or to options of its own.
    fn entries<'a>(&mut self, scope: &Scope, item: &'a Item<'a>) -> Vec<Scope> {
        let named =
            |name: &str| Scope { options: scope.options.clone().entry(name), ..scope.clone() };
        let Some(table) = item.get_ref().as_table() else {
            return self
                .filled_list(item)
                .iter()
                .filter_map(|it| self.string(it).map(named))
                .collect();
        };
        if table.is_empty() {
            self.report(item.span(), "this table cannot be empty");
        }
        let entry = |(name, _, item): Field<'a>| match item.get_ref().as_table() {
            Some(own) => self.scope(named(name), own, &[]),
            None => {
                let (mut scope, stage) = (named(name), Setting::named("stage"));
                stage.into_iter().for_each(|stage| self.setting(&mut scope.options, stage, item));
                scope
            }
        };
        fields(table).into_iter().map(entry).collect()
    }

    fn axes<'a>(&mut self, item: &'a Item<'a>) -> Vec<(String, Vec<Value>)> {
        let fields = self.table(item).map(fields).unwrap_or_default();
        let axis = |(name, span, item): Field<'a>| {
            if name.is_empty() || name.contains(|it: char| !it.is_alphanumeric() && it != '_') {
                self.report(span, "expected the name of a macro or a feature");
            } else if PLACEHOLDERS.contains(&name) {
                self.report(span, format!("`{name}` cannot be permuted, as output names use it"));
            }
            (
                name.to_owned(),
                self.filled_list(item).iter().filter_map(|it| self.value(it)).collect(),
            )
        };
        fields.into_iter().map(axis).collect()
    }

    fn skip_rule<'a>(
        &mut self,
        axes: &[(String, Vec<Value>)],
        item: &'a Item<'a>,
    ) -> Option<Vec<(usize, usize)>> {
        let fields = fields(self.table(item)?);
        if fields.is_empty() {
            self.report(item.span(), "this would skip every permutation");
        }
        let condition = |(name, span, item): Field| {
            let Some(axis) = axes.iter().position(|it| it.0 == name) else {
                let help = suggestion(name, axes.iter().map(|it| &*it.0));
                self.report(span, format!("`{name}` is not among the `permutations`")).help = help;
                return None;
            };
            let value = self.value(item)?;
            let index = axes[axis].1.iter().position(|it| *it == value);
            Some((axis, self.accept(item, index.ok_or(format!("`{name}` never has this value")))?))
        };
        Some(fields.into_iter().filter_map(condition).collect())
    }

    fn name(&mut self, axes: &[(String, Vec<Value>)], item: &Item) -> Option<Template> {
        let template = Template(self.path(item)?.to_owned());
        self.accept(item, template.mistake().map_or(Ok(()), Err))?;
        let known: Vec<_> = PLACEHOLDERS.into_iter().chain(axes.iter().map(|it| &*it.0)).collect();
        for name in template.placeholders().filter(|it| !known.contains(it)) {
            let help = format!("it can have {{{}}}", known.join("}, {"));
            self.report(item.span(), format!("a name cannot have `{{{name}}}`")).help = Some(help);
        }
        Some(template)
    }
}
