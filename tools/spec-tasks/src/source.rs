//! Which task lists a call is about, and opening them with their claims under the right locks.

use std::path::{Path, PathBuf};

use base::{Error, Record, Result};
use documents::tasks::edit::Verb;
use frame::{Context, Locked, Origin, Target, input};
use project::{Feature, Need, Project};

use crate::args::{Action, Options};
use crate::checklists;
use crate::claims::{Board, mistakes};
use crate::document::Document;

pub struct Source {
    /// What to call it for people: the feature's name, or the path as it was typed.
    pub name: String,
    /// The keys that say which feature it is.
    pub context: Record,
    /// One task list, or any number of checklists.
    pub documents: Vec<Document>,
    /// For each document, where to save it; empty unless the call edits them.
    pub locked: Vec<Locked>,
    /// `None` unless the call may change claims, or a task of this list was claimed before.
    pub board: Option<Board>,
    /// The feature whose list it is; `None` for standard input.
    pub feature: Option<Feature>,
}

impl Source {
    /// `piped` is the name of a feature that came on standard input.
    pub fn open(
        project: &Project,
        options: &Options,
        piped: Option<&str>,
        cx: &mut Context,
    ) -> Result<Self> {
        let mut is_current = false;
        let (name, context, files, origin, feature) = match &options.file {
            Some(path) if input::is_dash(path) => return Self::standard_input(path, cx),
            Some(path) => (
                path.to_string_lossy().into_owned(),
                Record::new(),
                vec![path.clone()],
                Origin::Typed,
                project.feature_of_list(path)?,
            ),
            None => {
                let need = if options.writes() { Need::Write } else { Need::Read };
                let feature = project
                    .feature(cx, options.feature.as_deref().or(piped), need)
                    .map_err(|error| error.hints(options.comma_hint.clone()))?;
                is_current = !feature.source.is_named(cx);
                if options.action.wait().is_some()
                    && let Some(doubt) = project.doubt(&feature, cx)?
                {
                    return Err(Error::bad(doubt));
                }
                let files = if options.checklists {
                    feature.dir().map_or(Ok(vec![]), checklists::files)?
                } else {
                    vec![project.task_list(&feature)]
                };
                (feature.id(), project.feature_keys(&feature)?, files, feature.origin, feature)
            }
        };
        let edited = files.iter().filter(|_| options.edits_lists());
        let targets = edited.map(|file| project.root.boundary().target(file, origin));
        let targets = targets.collect::<Result<_>>()?;
        let (board, locked) = if options.checklists {
            (None, cx.changes.lock(targets)?)
        } else {
            let (board, locked) = lock_with_claims(project, &files[0], targets, options, cx)?;
            if is_current && options.writes() {
                let (closed, agent) = (options.closed(), options.action.agent());
                mistakes::check_feature(&board, &files[0], &name, &closed, agent, cx)?;
            }
            ((board.is_locked() || board.knows(&files[0])?).then_some(board), locked)
        };
        let may_start = matches!(options.action, Action::Add { .. });
        let read = |file: &PathBuf| match may_start && input::metadata(file)?.is_none() {
            true => Ok(Document::new(file, vec![])),
            false => Document::read(file),
        };
        let documents = files.iter().map(read).collect::<Result<_>>()?;
        Ok(Self { name, context, documents, locked, board, feature: Some(feature) })
    }

    /// Its name, less the directories of a path that was typed.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    fn standard_input(path: &Path, cx: &mut Context) -> Result<Self> {
        Ok(Self {
            name: path.to_string_lossy().into_owned(),
            context: Record::new(),
            documents: vec![Document::new(Path::new(input::STDIN), cx.stdin_text()?)],
            locked: vec![],
            board: None,
            feature: None,
        })
    }
}

/// Locks `targets`, and reads the claims on `list`. Only a call that may change those waits for the
/// other worktrees.
fn lock_with_claims(
    project: &Project,
    list: &Path,
    targets: Vec<Target>,
    options: &Options,
    cx: &mut Context,
) -> Result<(Board, Vec<Locked>)> {
    let root = Board::root_for(project, list, cx)?;
    if let Action::Claim { .. } = options.action {
        let (board, locked) = Board::lock(root, targets, cx)?;
        board.warn_of_unseen(cx)?;
        return Ok((board, locked));
    }
    let board = Board::read(root.clone(), cx)?;
    let may_end_claims =
        !options.requests.is_empty() || matches!(options.action, Action::Release { .. });
    // An added id must differ from theirs, and an undo may overrule them.
    let needs_other_copies = matches!(options.action, Action::Add { .. })
        || options.requests.iter().any(|request| request.verb == Verb::Undo);
    if may_end_claims {
        board.refuse_damage()?;
    }
    if may_end_claims && board.knows(list)? || needs_other_copies && !board.others.is_empty() {
        return Board::lock(root, targets, cx);
    }
    Ok((board, cx.changes.lock(targets)?))
}
