//! A recursive-descent parser for one chunk. It also resolves the names that the chunk declares in
//! its own blocks. A rule returns `None` once it has reported an error.

mod attributes;
mod declarations;
mod expressions;
mod statements;
mod types;

use rustc_hash::FxHashMap;

pub use self::attributes::attribute_names;
use super::ast::{Decl, DeclId, DeclKind, Item, List, Name, Node, NodeId};
use super::{Chunk, Kind};
use crate::MAX_NESTING;

pub fn parse(chunk: &Chunk) -> Item {
    let count = chunk.kinds.len();
    let mut item = Item { nodes: Vec::with_capacity(count * 2 / 3 + 2), ..Item::default() };
    item.nodes.push((Node::None, 0));
    item.names.push((0, 0));
    let mut parser = Parser {
        chunk,
        item,
        at: 0,
        is_split: false,
        depth: 0,
        names: FxHashMap::with_capacity_and_hasher(count.min(1024) / 4, Default::default()),
        bindings: vec![None],
        shadowed: Vec::new(),
        scope: 0,
        case: 0,
        pending: Vec::new(),
        parent: None,
        in_body: false,
        in_arguments: false,
    };
    parser.top_level();
    Item { chunk: chunk.clone(), ..parser.item }
}

#[derive(Clone, Copy)]
struct Binding {
    decl: DeclId,
    scope: u32,
    /// How many `case` labels came before it.
    case: u32,
}

struct Parser<'a> {
    chunk: &'a Chunk,
    item: Item,
    at: u32,
    /// The first half of a `>>` has been taken.
    is_split: bool,
    depth: u32,
    names: FxHashMap<&'a str, Name>,
    /// What each name means here, if the item declares it.
    bindings: Vec<Option<Binding>>,
    shadowed: Vec<(Name, Option<Binding>)>,
    scope: u32,
    case: u32,
    /// The elements of the lists that are being parsed.
    pending: Vec<NodeId>,
    parent: Option<DeclId>,
    in_body: bool,
    /// A `>` would end a list of template arguments.
    in_arguments: bool,
}

fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "break"
            | "case"
            | "cbuffer"
            | "class"
            | "const"
            | "continue"
            | "default"
            | "discard"
            | "do"
            | "else"
            | "enum"
            | "false"
            | "for"
            | "if"
    ) || matches!(
        word,
        "in" | "inout"
            | "namespace"
            | "out"
            | "return"
            | "static"
            | "struct"
            | "switch"
            | "true"
            | "typedef"
            | "while"
    )
}

impl<'a> Parser<'a> {
    /// With marked names as plain ones.
    #[inline]
    fn kind_at(&self, at: u32) -> Kind {
        match self.chunk.kinds.get(at as usize) {
            Some(Kind::TypeName | Kind::TemplateName) => Kind::Ident,
            Some(&kind) => kind,
            None => Kind::End,
        }
    }

    #[inline]
    fn kind(&self) -> Kind {
        if self.is_split { Kind::Greater } else { self.kind_at(self.at) }
    }

