//! Instances of templates: their arguments, given or deduced, and their specializations.

use relight_syntax::hlsl::ast::{self, DeclId, DeclKind, List, Modifiers, Node, NodeId};

use super::Checker;
use super::limits::{watching, within_limits};
use super::lookup::{Found, Want};
use super::scopes::{namesakes, same_parameters};
use crate::hlsl::Entity;
use crate::hlsl::entity::Argument;
use crate::hlsl::symbol::Qualified;
use crate::hlsl::ty::{Element, Shape, Ty};
use crate::{Code, Db};

/// What is known so far of each of a template's parameters.
struct Deduction<'a, 'db> {
    parameters: &'a [DeclId],
    args: Vec<Option<Argument<'db>>>,
}

/// The instance of a struct, an alias or a variable. Absorbs edits to the template's methods.
#[salsa::tracked(returns(copy), cycle_result = |_, _, _, _| None)]
fn instance<'db>(
    db: &'db dyn Db,
    template: Entity<'db>,
    given: Vec<Argument<'db>>,
) -> Option<Entity<'db>> {
    // A default argument can name a new instance, and that one's another.
    within_limits(db, || choose_instance(db, template, &given))?
}

fn choose_instance<'db>(
    db: &'db dyn Db,
    template: Entity<'db>,
    given: &[Argument<'db>],
) -> Option<Entity<'db>> {
    let others = namesakes(db, template);
    // The defaults may be on any declaration of it.
    let mut primaries = others.iter().filter(|it| !it.1.is_hidden).map(|it| it.0).chain([template]);
    let args =
        primaries.find_map(|it| complete(db, it, given.iter().copied().map(Some).collect()))?;
    let specialize = |&(other, _): &(Entity<'db>, _)| {
        let (ast, decl) = other.syntax(db)?;
        let (patterns, parameters) = (&ast[decl.arguments?], decl.parameters.as_deref()?);
        let mut deduction = Deduction { parameters, args: vec![None; parameters.len()] };
        patterns
            .iter()
            .zip(&args)
            .for_each(|(&pattern, &arg)| deduction.argument(db, ast, pattern, arg));
        let instance = other.with_args(db, deduction.args.iter().copied().collect::<Option<_>>()?);
        let mut checker = Checker { ignores_own_members: true, ..Checker::new(db, instance) };
        let written: Vec<_> = patterns.iter().map(|&it| checker.argument(it)).collect();
        let spelled = patterns
            .iter()
            .filter(|&&it| !matches!(ast[it], Node::Name { local: Some(_), .. }))
            .count();
        (complete(db, template, written).as_ref() == Some(&args))
            .then(|| (instance, (deduction.weight(db), parameters.len(), usize::MAX - spelled)))
    };
    let best = others.iter().filter_map(specialize).min_by_key(|it| it.1);
    Some(best.map_or_else(|| template.with_args(db, args), |it| it.0))
}

/// Fills in the defaults, and checks that each argument is of the right kind.
fn complete<'db>(
    db: &'db dyn Db,
    template: Entity<'db>,
    given: Vec<Option<Argument<'db>>>,
) -> Option<Vec<Argument<'db>>> {
    let (ast, decl) = template.syntax(db)?;
    let parameters = decl.parameters.as_deref().filter(|it| given.len() <= it.len())?;
    let mut args = Vec::with_capacity(parameters.len());
    for (index, &parameter) in parameters.iter().enumerate() {
        let checker = || Checker {
            ignores_own_members: true,
            ..Checker::new(db, template.with_args(db, args.clone()))
        };
        let given = given.get(index).copied().flatten();
        let arg = given.or_else(|| checker().argument(ast[parameter].value.get()?))?;
        let arg = match (arg, ast[parameter].kind == DeclKind::TypeParameter) {
            (Argument::Number(_), true) | (Argument::Type(_) | Argument::Const(_), false) => {
                return None;
            }
            // `~0` and `0xffffffff` are one `uint`, and must name one instance.
            (Argument::Number(number @ (..0 | 2..)), false) => {
                let mut checker = checker();
                let ty = checker.ty(ast[parameter].ty).ty;
                let value = checker.number(Ty::scalar(Element::I64), number);
                let value = checker.cast(value, ty);
                Argument::Number(checker.known_integer(value).unwrap_or(number))
            }
            _ => arg,
        };
        args.push(arg);
    }
    Some(args)
}

