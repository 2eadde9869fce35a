//! Each resource's claim to a binding, from its attributes, its register and the options.

use super::entity::Key;
use super::objects::Usage;
use super::symbol::{Slot, Symbol};
use super::{Config, Entity, Heap, RegisterClass, Unit, names};
use crate::bindings::{Claim, Run};
use crate::{Binding, Db, Decl, Meaning};

impl Config {
    fn shift(&self, class: RegisterClass, set: u32) -> u32 {
        let find = |space| self.shifts.iter().rfind(|it| (it.0, it.1) == (class, space));
        find(Some(set)).or(find(None)).map_or(0, |it| it.2)
    }

    /// `None` if registers are bound one by one, and this is not among them.
    fn claim(&self, owner: Decl, slot: Slot) -> Option<Claim> {
        let set = slot.set.unwrap_or(self.default_set);
        if !self.register_bindings.is_empty() {
            let register = (slot.class, slot.register?, set);
            return self
                .register_bindings
                .iter()
                .rfind(|it| it.0 == register)
                .map(|it| fixed(owner, it.1));
        }
        let shift = self.shift(if slot.is_combined { RegisterClass::T } else { slot.class }, set);
        let binding = slot.binding.or(slot.register.map(|number| number.wrapping_add(shift)));
        Some(Claim {
            lowest: if self.shifts_automatic_bindings { shift } else { 0 },
            ..Claim::new(owner, set, binding)
        })
    }

    /// For what the source cannot give a register.
    fn claim_unnamed(
        &self,
        owner: Decl,
        given: Option<Binding>,
        automatic: Option<Claim>,
    ) -> Option<Claim> {
        given.map(|it| fixed(owner, it)).or(automatic.filter(|_| self.register_bindings.is_empty()))
    }
}

fn fixed(owner: Decl, Binding { set, binding }: Binding) -> Claim {
    Claim::new(owner, set, Some(binding))
}

/// In the order in which DXC hands out automatic bindings. Unused resources have them too.
#[salsa::tracked(returns(deref))]
pub(super) fn claims(db: &dyn Db, unit: Unit) -> Vec<Claim> {
    use relight_syntax::hlsl::ast::DeclKind;
    let config = unit.config(db);
    let (mut claims, mut late, mut has_globals) = (Vec::new(), Vec::new(), false);
    let mut block: Option<(Entity, Option<Claim>)> = None;
    for (entity, candidate) in names::scope(db, unit).entities() {
        if !matches!(
            candidate.kind,
            DeclKind::Variable | DeclKind::ConstantBuffer | DeclKind::TextureBuffer
        ) || candidate.is_template
            || candidate.is_hidden
        {
            continue;
        }
        // A block comes after the resources that are declared inside it.
        claims.extend(block.take_if(|it| Some(it.0) != entity.parent(db)).and_then(|it| it.1));
        match entity.symbol(db) {
            Symbol::Block(record, _, slot) if !record.fields.is_empty() && is_bound(db, entity) => {
                block = Some((entity, config.claim(entity.decl(), *slot)))
            }
            Symbol::Uniform(_, owner, _)
                if !has_globals
                    && let Key::Globals(_) = owner.key(db)
                    && let Symbol::Block(_, _, slot) = owner.symbol(db) =>
            {
                claims.extend(config.claim_unnamed(
                    owner.decl(),
                    config.globals_binding,
                    config.claim(owner.decl(), *slot),
                ));
                has_globals = true;
            }
            Symbol::Bundle(_, parts, slot) => {
                let Some(whole) = config.claim(entity.decl(), *slot) else { continue };
                for (index, part) in (0..).zip(parts) {
                    let run =
                        if index == 0 { Run::First(parts.len() as u32) } else { Run::After(index) };
                    claims.push(Claim {
                        owner: part.decl(),
                        binding: whole.binding.map(|it| it.wrapping_add(index)),
                        run,
                        ..whole
                    });
                    late.extend(counter(
                        db,
                        *part,
                        Slot {
                            counter_binding: slot.counter_binding.map(|it| it.wrapping_add(index)),
                            ..*slot
                        },
                        config,
                    ));
                }
            }
            Symbol::Variable(variable) if let Some(slot) = variable.slot => {
                claims.extend(config.claim(entity.decl(), slot));
                let usage = variable.ty.innermost(db).object(db).map(|it| it.usage());
                match counter(db, entity, slot, config) {
                    Some(claim) if matches!(usage, Some(Usage::Append | Usage::Consume)) => {
                        claims.push(Claim { is_lazy: false, ..claim })
                    }
                    claim => late.extend(claim),
                }
            }
            _ => {}
        }
    }
    claims.extend(block.and_then(|it| it.1));
    claims.extend(late);
    for heap in [Heap::Resources, Heap::Samplers, Heap::Counters] {
        let owner = Entity::new(db, Key::Heap(unit.family(db), heap)).decl();
        let given = config.heap_bindings.iter().rfind(|it| it.0 == heap).map(|it| it.1);
        let companion = (heap == Heap::Resources)
            .then(|| Entity::new(db, Key::Heap(unit.family(db), Heap::Counters)).decl());
        let claim =
            config.claim_unnamed(owner, given, Some(Claim::new(owner, config.default_set, None)));
        claims.extend(claim.map(|it| Claim { is_lazy: given.is_none(), companion, ..it }));
    }
    claims
}

fn is_bound<'db>(db: &'db dyn Db, block: Entity<'db>) -> bool {
    matches!(block.meaning(db), Meaning::Global(it) if matches!(it.memory.space, crate::Space::Uniform | crate::Space::Storage))
}

fn counter<'db>(
    db: &'db dyn Db,
    buffer: Entity<'db>,
    slot: Slot,
    config: &Config,
) -> Option<Claim> {
    let owner = buffer.decl().global(db).counter?;
    let claim = config.claim(owner, slot)?;
    Some(Claim { binding: slot.counter_binding, is_lazy: true, ..claim })
}
