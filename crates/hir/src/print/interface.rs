//! An entry point's variables and execution modes.

use super::Printer;
use crate::{Decl, Setting, Space, Type};

impl<'db> Printer<'_, '_, 'db> {
    pub(super) fn interface(&mut self, decl: Decl) {
        let (db, function) = (self.db, decl.function(self.db));
        let Some(entry) = &function.entry else { return };
        self.out.push('\n');
        self.line(
            Some(decl.site(db)),
            0,
            &format!("{} entry point {}", entry.stage.name(), function.name),
        );
        for (direction, varyings) in [("input", &entry.inputs), ("output", &entry.outputs)] {
            for it in varyings {
                self.line(
                    None,
                    1,
                    &format!("{direction} {}: {} ({})", it.name, self.name(it.ty), it.io),
                );
            }
        }
        let globals = || decl.effects(db).globals.iter().map(|&(it, _)| (it, it.global(db)));
        for (direction, space) in [("input", Space::Input), ("output", Space::Output)] {
            for (global, io) in globals()
                .filter_map(|(_, it)| Some((it, it.io?)))
                .filter(|it| it.0.memory.space == space)
            {
                self.line(
                    None,
                    1,
                    &format!("{direction} {}: {} ({io})", global.name, self.name(global.ty)),
                );
            }
        }
        for (decl, global) in globals() {
            if let Some(it) = self.binding(decl) {
                self.line(
                    None,
                    1,
                    &format!(
                        "resource {}: {} (set {}, binding {})",
                        global.name,
                        self.name(global.ty),
                        it.set,
                        it.binding
                    ),
                );
            }
        }
        let mut spell = |setting: &Setting<'db>| match setting {
            Setting::Known(value) => value.display(db, Type::U32),
            Setting::Formula(formula) => self.text(formula.site(db)),
        };
        let modes = [
            entry.workgroup_size.as_ref().map(|sizes| {
                format!("workgroup size {}", sizes.each_ref().map(&mut spell).join(", "))
            }),
            entry.subgroup_size.as_ref().map(|size| format!("subgroup size {}", spell(size))),
            (entry.stage == crate::Stage::Fragment).then(|| "origin upper left".to_owned()),
        ];
        let implied = entry.outputs.iter().flat_map(|it| it.io.output_modes());
        modes
            .into_iter()
            .flatten()
            .chain(implied.chain(entry.modes.iter().cloned()).map(|it| it.to_string()))
            .for_each(|mode| self.line(None, 1, &format!("mode {mode}")));
    }
}
