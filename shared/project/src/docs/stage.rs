//! How far a feature has come: its next document, and its stage.

use base::Result;
use documents::tasks;
use frame::{Context, input};

use super::names::{Docs, Document};
use crate::{Feature, Role, Source};

pub const STAGE: &str = "STAGE";

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Specify,
    Plan,
    Tasks,
    Implement,
    Complete,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Specify => "specify",
            Self::Plan => "plan",
            Self::Tasks => "tasks",
            Self::Implement => "implement",
            Self::Complete => "complete",
        }
    }
}

impl Docs<'_> {
    /// The name of the first document that the layout requires and that is not written.
    pub fn next(&mut self, cx: &mut Context, feature: &Feature) -> Result<Option<String>> {
        let answer = self.next_given(feature, None);
        self.passing_on(cx, answer)
    }

    /// Like `next`, for a thread that has no context, and that may have read the `tasks` already.
    pub fn next_given(
        &mut self,
        feature: &Feature,
        tasks: Option<&[u8]>,
    ) -> Result<Option<String>> {
        Ok(self.first_unwritten(feature, tasks)?.map(|document| document.name))
    }

    fn first_unwritten(
        &mut self,
        feature: &Feature,
        tasks: Option<&[u8]>,
    ) -> Result<Option<Document>> {
        let layout = match feature.whole_layout() {
            Ok(layout) => layout,
            // A change may have been archived long before its schema was dropped.
            Err(error) if feature.source == Source::Listing => {
                self.warnings.push(format!("{}: {error}", feature.id()));
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        let of_artifact = |name: &String| Document {
            name: name.clone(),
            path: feature.path.join(name),
            role: layout.role_of(name),
        };
        let required = match layout.artifacts {
            [] => self.with_roles(feature)?,
            artifacts => {
                artifacts.iter().map(|artifact| of_artifact(&artifact.generates)).collect()
            }
        };
        for document in required {
            let is_optional =
                document.role.is_some_and(|role| layout.optional_roles.contains(&role));
            let bytes = tasks.filter(|_| document.role == Some(Role::Tasks));
            if !is_optional && self.judge_in(feature, &document, bytes)?.is_some() {
                return Ok(Some(document));
            }
        }
        Ok(None)
    }

    /// How far the work on `feature` has come, by its files alone.
    pub fn stage(&mut self, cx: &mut Context, feature: &Feature) -> Result<Stage> {
        let answer = self.find_stage(feature);
        self.passing_on(cx, answer)
    }

    fn find_stage(&mut self, feature: &Feature) -> Result<Stage> {
        let bytes = input::try_read_text(&self.project.task_list(feature))?.unwrap_or_default();
        let parsed = tasks::List::parse(&bytes);
        if parsed.as_ref().is_ok_and(tasks::List::is_finished) {
            return Ok(Stage::Complete);
        }
        // Only a list with too many tasks fails to parse, and a template's are mere examples.
        if parsed.map_or(true, |list| list.tasks().next().is_some())
            && let Some(list) = self.with_role(feature, Role::Tasks)?
            && self.judge(feature.layout, &list, Some(&bytes))?.is_none()
        {
            return Ok(Stage::Implement);
        }
        Ok(match self.first_unwritten(feature, None)?.map(|document| document.role) {
            Some(Some(Role::Spec)) => Stage::Specify,
            // What a schema asks for besides the spec and the tasks is planning.
            Some(Some(Role::Plan) | None) => Stage::Plan,
            Some(Some(Role::Tasks)) | None => Stage::Tasks,
        })
    }

    /// The value of `STAGE`. A list that cannot be read leaves it unknown, and is no error, since
    /// the other keys are still of use.
    pub fn stage_name(&mut self, cx: &mut Context, feature: &Feature) -> Option<&'static str> {
        let stage = self.stage(cx, feature);
        stage.map_err(|e| cx.warn(format!("the stage is not known: {e}"))).ok().map(Stage::name)
    }
}