    #[inline]
    fn text(&self) -> &'a str {
        self.chunk.token(self.at)
    }

    #[inline]
    fn bump(&mut self) -> u32 {
        self.is_split = false;
        self.at += 1;
        self.at - 1
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        (self.kind() == kind).then(|| self.bump()).is_some()
    }

    #[inline]
    fn eat_word(&mut self, word: &str) -> bool {
        (self.text() == word).then(|| self.bump()).is_some()
    }

    #[cold]
    fn fail<T>(&mut self, token: u32, message: String) -> Option<T> {
        let last = self.chunk.kinds.len().saturating_sub(1) as u32;
        if self.item.errors.last().is_none_or(|it| it.0 != token.min(last)) {
            self.item.errors.push((token.min(last), message));
        }
        None
    }

    #[cold]
    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let found: String = self.text().chars().take(40).flat_map(char::escape_debug).collect();
        match self.kind() {
            Kind::End => self.fail(self.at, format!("expected {what} after this")),
            _ => self.fail(self.at, format!("expected {what}, but found `{found}`")),
        }
    }

    #[inline]
    fn expect(&mut self, kind: Kind, what: &str) -> Option<()> {
        if self.eat(kind) { Some(()) } else { self.expected(what) }
    }

    fn expect_semicolon(&mut self) -> Option<()> {
        if self.eat(Kind::Semicolon) {
            Some(())
        } else {
            self.fail(self.at.saturating_sub(1), "expected `;` after this".to_owned())
        }
    }

    #[inline]
    fn deepen(&mut self) -> Option<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let at = std::mem::replace(&mut self.at, self.chunk.kinds.len() as u32);
            return self.fail(at, format!("this is nested deeper than the limit of {MAX_NESTING}"));
        }
        Some(())
    }

    #[inline]
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let depth = self.depth;
        let result = self.deepen().and_then(|()| rule(self));
        self.depth = depth;
        result
    }

    #[inline]
    fn node(&mut self, node: Node, token: u32) -> NodeId {
        self.item.nodes.push((node, token));
        NodeId(self.item.nodes.len() as u32 - 1)
    }

    /// The list of what `rule` adds to `pending`.
    #[inline]
    fn list(&mut self, rule: impl FnOnce(&mut Self) -> Option<()>) -> Option<List> {
        let mark = self.pending.len();
        let result = rule(self);
        let start = self.item.lists.len() as u32;
        self.item.lists.extend(self.pending.drain(mark..));
        result.map(|()| List { start, end: self.item.lists.len() as u32 })
    }

    /// Elements with commas between them, up to and with `end`.
    fn separated(
        &mut self,
        end: Kind,
        what: &str,
        element: fn(&mut Self) -> Option<NodeId>,
    ) -> Option<List> {
        let outer = std::mem::replace(&mut self.in_arguments, false);
        let list = self.list(|p| {
            while p.kind() != end {
                let node = element(p)?;
                p.pending.push(node);
                if !p.eat(Kind::Comma) {
                    break;
                }
                if p.kind() == Kind::RParen {
                    return p.expected("an expression");
                }
            }
            p.expect(end, what)
        });
        self.in_arguments = outer;
        list
    }

    #[inline]
    fn intern(&mut self, first: u32, end: u32) -> Name {
        *self.names.entry(self.chunk.tokens(first, end)).or_insert_with(|| {
            self.item.names.push((first, end));
            self.bindings.push(None);
            Name(self.item.names.len() as u32 - 1)
        })
    }

    #[inline]
    fn name(&mut self) -> Option<Name> {
        if self.kind() != Kind::Ident || is_reserved(self.text()) {
            return self.expected("a name");
        }
        let token = self.bump();
        Some(self.intern(token, token + 1))
    }

    fn optional_name(&mut self) -> Option<Name> {
        if self.kind() == Kind::Ident { self.name() } else { Some(Name::default()) }
    }

    fn decl(&mut self, id: DeclId) -> &mut Decl {
        let list = if id.is_in_body() { &mut self.item.inner } else { &mut self.item.outer };
        &mut list[(id.0 & !DeclId::INNER) as usize]
    }

    fn add(&mut self, decl: Decl) -> DeclId {
        let (list, flag) = if self.in_body {
            (&mut self.item.inner, DeclId::INNER)
        } else {
            (&mut self.item.outer, 0)
        };
        list.push(Decl { parent: self.parent, ..decl });
        DeclId((list.len() as u32 - 1) | flag)
    }

    /// Makes a declaration known for the rest of the innermost scope.
    fn bind(&mut self, id: DeclId) {
        let Decl { name, token, kind, .. } = self.item[id];
        if name == Name::default() {
            return;
        }
        let old = self.bindings[name.0 as usize].replace(Binding {
            decl: id,
            scope: self.scope,
            case: self.case,
        });
        let problem = match kind {
            DeclKind::Variable => Some("is declared twice in this scope"),
            DeclKind::UsingName => Some("can be named by only one `using` in a block"),
            _ => None,
        };
        if let Some((old, problem)) = old.zip(problem)
            && old.scope == self.scope
            && self.item[old.decl].kind == kind
        {
            self.fail::<()>(token, format!("`{}` {problem}", &self.item[name]));
        }
        self.shadowed.push((name, old));
    }

    fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, directives) = (self.shadowed.len(), self.item.directives.len());
        self.scope += 1;
        let result = rule(self);
        self.item.directives[directives..].iter_mut().for_each(|it| it.1 = it.1.min(self.at));
        self.scope -= 1;
        for (name, old) in self.shadowed.drain(mark..).rev() {
            self.bindings[name.0 as usize] = old;
        }
        result
    }

    /// The declaration in this item that a name means here.
    #[inline]
    fn use_name(&mut self, name: Name) -> Option<DeclId> {
        let binding = self.bindings[name.0 as usize]?;
        if binding.case != self.case && binding.case != 0 {
            self.decl(binding.decl).outlives_case = true;
        }
        Some(binding.decl)
    }

    /// The token after the bracket that closes the one at `at`.
    fn after_brackets(&self, mut at: u32) -> u32 {
        let mut depth = 0u32;
        loop {
            match self.kind_at(at) {
                Kind::LParen | Kind::LBracket | Kind::LBrace => depth += 1,
                Kind::RParen | Kind::RBracket | Kind::RBrace => depth = depth.saturating_sub(1),
                Kind::End => return at,
                _ => {}
            }
            at += 1;
            if depth == 0 {
                return at;
            }
        }
    }

    /// Parses up to and with a `}`, and after an error goes on with the next element.
    fn until_brace(&mut self, mut element: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        while !matches!(self.kind(), Kind::RBrace | Kind::End) {
            if element(self).is_some() {
                continue;
            }
            self.is_split = false;
            while !matches!(self.kind(), Kind::RBrace | Kind::End) && !self.eat(Kind::Semicolon) {
                if self.kind() == Kind::LBrace {
                    self.at = self.after_brackets(self.at);
                    break;
                }
                self.bump();
            }
        }
        if self.kind() == Kind::End && !self.item.errors.is_empty() {
            return None;
        }
        self.expect(Kind::RBrace, "`}`")
    }
}