/// The instance of a function for a call, unless its arguments cannot be deduced or do not suit it,
/// and the [weight](Deduction::weight) of what is deduced. `call` has each argument's turn to deduce.
#[salsa::tracked(returns(copy), cycle_result = |_, _, _, _, _| None)]
pub(super) fn deduce<'db>(
    db: &'db dyn Db,
    template: Entity<'db>,
    given: Vec<Argument<'db>>,
    call: Vec<(Ty<'db>, u8)>,
) -> Option<(Entity<'db>, usize)> {
    let (ast, decl) = template.syntax(db)?;
    let parameters = decl.parameters.as_deref()?;
    let mut deduction =
        Deduction { parameters, args: vec![None; given.len().max(parameters.len())] };
    let mut call: Vec<_> = decl.children.iter().zip(call).collect();
    call.sort_by_key(|it| it.1.1);
    for (&id, (ty, _)) in call {
        deduction.array(db, ast, ast[id].ty, &ast[ast[id].dimensions], (ty, false));
    }
    let weight = deduction.weight(db);
    deduction.args.iter_mut().zip(given).for_each(|(arg, given)| *arg = Some(given));
    let args = within_limits(db, || complete(db, template, deduction.args))??;
    let instance = template.with_args(db, args.clone());
    if !super::declaration(db, instance).diagnostics.is_empty() {
        return None;
    }
    let is_specialization = |&other: &Entity<'db>| {
        let Some((ast, decl)) =
            other.syntax(db).filter(|it| it.1.parameters.as_ref().is_some_and(Vec::is_empty))
        else {
            return false;
        };
        let written = decl.arguments.map_or(&[][..], |it| &ast[it]);
        let mut checker = Checker::new(db, other);
        let mut named: Vec<_> = args.iter().copied().map(Some).collect();
        named.iter_mut().zip(written).for_each(|(arg, &node)| *arg = checker.argument(node));
        complete(db, template, named).as_ref() == Some(&args)
            && same_parameters(db, instance, other)
    };
    // One that comes before a free function's first declaration is that of another overload.
    let others = namesakes(db, template);
    let may_precede = template.parent(db).is_some()
        || others.iter().any(|(_, it)| it.is_template && !it.is_definition && !it.is_later);
    let possible = others.iter().filter(|it| may_precede || it.1.is_later);
    let specialization = possible.map(|it| it.0).find(is_specialization);
    Some((specialization.unwrap_or(instance), weight))
}

/// How little a function template asks of its arguments, which decides between equal weights.
#[salsa::tracked(returns(copy))]
pub(super) fn generality<'db>(db: &'db dyn Db, template: Entity<'db>) -> (usize, usize) {
    let Some((ast, decl)) = template.syntax(db) else { return (0, 0) };
    let takes_anything = |&&it: &&DeclId| {
        ast[it].dimensions.is_empty()
            && matches!(ast[ast[it].ty], Node::Name { local: Some(_), .. })
    };
    (
        decl.children.iter().filter(takes_anything).count(),
        decl.parameters.as_ref().map_or(0, Vec::len),
    )
}

/// The element and the sizes of `T[2][3]`, whose first size is the outermost though parsed innermost.
fn array_pattern(ast: &ast::Item, mut node: NodeId) -> (NodeId, Vec<NodeId>) {
    let mut sizes = Vec::new();
    while let Node::Index { base, index } = ast[node] {
        node = base;
        sizes.insert(0, index);
    }
    (node, sizes)
}

/// What a type would be given if it were written as a template, as `float3` is `vector<float, 3>`.
pub(super) fn type_arguments<'db>(db: &'db dyn Db, ty: Ty<'db>) -> Vec<Argument<'db>> {
    let number = |it: u32| Argument::Number(it.into());
    match ty {
        Ty::Num(num) => {
            let element = Argument::Type(Ty::scalar(num.element));
            match num.shape {
                Shape::Matrix(rows, columns) => {
                    vec![element, number(rows.into()), number(columns.into())]
                }
                shape => vec![element, number(shape.count().into())],
            }
        }
        Ty::Array(array) => {
            vec![Argument::Type(array.element(db)), number(array.length(db).unwrap_or(0))]
        }
        Ty::Object(object) if object.element(db) == Ty::Void => vec![number(object.number(db))],
        Ty::Object(object) => vec![Argument::Type(object.element(db)), number(object.number(db))],
        Ty::Struct(entity) => entity.written(db).and_then(|it| it.args.clone()).unwrap_or_default(),
        _ => Vec::new(),
    }
}

impl<'db> Deduction<'_, 'db> {
    /// How much of the arguments the parameters stand for. A template that is more specialized than
    /// another spells out more, and so leaves less to them.
    fn weight(&self, db: &'db dyn Db) -> usize {
        /// Types can share their parts, and so have exponentially many.
        const MOST: usize = 1024;
        let (mut parts, mut next) = (Vec::from_iter(self.args.iter().flatten().copied()), 0);
        while let Some(&part) = parts.get(next).filter(|_| parts.len() < MOST) {
            match part {
                Argument::Const(ty) => parts.push(Argument::Type(ty)),
                Argument::Type(Ty::Num(num)) if num.shape == Shape::Scalar => {}
                Argument::Type(ty) => parts.extend(type_arguments(db, ty)),
                Argument::Number(_) => {}
            }
            next += 1;
        }
        parts.len().min(MOST)
    }

    fn array(
        &mut self,
        db: &'db dyn Db,
        ast: &ast::Item,
        element: NodeId,
        dimensions: &[NodeId],
        (mut ty, is_const): (Ty<'db>, bool),
    ) {
        for &dimension in dimensions {
            let Ty::Array(array) = ty else { return };
            array.length(db).inspect(|&length| {
                self.argument(db, ast, dimension, Argument::Number(length.into()))
            });
            ty = array.element(db);
        }
        self.argument(db, ast, element, Argument::of(ty, is_const));
    }

    /// Binds the parameters in `pattern` to the matching parts of `actual`. Whether the rest matches
    /// is seen once the instance exists.
    fn argument(
        &mut self,
        db: &'db dyn Db,
        ast: &ast::Item,
        pattern: NodeId,
        actual: Argument<'db>,
    ) {
        let is_const = matches!(actual, Argument::Const(_));
        match (ast[pattern], actual) {
            (Node::Name { local: Some(decl), args: None, .. }, _) => {
                if let Some(index) = self.parameters.iter().position(|&it| it == decl) {
                    self.args[index].get_or_insert(actual);
                }
            }
            (
                Node::Type { base, dimensions, modifiers },
                Argument::Type(ty) | Argument::Const(ty),
            ) => {
                let is_const = is_const && !modifiers.contains(Modifiers::CONST);
                self.array(db, ast, base, &ast[dimensions], (ty, is_const))
            }
            (Node::Index { .. }, Argument::Type(ty) | Argument::Const(ty)) => {
                let (element, sizes) = array_pattern(ast, pattern);
                self.array(db, ast, element, &sizes, (ty, is_const))
            }
            (
                Node::Name { name, args: Some(args), .. }
                | Node::Scoped { name, args: Some(args), .. },
                Argument::Type(ty),
            ) => {
                let spelling = if let Shape::Matrix(..) = ty.shape() { "matrix" } else { "vector" };
                if matches!(ty, Ty::Num(_)) && ast[name] != *spelling {
                    return;
                }
                ast[args]
                    .iter()
                    .zip(type_arguments(db, ty))
                    .for_each(|(&pattern, part)| self.argument(db, ast, pattern, part));
            }
            _ => {}
        }
    }
}

impl<'db> Checker<'db> {
    pub(super) fn template_argument(&self, parameter: DeclId) -> Option<Argument<'db>> {
        let owner = self.ast[parameter].parent?;
        let index = self.ast[owner].parameters.as_ref()?.iter().position(|&it| it == parameter)?;
        self.entity_of(owner).written(self.db)?.args.as_ref()?.get(index).copied()
    }

    /// A type, if that is what `node` is.
    pub(super) fn as_type(&mut self, node: NodeId) -> Option<Qualified<'db>> {
        match self.ast[node] {
            Node::Type { .. } | Node::TypeOf(_) => Some(self.ty(node)),
            Node::Name { .. } | Node::Scoped { .. } if !self.not_types.contains(&node) => {
                let (mark, errors) = (self.mark(), self.diagnostics.len());
                if let Found::Type(ty) = self.lookup(node, Want::Any) {
                    return Some(ty);
                }
                self.rewind(mark);
                self.diagnostics.truncate(errors);
                self.not_types.insert(node);
                None
            }
            Node::Index { .. } => {
                let (base, sizes) = array_pattern(self.ast, node);
                let element = self.as_type(base)?;
                Some(Qualified { ty: self.with_dimensions(element.ty, &sizes), ..element })
            }
            _ => None,
        }
    }

    /// `None` if it has an error.
    pub(super) fn argument(&mut self, node: NodeId) -> Option<Argument<'db>> {
        match self.as_type(node) {
            Some(Qualified { ty, modifiers }) => {
                (ty != Ty::Error).then_some(Argument::of(ty, modifiers.contains(Modifiers::CONST)))
            }
            None => self.integer(node).map(Argument::Number),
        }
    }

    pub(super) fn arguments(&mut self, list: Option<List>) -> Option<Vec<Argument<'db>>> {
        let (ast, token) = (self.ast, self.token);
        let args =
            list.map_or(&[][..], |it| &ast[it]).iter().map(|&node| self.argument(node)).collect();
        self.token = token;
        args
    }

    /// For what is predeclared, to which `const` means nothing.
    pub(super) fn plain_arguments(&mut self, list: Option<List>) -> Option<Vec<Argument<'db>>> {
        let plain = |it| if let Argument::Const(ty) = it { Argument::Type(ty) } else { it };
        Some(self.arguments(list)?.into_iter().map(plain).collect())
    }

    pub(super) fn instantiate(
        &mut self,
        template: Entity<'db>,
        args: Option<List>,
    ) -> Option<Entity<'db>> {
        let given = self.arguments(args)?;
        let (instance, was_refused) = watching(|| instance(self.db, template, given));
        if instance.is_none() && was_refused {
            self.past_limits();
        } else if instance.is_none() {
            let db = self.db;
            self.error(
                Code::InvalidType,
                format!("these arguments do not fit the template `{}`", template.name(db)),
            )
            .related(template.name_site(db), "declared here");
        }
        instance
    }
}
